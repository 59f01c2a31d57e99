package transport_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/world"
)

// project is a repository on the chain, and its owner in a checkout of it.
type project struct {
	*world.World
	t     *testing.T
	owner *world.Actor
	repo  *pb.Repository
	url   string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// newProject makes an empty repository, and a first commit that is not pushed.
// The owner uses the first provider while that works.
func newProject(t *testing.T) *project {
	t.Helper()
	return projectIn(t, world.New(t))
}

func projectIn(t *testing.T, w *world.World) *project {
	t.Helper()
	w.NeedProposals()
	p := &project{World: w, t: t, owner: w.User()}
	p.repo, p.url = p.owner.Repo("hello"), "gitopia://"+p.owner.Name+"/hello"
	p.equip(p.owner)
	p.git("init", "--quiet")
	p.git("remote", "add", "origin", p.url)
	p.commit("README.md", "Hello\n")
	return p
}

func (p *project) equip(a *world.Actor) {
	path, err := linked(a.Home, a.Getenv("PATH"))
	check(p.t, err)
	a.Setenv("PATH", path)
	a.Setenv("GITOPIA_GIT_SERVER_HOST", p.Providers[0].URL)
}

// collaborator returns someone in a clone, who may push and uses the second provider.
func (p *project) collaborator() *world.Actor {
	a := p.User()
	p.equip(a)
	a.Setenv("GITOPIA_GIT_SERVER_HOST", p.Providers[1].URL)
	p.owner.Send(&pb.MsgUpdateRepositoryCollaborator{Creator: p.owner.Address, RepositoryId: p.repo.Address(), User: a.Address, Role: "WRITE"})
	a.Run("git", "clone", "--quiet", p.url, ".")
	return a
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	return strings.TrimSpace(p.owner.Run("git", args...))
}

// fails runs git, which must fail with these words.
func (p *project) fails(words string, args ...string) {
	p.t.Helper()
	if out, err := p.owner.Command("git", args...).CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
		p.t.Fatalf("git %v must fail with %q: %v\n%s", args, words, err, out)
	}
}

func (p *project) commit(path, content string) (id string) {
	p.t.Helper()
	check(p.t, os.WriteFile(filepath.Join(p.owner.Dir, path), []byte(content), 0o644))
	p.git("add", ".")
	p.git("commit", "--quiet", "--message", "Write "+path)
	return p.git("rev-parse", "HEAD")
}

func (p *project) main() string { return p.Refs(p.repo)["refs/heads/main"] }

// bounty is what the issue of [project.pullRequest] pays.
const bounty = 5 * world.LORE

// pullRequest publishes main and a branch, and has someone open pull request 1
// for an issue with a bounty.
func (p *project) pullRequest() (author *world.Actor) {
	p.git("switch", "--quiet", "--create", "fix")
	p.commit("fix.txt", "Fixed\n")
	p.git("switch", "--quiet", "main")
	p.owner.Publish(p.repo, p.owner.Dir)
	author, id := p.User(), p.repo.Address()
	p.owner.Send(&pb.MsgCreateIssue{
		Creator: p.owner.Address, RepositoryId: id, Title: "A bug", Assignees: []string{author.Address},
		BountyAmount: direct.Ulore(bounty), BountyExpiry: world.FarFuture,
	})
	author.Send(&pb.MsgCreatePullRequest{
		Creator: author.Address, Title: "A fix", IssueIids: []uint64{1}, HeadRepositoryId: id, HeadBranch: "fix", BaseRepositoryId: id, BaseBranch: "main",
	})
	return author
}

// paid counts the client's transactions that carry a message and that a node took.
func (p *project) paid(message string) int {
	hashes := map[string]bool{}
	for _, b := range p.Proxy.Broadcasts() {
		if b.Code == 0 && slices.Contains(b.Messages, message) {
			hashes[b.Hash] = true
		}
	}
	return len(hashes)
}
