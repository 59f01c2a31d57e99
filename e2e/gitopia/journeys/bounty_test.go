package journeys

import (
	"path/filepath"
	"strings"
	"testing"

	"gcc-toolkit/e2e/gitopia/world"
)

func TestFromAnEmptyWalletToAPaidBounty(t *testing.T) {
	for name, c := range map[string]struct{ overMCP, dao bool }{
		"tools": {true, false}, "commands": {false, false}, "tools and a DAO": {true, true}, "commands and a DAO": {false, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			w.NeedProposals()
			j := &journey{World: w, maintainer: newPerson(w.User(), c.overMCP), newcomer: newPerson(w.Stranger(), c.overMCP)}
			if j.owner = j.maintainer.Name; c.dao {
				j.colleague = newPerson(w.User(), c.overMCP)
				j.foundDAO()
			}
			j.offer()
			j.apply()
			j.work()
			j.review()
			j.merge()
		})
	}
}

type journey struct {
	*world.World
	maintainer, newcomer *person
	colleague            *person // if a DAO owns the repository
	owner                string
}

// on adds the repository to a tool's arguments.
func (j *journey) on(args with) with {
	args["owner"], args["name"] = j.owner, "widgets"
	return args
}

func (j *journey) foundDAO() {
	m := j.maintainer
	j.owner = world.UniqueName("dao")
	members := []with{{"address": m.Address, "weight": "1"}, {"address": j.colleague.Address, "weight": "1"}}
	made := m.do("create_dao", with{"name": j.owner, "members": members, "percentage": "0.6", "config": with{"require_pull_request_proposal": true}},
		"dao", "create", j.owner, "--member", m.Name, "--member", j.colleague.Name, "--percentage", "0.6", "--require", "merges")
	if made.Get("approval_required").Bool() {
		m.approve(made)
	}
}

// offer has the maintainer bootstrap a repository, file an issue and fund it.
func (j *journey) offer() {
	m := j.maintainer
	m.expect(m.do("bootstrap_repo", with{"owner_id": j.owner, "name": "widgets", "create_readme": true, "create_gitignore": true, "allow_forking": true},
		"repo", "bootstrap", j.owner+"/widgets", "--add-readme", "--add-gitignore", "--allow-forking"),
		"url", "https://gitopia.com/"+j.owner+"/widgets", "local_path", "widgets", "branch", "main")
	m.Dir = filepath.Join(m.Dir, "widgets")
	m.do("create_issue", j.on(with{"title": "The total ignores the discount", "description": "It is too high."}),
		"issue", "create", "--title", "The total ignores the discount", "--body", "It is too high.")
	m.approve(m.do("create_bounty", j.on(with{"issue_iid": 1, "amount": []with{{"denom": "ulore", "amount": "5000000"}}}), "bounty", "create", "1", "5LORE"))
}

// apply takes the newcomer from no wallet to being assigned.
func (j *journey) apply() {
	m, n := j.maintainer, j.newcomer
	n.Address = n.do("claim_fee_grant", with{}, "user", "grant").Get("address").Str
	n.do("create_user", with{"username": n.Name}, "user", "create", n.Name)
	n.expect(n.do("list_bounties", j.on(with{"earnable": true}), "bounty", "list", "--earnable", "-R", j.owner+"/widgets"), "data.0.parent_iid", "1")
	n.do("comment_on_issue", j.on(with{"issue_iid": 1, "body": "May I?"}), "issue", "comment", "1", "-R", j.owner+"/widgets", "--body", "May I?")
	assigned := m.do("update_issue", j.on(with{"issue_iid": 1, "add_assignees": []string{n.Name}}), "issue", "edit", "1", "--add-assignee", n.Name)
	if assigned.Get("approval_required").Bool() {
		m.approve(assigned)
	}
}

// work takes the newcomer from a fork to a pull request, with no word of the repository or the issue after start.
func (j *journey) work() {
	n, clone := j.newcomer, with{"repo_path": "widgets"}
	fork := n.do("fork_repository", j.on(with{}), "repo", "fork", j.owner+"/widgets").Get("clone_url").Str
	n.Dir = n.expect(n.do("git_clone", with{"repo_url": fork}, "repo", "clone", fork), "upstream", "gitopia://"+j.owner+"/widgets").Get("directory").Str
	n.expect(n.do("start_issue", with{"repo_path": "widgets", "issue_iid": 1}, "start", "1"),
		"branch", "1-the-total-ignores-the-discount", "comments.0.body", "May I?")
	n.write("cart.txt", "total = price - discount\n")
	n.checkpoint("Subtract the discount", "Before tax, as the receipt does", false)
	n.checkpoint("My rate is too low", "Ask for more next time", true)
	n.expect(n.do("commit_and_push_changes", with{"repo_path": "widgets", "commit_message": "Apply the discount"}, "branch", "publish", "-m", "Apply the discount"), "files", "1")
	n.expect(n.do("create_pull_request", clone, "pr", "create"), "pull_iid", "1")
}

func (j *journey) review() {
	m := j.maintainer
	pull := m.expect(m.do("get_pull_request", j.on(with{"pull_iid": 1}), "pr", "view", "1"), "data.title", "The total ignores the discount",
		"data.description", "Before tax, as the receipt does", "data.description", "Closes #1", "data.payout.0", "Merging pays 5 LORE to "+j.newcomer.Name)
	if strings.Contains(pull.Raw, "rate is too low") || strings.Contains(pull.Raw, "Ask for more") {
		m.T.Errorf("a private note was published: %s", pull.Raw)
	}
	m.expect(m.do("get_pull_request_diff", j.on(with{"pull_iid": 1}), "pr", "diff", "1"), "data.files.0.patch", "+total = price - discount")
	m.do("comment_on_pull_request", j.on(with{"pull_iid": 1, "body": "Good.", "path": "cart.txt", "position": 1}),
		"pr", "comment", "1", "--body", "Good.", "--path", "cart.txt", "--position", "1")
}

func (j *journey) merge() {
	m, n := j.maintainer, j.newcomer
	merge := func() (merged bool, proposal string) {
		result := m.do("merge_pull_request", j.on(with{"pull_iid": 1}), "pr", "merge", "1")
		result = m.approve(result)
		return result.Get("merged").Bool(), result.Get("proposal_id").String()
	}
	if c := j.colleague; c != nil {
		merged, proposal := merge()
		if merged || j.Balance(n.Address) != 0 {
			m.T.Fatal("one vote of two was enough")
		}
		c.approve(c.do("dao_vote", with{"proposal_id": rawJSON(proposal), "option": "yes"}, "dao", "vote", proposal, "yes"))
	}
	before := j.Balance(n.Address)
	if merged, _ := merge(); !merged || before != 0 || j.Balance(n.Address) != 5*world.LORE {
		m.T.Fatalf("merged is %v, and the newcomer went from %d to %d ulore", merged, before, j.Balance(n.Address))
	}
	j.CheckStored(j.Repo(j.owner, "widgets"))
	m.do("sync_with_remote", with{"repo_path": "widgets"}, "repo", "sync")
	if got := m.Run("git", "show", "HEAD:cart.txt"); got != "total = price - discount\n" {
		m.T.Errorf("the maintainer's clone has %q", got)
	}
}
