package transport_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/provider"
	"gcc-toolkit/e2e/gitopia/wire"
	"gcc-toolkit/e2e/gitopia/world"
)

// front puts a server before the first provider, and has the owner use it.
func (p *project) front(serve func(w http.ResponseWriter, r *http.Request, behind http.Handler)) {
	target, err := url.Parse(p.Providers[0].URL)
	check(p.t, err)
	behind := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, behind) }))
	p.t.Cleanup(server.Close)
	p.owner.Setenv("GITOPIA_GIT_SERVER_HOST", server.URL)
}

// alone leaves the chain without providers, so that only the owner's choice is used.
func (p *project) alone() {
	p.Proxy.On("ActiveProviders", world.Rewrite(func(r *storage.ProvidersResponse) { r.Providers = nil }))
}

func TestNoRefIsSetForObjectsThatWereNotStored(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	first := p.main()
	p.commit("second.txt", "More\n")
	for _, step := range []provider.Step{provider.Receive, provider.Repack, provider.Propose} {
		p.Providers[0].Once(step, provider.Complain)
		p.Providers[1].Once(step, provider.Complain)
		p.fails("no storage provider could do it", "push", "origin", "main", "main:other")
		equal(t, "main", p.main(), first)
		equal(t, "what git believes", p.git("rev-parse", "origin/main"), first)
	}
	p.alone()
	p.Providers[0].Once(provider.Pin, provider.Fail)
	p.fails("took the objects, but did not store them", "push", "origin", "main")
	equal(t, "the transactions", len(p.Proxy.Broadcasts()), 1)

	// A ref to what is stored needs no new pack, whatever the failed pushes left in its way.
	p.Providers[0].Once(provider.Propose, provider.Complain)
	p.git("push", "origin", first+":refs/heads/other/old")
	p.CheckStored(p.repo)
	p.git("clone", "--quiet", p.url, t.TempDir())
}

// Git would open a large push with an empty request, for which a provider proposes a pack.
func TestLargePushIsStored(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	noise := make([]byte, 3<<20)
	_, _ = rand.Read(noise)
	p.commit("noise", string(noise))
	p.git("push", "origin", "main")
	p.CheckStored(p.repo)
}

func TestPushSucceedsOnlyInABlock(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Proxy.On("GetTx", world.Hang)
	p.owner.Setenv("GITOPIA_TX_TIMEOUT", "300ms")
	p.fails("not yet seen on the chain", "push", "origin", "main")
	equal(t, "git's remote refs", p.git("for-each-ref", "refs/remotes"), "")
}

func TestPushOvertakenByAnother(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	rival := p.collaborator()
	overtake := func(ref string) {
		rival.Run("git", "commit", "--quiet", "--allow-empty", "--message", "For "+ref)
		p.Providers[0].Once(provider.Repack, func(uint64) error { return rival.Command("git", "push", "--force", "origin", "main:"+ref).Run() })
	}

	// The pack that was made before the rival's lacks their commit, so it is made again.
	p.commit("second.txt", "More\n")
	overtake("theirs")
	p.git("push", "origin", "main")
	equal(t, "the refs", len(p.Refs(p.repo)), 2)
	p.CheckStored(p.repo)

	p.commit("third.txt", "More\n")
	overtake("main")
	p.fails("fetch first", "push", "origin", "main")
	equal(t, "main", p.main(), strings.TrimSpace(rival.Run("git", "rev-parse", "main")))
	equal(t, "a proposal is left", p.Proposal(p.repo, p.owner.Address) != nil, false)
	p.CheckStored(p.repo)
}

func TestPushesAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	var pushes []*exec.Cmd
	for range 3 {
		mate := p.collaborator()
		mate.Run("git", "commit", "--quiet", "--allow-empty", "--message", mate.Name)
		pushes = append(pushes, mate.Command("git", "push", "origin", "main:"+mate.Name))
	}
	var all sync.WaitGroup
	for _, push := range pushes {
		all.Go(func() {
			if out, err := push.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	all.Wait()
	equal(t, "the refs", len(p.Refs(p.repo)), 4)
	p.CheckStored(p.repo)
}

func TestProtectedBranchIsNotForced(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main", "main:a")
	p.owner.Send(&wire.MsgToggleForcePush{Creator: p.owner.Address, RepositoryId: p.repo.Address(), BranchName: "main"})
	p.git("commit", "--quiet", "--amend", "--message", "Another")
	p.fails("does not allow force pushes", "push", "--force", "origin", "main:a", "main")
	equal(t, "main is unchanged", p.main() != p.git("rev-parse", "main"), true)
}

func TestTokenGoesOnlyToTheProvider(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	// Every git that the helper starts notes its arguments and variables, and git's own traces are on.
	spy := filepath.Join(p.owner.Home, ".helper", "git")
	script := fmt.Sprintf("#!/bin/sh\n[ $1 = remote-gitopia ] || { echo \"$*\"; env; } >>'%s/seen'\nexec '%s/git' \"$@\"\n", p.owner.Home, p.git("--exec-path"))
	check(t, os.WriteFile(spy, []byte(script), 0o755))
	p.owner.Setenv("GIT_EXEC_PATH", filepath.Dir(spy))
	for _, name := range []string{"GIT_TRACE", "GIT_TRACE_CURL", "GIT_TRACE2_EVENT", "GIT_TRACE_PACKET"} {
		p.owner.Setenv(name, filepath.Join(p.owner.Home, "traces"))
	}
	p.owner.Setenv("GIT_TRACE_REDACT", "0")

	// Neither a redirect nor the repository's own settings lead it elsewhere.
	var strays atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer elsewhere.Close()
	p.git("config", "gitopia.gitServerHost", elsewhere.URL)
	p.git("config", "http.proxy", elsewhere.URL)
	p.front(func(w http.ResponseWriter, r *http.Request, behind http.Handler) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, elsewhere.URL+"?"+r.Header.Get("Authorization")[6:], http.StatusTemporaryRedirect)
		} else {
			behind.ServeHTTP(w, r)
		}
	})
	output, err := p.owner.Command("git", "push", "--verbose", "origin", "main").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	equal(t, "the requests elsewhere", strays.Load(), 0)

	var token string
	for _, r := range append(p.Providers[0].Requests(), p.Providers[1].Requests()...) {
		if r.Token != "" {
			token = r.Token
			equal(t, "the request with the token", r.URI, fmt.Sprintf("/%d.git/git-receive-pack", p.repo.Id))
		}
	}
	_, signature, _ := strings.Cut(token, `"signatures"`)
	seen, err := os.ReadFile(filepath.Join(p.owner.Home, "seen"))
	if signature == "" || !strings.Contains(string(seen), "pack-objects") {
		t.Fatalf("the token or the children were not seen: %v", err)
	}
	equal(t, "a child got the mnemonic", strings.Contains(string(seen), p.owner.Mnemonic), false)
	for _, dir := range []string{p.owner.Home, p.owner.Dir} {
		check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				content, _ := os.ReadFile(path)
				output = append(output, content...)
			}
			return err
		}))
	}
	for _, form := range []string{strings.Trim(signature, `:[]{}" `), base64.StdEncoding.EncodeToString([]byte(p.owner.Address + ":" + token))} {
		equal(t, "the token was written down", strings.Contains(string(output), form), false)
	}
}

func TestFailover(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, step := range []provider.Step{provider.Health, provider.Advertise, provider.Receive, provider.Pin} {
		id := p.commit("steps.txt", string(step))
		p.Providers[0].At(step, provider.Complain)
		p.git("push", "origin", "main")
		equal(t, "main after a failure at "+string(step), p.main(), id)
		p.CheckStored(p.repo)
		p.Providers[0].Mend()
	}
	for _, step := range []provider.Step{provider.Health, provider.Advertise, provider.Fetch} {
		p.Providers[0].At(step, provider.Fail)
		clone := t.TempDir()
		p.git("clone", "--quiet", p.url, clone)
		equal(t, "the clone after a failure at "+string(step), p.git("-C", clone, "rev-parse", "HEAD"), p.main())
		p.Providers[0].Mend()
	}
	p.Providers[0].At(provider.Read, provider.Fail)
	equal(t, "a file", p.git("gitopia", "file", "view", "README.md"), "Hello")

	p.Providers[0].Down()
	p.Providers[1].Down()
	p.fails("no storage provider could do it", "clone", p.url, t.TempDir())
	equal(t, "the refs without a provider", p.git("ls-remote", "origin", "main"), p.main()+"\trefs/heads/main")
}

func TestRefsComeFromTheChain(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	// This provider serves another repository's main, and a branch more.
	forged := p.owner.Repo("forged")
	p.git("commit", "--quiet", "--amend", "--message", "Forged")
	p.git("branch", "extra")
	p.owner.Publish(forged, p.owner.Dir)
	p.front(func(w http.ResponseWriter, r *http.Request, behind http.Handler) {
		r.URL.Path = strings.Replace(r.URL.Path, fmt.Sprintf("/%d.git/", p.repo.Id), fmt.Sprintf("/%d.git/", forged.Id), 1)
		behind.ServeHTTP(w, r)
	})
	clone := t.TempDir()
	p.git("clone", "--quiet", p.url, clone)
	equal(t, "the branches", p.git("-C", clone, "for-each-ref", "--format=%(objectname)", "refs/remotes"), p.main()+"\n"+p.main())
	p.alone()
	p.fails("did not send "+p.main()[:12], "clone", p.url, t.TempDir())
}

func TestRepliesAreBounded(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.owner.Publish(p.repo, p.owner.Dir)
	p.alone()
	p.front(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/silent") {
			<-r.Context().Done()
		}
		for _, err := fmt.Fprint(w, `{"commits": "`); err == nil && r.URL.Path != "/healthz"; {
			_, err = fmt.Fprint(w, strings.Repeat("é", 1<<15))
		}
	})
	reply, err := p.owner.Serve("git-gitopia", "mcp").Call("get_file_contents", `{"path":"endless"}`)
	if err != nil || len(reply) > 49<<10 || !strings.HasSuffix(reply, "é\n[The file goes on: read the rest from offset 49151.]") {
		t.Errorf("%v: %d bytes, which end in %q", err, len(reply), reply[max(0, len(reply)-80):])
	}
	p.fails("is over 32 MiB", "gitopia", "file", "view", "endless")
	p.fails("is over 32 MiB", "gitopia", "commit", "list")
	p.owner.Setenv("GITOPIA_TIMEOUT", "1500ms")
	p.fails("3s", "gitopia", "file", "view", "silent")
}

func TestMergeTakesOnlyTheHeadThatWasChecked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	author := p.pullRequest()
	p.git("switch", "--quiet", "fix")
	reviewed, swapped := p.git("rev-parse", "HEAD"), p.commit("swapped.txt", "Not reviewed\n")
	p.git("push", "origin", "fix:spare")
	p.owner.Send(&pb.MsgUpdateRepositoryCollaborator{Creator: p.owner.Address, RepositoryId: p.repo.Address(), User: author.Address, Role: "WRITE"})
	pack, err := p.Packfile(t.Context(), p.repo.Id)
	check(t, err)
	p.Providers[0].Once(provider.Merge, func(uint64) error {
		_, err := author.Try(&pb.MsgMultiSetBranch{Creator: author.Address, RepositoryId: p.repo.Address(), Branches: []*pb.Ref{{Name: "fix", Sha: swapped}}, PackfileCid: pack.OldCid})
		return err
	})
	p.owner.Setenv("GITOPIA_ALLOWANCE", "20LORE")
	p.fails("the branch fix changed meanwhile", "gitopia", "pr", "merge", "1")
	equal(t, "main", p.main(), p.git("rev-parse", reviewed+"~"))
	equal(t, "a proposal is left", p.Proposal(p.repo, p.owner.Address) != nil, false)
}

func TestMergeThatTheProviderDropsIsAFailure(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pullRequest()
	p.owner.Setenv("GITOPIA_ALLOWANCE", "20LORE")
	p.owner.Setenv("GITOPIA_TX_TIMEOUT", "3s")
	p.Providers[0].At(provider.Merge, provider.Fail)
	p.fails("pull request 1 is not merged", "gitopia", "pr", "merge", "1")
	p.owner.Setenv("GITOPIA_TX_TIMEOUT", "")
	p.git("gitopia", "pr", "merge", "1", "--provider", p.Providers[1].Address)
	equal(t, "the state", p.PullRequest(p.repo, 1).State, pb.PullRequest_MERGED)
}

func TestStorageChargeNeedsApproval(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Providers[0].Inflate(4 << 30)
	before := p.Balance(p.owner.Address)
	p.fails("Pay up to 3 LORE, from the balance of "+p.owner.Address, "push", "origin", "main")
	equal(t, "a proposal blocks others meanwhile", p.Proposal(p.repo, p.owner.Address) != nil, false)
	equal(t, "the LORE paid unasked", (before-p.Balance(p.owner.Address))/world.LORE, 0)

	var held struct {
		Data []struct {
			ID string `json:"pending_id"`
		}
	}
	p.owner.JSON(&held, "git", "gitopia", "tx", "list")
	p.git("gitopia", "tx", "confirm", held.Data[0].ID)
	p.git("push", "origin", "main")
	equal(t, "the LORE paid", (before-p.Balance(p.owner.Address))/world.LORE, 3)
}
