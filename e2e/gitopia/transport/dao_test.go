package transport_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/world"
)

type mergeResult struct {
	Merged   bool
	Proposal uint64 `json:"proposal_id"`
	Hash     string `json:"tx_hash"`
}

// underDAO moves the project to a DAO that requires proposals, and opens a pull request.
func (p *project) underDAO(members ...*world.Actor) (author *world.Actor, merge func(*world.Actor) mergeResult) {
	path := p.owner.DAO(&pb.DaoConfig{RequirePullRequestProposal: true}, members...).Name + "/governed"
	p.repo = p.owner.Repo(path)
	p.git("remote", "set-url", "origin", "gitopia://"+path)
	for _, member := range append(members, p.owner) {
		member.Setenv("GITOPIA_ALLOWANCE", "20LORE")
	}
	return p.pullRequest(), func(member *world.Actor) (result mergeResult) {
		member.JSON(&result, "git", "gitopia", "pr", "merge", "1", "--repo", path)
		return result
	}
}

func TestMergeByProposal(t *testing.T) {
	t.Parallel()
	for _, vote := range []string{"yes", "yes --exec-try"} {
		t.Run(vote, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			second := p.User()
			author, merge := p.underDAO(second)
			before := p.Balance(author.Address)
			proposed := merge(p.owner)
			equal(t, "merged on one vote", proposed.Merged, false)
			equal(t, "a second run", merge(p.owner), mergeResult{Proposal: proposed.Proposal})

			second.Run("git", strings.Fields(fmt.Sprintf("gitopia dao vote %d %s", proposed.Proposal, vote))...)
			equal(t, "merged on two", merge(second).Merged, true)
			equal(t, "the proposals", p.paid("MsgSubmitProposal"), 1)
			equal(t, "the author's gain", p.Balance(author.Address)-before, bounty)
			p.CheckStored(p.repo)
		})
	}
}

// A proposal's message names no commit of the pull request.
func TestVotesDoNotCoverALaterPush(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	second := p.User()
	_, merge := p.underDAO(second)
	first := merge(p.owner).Proposal
	second.Run("git", "gitopia", "dao", "vote", fmt.Sprint(first), "yes")

	time.Sleep(1100 * time.Millisecond) // the chain dates a push in seconds
	p.git("switch", "--quiet", "fix")
	p.commit("unseen.txt", "Nobody voted for this\n")
	p.git("push", "origin", "fix")
	p.fails("pushed to since it was proposed", "gitopia", "dao", "exec", fmt.Sprint(first))
	again := merge(p.owner)
	equal(t, "merged on the old votes", again.Merged, false)
	second.Run("git", "gitopia", "dao", "vote", fmt.Sprint(again.Proposal), "yes")
	equal(t, "merged on new ones", merge(second).Merged, true)
}

// A provider offers a DAO's merge commit to whoever paid the fee.
func TestMergeByProposalIsNotPaidByAGrant(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	poor := p.Newcomer()
	poor.Run("git", "gitopia", "user", "create", poor.Name)
	_, merge := p.underDAO(poor)
	id := fmt.Sprint(merge(p.owner).Proposal)
	poor.Run("git", "gitopia", "dao", "vote", id, "yes")
	if out, err := poor.Command("git", "gitopia", "dao", "exec", id).CombinedOutput(); err == nil || !strings.Contains(string(out), "must pay its fee") {
		t.Fatalf("%v\n%s", err, out)
	}
	p.Fund(poor.Address, 10_000)
	equal(t, "merged", merge(poor).Merged, true)
}
