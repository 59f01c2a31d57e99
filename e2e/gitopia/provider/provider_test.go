package provider_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	"github.com/tidwall/gjson"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/provider"
	"gcc-toolkit/e2e/gitopia/wire"
	"gcc-toolkit/e2e/gitopia/world"
)

// scene is an owner with a published repository and its checkout. It uses plain
// git and HTTP, not the client.
type scene struct {
	*testing.T
	w        *world.World
	provider *provider.Provider
	owner    *world.Actor
	repo     *pb.Repository
}

func newScene(t *testing.T) *scene {
	t.Parallel()
	w := world.New(t)
	w.NeedProposals()
	s := &scene{T: t, w: w, provider: w.Providers[0], owner: w.User()}
	s.owner.Run("git", "init", "--quiet")
	s.commit("README.md", "Hello\n")
	s.repo = s.owner.Repo("hello")
	s.owner.Publish(s.repo, s.owner.Dir)
	return s
}

func (s *scene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) equal(what string, got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s *scene) git(args ...string) string { return strings.TrimSpace(s.owner.Run("git", args...)) }

func (s *scene) commit(name, content string) string {
	s.check(os.WriteFile(filepath.Join(s.owner.Dir, name), []byte(content), 0o644))
	s.git("add", name)
	s.git("commit", "--quiet", "--message", "Change "+name)
	return s.git("rev-parse", "HEAD")
}

func (s *scene) url(p *provider.Provider) string { return fmt.Sprintf("%s/%d.git", p.URL, s.repo.Id) }

func (s *scene) authorization(a *world.Actor) string {
	token, err := provider.Token(a.Account)
	s.check(err)
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(a.Address+":"+token))
}

// push reports whether git saw a success, once the provider has finished.
func (s *scene) push(a *world.Actor, refspec string) bool {
	err := s.owner.Command("git", "-c", "http.extraHeader=Authorization: "+s.authorization(a), "push", s.url(s.provider), refspec).Run()
	s.git("ls-remote", s.url(s.provider))
	return err == nil
}

func (s *scene) request(method, path, body string) (status int, reply string) {
	request, err := http.NewRequestWithContext(s.Context(), method, s.provider.URL+path, strings.NewReader(body))
	s.check(err)
	request.Header.Set("Authorization", s.authorization(s.owner))
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, string(content)
}

func (s *scene) post(path, format string, args ...any) gjson.Result {
	_, reply := s.request(http.MethodPost, path, fmt.Sprintf(format, args...))
	return gjson.Parse(reply)
}

func (s *scene) approval(proposal *wire.ProposedPackfileUpdate) *storage.MsgApproveRepositoryPackfileUpdate {
	return &storage.MsgApproveRepositoryPackfileUpdate{Creator: s.owner.Address, ProposalId: proposal.GetId()}
}

func TestPushNeedsApproval(t *testing.T) {
	s := newScene(t)
	before, tip := s.git("rev-parse", "HEAD"), s.commit("a.txt", "a\n")
	s.equal("a stranger's push", s.push(s.w.User(), "main"), false)
	s.equal("the owner's push", s.push(s.owner, "main"), true)
	s.equal("main, unapproved", s.git("ls-remote", s.url(s.provider), "main")[:40], before)

	proposal := s.w.Proposal(s.repo, s.owner.Address)
	s.owner.Send(s.approval(proposal), &pb.MsgMultiSetBranch{
		Creator: s.owner.Address, RepositoryId: s.repo.Address(), PackfileCid: proposal.GetOldCid(), Branches: []*pb.Ref{{Name: "main", Sha: tip}},
	})
	s.w.CheckStored(s.repo)
	s.git("clone", "--quiet", "--branch=main", s.url(s.w.Providers[1]), "copy")
	s.equal("a clone from the other provider", s.git("-C", "copy", "rev-parse", "HEAD"), tip)
}

func TestSuccessIsReportedBeforeStoring(t *testing.T) {
	s := newScene(t)
	for _, step := range []provider.Step{provider.Advertise, provider.Receive, provider.Repack, provider.Pin, provider.Propose, provider.Finish} {
		s.commit("a.txt", string(step))
		s.provider.Once(step, provider.Fail)
		s.equal("success despite "+string(step), s.push(s.owner, "main"), step != provider.Advertise && step != provider.Receive)
		s.equal("a proposal despite "+string(step), s.w.Proposal(s.repo, s.owner.Address) != nil, step == provider.Finish)
	}
}

func TestCheckStoredFindsAMissingObject(t *testing.T) {
	s := newScene(t)
	tip := s.commit("a.txt", "a\n")
	s.push(s.owner, "main")
	s.owner.Send(&pb.MsgMultiSetBranch{Creator: s.owner.Address, RepositoryId: s.repo.Address(), Branches: []*pb.Ref{{Name: "main", Sha: tip}}})
	s.equal("a ref into an unapproved pack is noticed", s.provider.CheckStored(s.repo.Id) != nil, true)
}

func TestProtectedBranch(t *testing.T) {
	s := newScene(t)
	s.owner.Send(&wire.MsgToggleForcePush{Creator: s.owner.Address, RepositoryId: s.repo.Address(), BranchName: "main"})
	s.git("commit", "--quiet", "--amend", "--message", "Another start")
	s.equal("a forced push", s.push(s.owner, "+main"), false)
}

func TestStorageIsChargedToTheOwner(t *testing.T) {
	s := newScene(t)
	s.commit("a.txt", "a\n")
	s.provider.Inflate(2<<30 + 150<<20)
	s.push(s.owner, "main")
	before := s.w.Balance(s.owner.Address)
	s.owner.Send(s.approval(s.w.Proposal(s.repo, s.owner.Address)))
	s.equal("the LORE paid", (before-s.w.Balance(s.owner.Address))/world.LORE, 2)
}

// openPull publishes the branch "fix" and a later commit on main, and opens a pull request.
func (s *scene) openPull(mainFile string) (base, head string) {
	s.git("switch", "--quiet", "--create", "fix")
	head = s.commit("fix.txt", "fixed\n")
	s.git("switch", "--quiet", "main")
	base = s.commit(mainFile, "meanwhile\n")
	s.owner.Publish(s.repo, s.owner.Dir)
	s.owner.Send(&pb.MsgCreatePullRequest{
		Creator: s.owner.Address, Title: "A fix", HeadRepositoryId: s.repo.Address(), HeadBranch: "fix", BaseRepositoryId: s.repo.Address(), BaseBranch: "main",
	})
	return base, head
}

func (s *scene) finishMerge(base, head string) {
	s.w.Eventually("the merge", func() bool { return s.w.Proposal(s.repo, s.owner.Address) != nil })
	proposal := s.w.Proposal(s.repo, s.owner.Address)
	s.owner.Send(s.approval(proposal), &pb.MsgMergePullRequest{
		Creator: s.owner.Address, RepositoryId: s.repo.Id, PullRequestIid: 1, MergeCommitSha: proposal.MergeCommitSha, PackfileCid: proposal.Cid,
	})
	s.git("fetch", "--quiet", s.url(s.w.Providers[1]), "main")
	s.equal("the merge's parents", s.git("log", "-1", "--format=%P", "FETCH_HEAD"), base+" "+head)
}

func TestMerge(t *testing.T) {
	s := newScene(t)
	base, head := s.openPull("other.txt")
	s.owner.Send(&pb.MsgInvokeMergePullRequest{Creator: s.owner.Address, RepositoryId: s.repo.Id, Iid: 1, Provider: s.provider.Address, BaseCommitSha: base})
	s.finishMerge(base, head)
}

func TestMergeByProposalIsOfferedToItsExecutor(t *testing.T) {
	s := newScene(t)
	dao := s.owner.DAO(&pb.DaoConfig{RequirePullRequestProposal: true})
	s.repo = s.owner.Repo(dao.Name + "/hello")
	base, head := s.openPull("other.txt")
	id := s.owner.Propose(dao, "Merge", &pb.MsgInvokeDaoMergePullRequest{Admin: dao.Policy, RepositoryId: s.repo.Id, Iid: 1, Provider: s.provider.Address})
	s.owner.Send(&groupv1.MsgVote{ProposalId: id, Voter: s.owner.Address, Option: groupv1.VoteOption_VOTE_OPTION_YES, Exec: groupv1.Exec_EXEC_TRY})
	s.finishMerge(base, head)
}

func TestBrowsing(t *testing.T) {
	s := newScene(t)
	base, head := s.openPull("fix.txt")
	_, file := s.request(http.MethodGet, "/raw/"+s.owner.Name+"/hello/fix/fix.txt", "")
	s.equal("a file", file, "fixed\n")
	commits := s.post("/commits", `{"repository_id":%d,"init_commit_id":%q,"pagination":{"limit":1,"count_total":true}}`, s.repo.Id, head)
	s.equal("commits", commits.Get("[commits.#.title,pagination.total]"), `[["Change fix.txt"],2]`)

	pair := fmt.Sprintf(`"base_repository_id":%d,"head_repository_id":%[1]d`, s.repo.Id)
	diff := s.post("/pull/diff", `{%s,"base_commit_sha":%q,"head_commit_sha":%q}`, pair, base, head)
	s.equal("the diff", diff.Get("diff.#.[file_name,type,stat.addition]"), `[["fix.txt",["ADD"],1]]`)
	check := s.post("/pull/check", `{%s,"base_branch":"main","head_branch":"fix","user_name":"name"}`, pair)
	s.equal("a conflict", strings.HasPrefix(check.Get("error").Str, "MergeConflict"), true)
	status, _ := s.request(http.MethodPost, "/commits", `{"repository_id":"0"}`)
	s.equal("an id as a string", status, http.StatusBadRequest)
}

func TestLFS(t *testing.T) {
	s := newScene(t)
	const content = "large"
	link := func(operation string) string {
		batch := s.post(fmt.Sprintf("/%d.git/objects/batch", s.repo.Id),
			`{"operation":%q,"objects":[{"oid":"%x","size":%d}]}`, operation, sha256.Sum256([]byte(content)), len(content))
		return strings.TrimPrefix(batch.Get("objects.0.actions."+operation+".href").Str, s.provider.URL)
	}
	s.equal("a link before the upload", link("download"), "")
	for range 2 {
		status, _ := s.request(http.MethodPut, link("upload"), content)
		s.equal("an upload", status, http.StatusOK)
	}
	proposals, err := s.w.LFSProposals(s.Context(), s.repo.Id, s.owner.Address)
	s.check(err)
	s.equal("proposals", len(proposals), 2)
	for i, proposal := range proposals {
		_, err := s.owner.Try(&storage.MsgApproveLFSObjectUpdate{Creator: s.owner.Address, ProposalId: proposal.Id})
		s.equal(fmt.Sprint("approval ", i), err == nil, i == 0)
	}

	s.provider = s.w.Providers[1]
	s.equal("a link at a provider that has had no git request", link("download"), "")
	s.git("ls-remote", s.url(s.provider))
	_, got := s.request(http.MethodGet, link("download"), "")
	s.equal("the download", got, content)
}
