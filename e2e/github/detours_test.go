package github_test

import (
	"strings"
	"testing"
	"time"

	"gcc-toolkit/e2e/hub"
)

// proposed is a world in which the maintainer has opened pull request 2 for issue 1.
func proposed(t *testing.T) (*world, *person, *hub.Issue) {
	w := newWorld(t)
	w.report()
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")
	return w, w.maintainer, w.repo.Issues[1]
}

func TestTidyFollowsAReplacedPullRequest(t *testing.T) {
	w, p, first := proposed(t)
	first.Closed = true
	second, err := w.repo.Propose("maintainer", "Again", "", w.repo, branch, "main")
	if err != nil {
		t.Fatal(err)
	}
	p.gcc("tidy").is("branches", "[]")
	p.gcc("pr", "merge", "--method", "squash")
	p.gcc("tidy").is("branches.0.merged", "true").has("branches.0.outcome", second.URL())
}

func TestAnOpenPullRequestRevivesItsMemory(t *testing.T) {
	_, p, pr := proposed(t)
	pr.Closed = true
	p.gcc("tidy").is("branches.0.merged", "false")
	p.gcc("pr", "update")
	p.gcc("search", "guard").is("results.0.abandoned", "true")

	pr.Closed = false
	p.gcc("pr", "update")
	p.gcc("commit", "-m", "Try again").is("branch", branch)
	pr.Closed = true
	p.gcc("tidy").is("branches.0.merged", "false")

	p.gcc("pr", "create").is("number", "3")
	p.gcc("pr", "merge")
	p.gcc("tidy").is("branches.0.merged", "true")
	lacks(t, p.Run("git-gcc", "why", "cart.go:4"), "abandoned", "without merging")
}

func TestWorkGoesOnAfterATidy(t *testing.T) {
	w, p, _ := proposed(t)
	p.gcc("pr", "merge")
	p.gcc("tidy")
	p.commit("more.go", "package shop\n")
	p.gcc("commit", "-m", "A second change").is("branch", "main")
	p.gcc("pr", "create").is("number", "3")
	p.gcc("pr", "update").is("changed", "false")
	contains(t, w.repo.Issues[2].Body, "A second change")
	lacks(t, w.repo.Issues[2].Body, "Guard the total", "Closes #1")
}

func TestAMergedBranchIsNotProposedAgain(t *testing.T) {
	w, p, _ := proposed(t)
	p.gcc("pr", "merge", "--method", "squash")
	p.Run("git", "push", "-q", "origin", ":"+branch)
	p.gcc("pr", "create").is("created", "false").is("url", pullURL).has("message", "merged")
	equal(t, "the deleted branch", w.repo.Tip(branch), "")

	p.Run("git", "push", "-q", "origin", "main:release")
	p.gcc("pr", "create", "--base", "release").is("created", "true")
}

func TestARenamedBranchKeepsItsStory(t *testing.T) {
	w := newWorld(t)
	w.report()
	p := w.maintainer
	p.work()
	p.Run("git", "branch", "-m", "fix/cart")
	p.gcc("pr", "create")
	contains(t, w.repo.Issues[1].Body, "Guard the total", "Closes #1")

	p.Run("git", "branch", "-m", "fix/total")
	p.try("pr", "view").has("message", "fix/cart", "#2")
	p.try("pr", "create").has("suggestion", "git branch -m fix/total fix/cart")
	p.Run("git", "branch", "-m", "fix/total", "fix/cart")
	p.gcc("pr", "merge")
	p.gcc("tidy").is("branches.0.branch", branch)
}

func TestARenamedBranchTellsOnlyItsOwnStory(t *testing.T) {
	p := newWorld(t).maintainer
	p.gcc("commit", "-m", "Unrelated plans")
	p.Run("git", "switch", "-qc", "draft")
	p.gcc("commit", "-m", "An earlier draft")
	p.Run("git", "switch", "-q", "main")
	p.Run("git", "branch", "-D", "draft")
	time.Sleep(time.Second) // a reflog counts in seconds
	p.Run("git", "switch", "-qc", "draft")
	p.gcc("commit", "-m", "Guard the total")
	p.Run("git", "branch", "-m", "guard")
	body := p.gcc("pr", "create", "--preview").has("body", "Guard the total").Get("body").Str
	lacks(t, body, "Unrelated", "earlier draft")

	p.Run("git", "switch", "-q", "main")
	p.Run("git", "branch", "-m", "misplaced")
	lacks(t, p.gcc("pr", "create", "--preview").Get("body").Str, "Unrelated")
}

func TestARenamedRepositoryIsNoFork(t *testing.T) {
	w := newWorld(t)
	w.report()
	p, reviewer := w.maintainer, w.clone("reviewer", w.repo)
	w.repo.Move("company", "store")
	p.work()
	p.gcc("pr", "create").is("created", "true")
	p.gcc("pr", "create").is("created", "false")
	p.gcc("pr", "view").is("head", branch)
	reviewer.gcc("resume", "2").is("branch", branch)
	p.gcc("pr", "merge")
	equal(t, "issue closed", w.repo.Issues[0].Closed, true)
	p.gcc("tidy").is("branches.0.merged", "true")
}

func TestResumeTellsOfAForcePush(t *testing.T) {
	w, author, _ := proposed(t)
	author.commit("dropped.go", "package shop\n")
	author.Run("git", "push", "-q")
	reviewer := w.clone("reviewer", w.repo)
	reviewer.gcc("resume", "2")

	author.Run("git", "reset", "-q", "--hard", "HEAD~")
	for range 2 { // first behind the reviewer's commit, and then beside it
		author.Run("git", "push", "-qf")
		reviewer.gcc("resume", "2").has("notices", "1 commit that #2 lacks", "force", "'git reset --keep "+w.repo.Tip(branch)[:12]+"'")
		author.commit("better.go", w.repo.Tip(branch))
	}
	reviewer.Run("git", "reset", "-q", "--keep", w.repo.Tip(branch))
	lacks(t, reviewer.gcc("resume", "2").Get("notices").Raw, "lacks")
}

func TestResumeStaysOnTheBranchOfYourOwnFork(t *testing.T) {
	w := newWorld(t)
	w.report()
	p := w.clone("contributor", w.repo)
	p.work()
	p.Run("git", "remote", "add", "fork", w.repo.Fork("contributor").URL())
	p.Run("git", "config", "remote.origin.gh-resolved", "base")
	p.Run("git", "push", "-qu", "fork", "HEAD")
	p.gcc("pr", "create")
	p.gcc("resume").is("branch", branch)

	w.maintainer.Run("git", "remote", "add", "theirs", w.repo.Issues[1].From.URL())
	w.maintainer.gcc("resume", pullURL).is("branch", "pr/2")
}

func TestAnAnswerThatIsNotAboutTheWorkSaysSo(t *testing.T) {
	w, p, pr := proposed(t)
	pr.AddCheck(hub.Check{Name: "test", Conclusion: "success"})
	p.gcc("checks").is("notices", "")
	p.gcc("checks", "--name", "lint").is("state", "none").has("notices.0", `no check has "lint"`)
	p.gcc("pr", "diff", "--path", "carts.go").has("notices", "top of the repository")
	p.commit("more.go", "package shop\n")
	p.gcc("checks").is("state", "passed").has("notices", "1 commit", "git push")

	p.Run("git", "switch", "-q", "main")
	p.commit("later.go", "package shop\n")
	p.Run("git", "push", "-q")
	p.gcc("checks", "2").is("notices", "")
	shallow := w.clone("reviewer", w.repo)
	shallow.Run("git", "fetch", "-q", "--depth=1")
	shallow.try("pr", "diff", "2").has("suggestion", "git fetch --unshallow")
	shallow.Run("git", "fetch", "-q", "--unshallow")
	shallow.gcc("pr", "diff", "2").has("content", "+\tif len(items) == 0 {")
}

func TestPublishingAfterAnAmend(t *testing.T) {
	_, p, _ := proposed(t)
	p.Run("git", "commit", "-q", "--amend", "-m", "Guard the total")
	p.try("pr", "create").is("error_code", "CONFLICT").has("suggestion", "'git push --force-with-lease --force-if-includes origin HEAD:"+branch+"'")
	p.Run("git", "push", "-q", "--force-with-lease", "--force-if-includes", "origin", "HEAD:"+branch)
	p.gcc("pr", "create").is("created", "false")
}

func TestEveryPageNamesTheAuthor(t *testing.T) {
	w := newWorld(t)
	w.repo.Open("reporter", "Empty carts crash", "").Comment("stranger", strings.Repeat("A long comment.\n", 400))
	contains(t, w.maintainer.Run("gh-gcc", "issue", "view", "1", "--budget", "500", "--page", "2"), "stranger")
}
