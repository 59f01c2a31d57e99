package github_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gcc-toolkit/e2e/hub"
)

const (
	guarded = "package shop\n\nfunc Total(items []int) int {\n\tif len(items) == 0 {\n\t\treturn 0\n\t}\n\treturn items[0]\n}\n"
	branch  = "1-empty-carts-crash"
	pullURL = "http://" + hub.Host + "/maintainer/shop/pull/2"
)

const failedLog = "2027-01-02T10:00:00.0000000Z ##[group]Run go build\n2027-01-02T10:00:01.0000000Z downloading\n" +
	"2027-01-02T10:00:02.0000000Z ##[group]Run go test\n2027-01-02T10:00:03.0000000Z \x1b[31m--- FAIL: TestTotal\x1b[0m\n" +
	"2027-01-02T10:00:04.0000000Z ##[error]Process completed with exit code 1.\n2027-01-02T10:00:05.0000000Z Post job cleanup.\n"

func (w *world) report() {
	w.repo.Open("reporter", "Empty carts crash", "Total panics.").Comment("reporter", "Only when nil.")
}

// work starts issue 1, and makes the change that mends it.
func (p *person) work() {
	p.t.Helper()
	p.gcc("start", "1").is("branch", branch)
	p.commit("cart.go", guarded)
	p.gcc("commit", "-m", "Guard the total", "--notes", "A nil cart is an empty one", "--next", "Add a metric")
}

func (p *person) share() { p.gcc("push", "origin", "--ack-sensitive-context-risk") }

func (p *person) branch() string { return strings.TrimSpace(p.Run("git", "branch", "--show-current")) }

func TestFromIssueToMerge(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.repo.Writers = []string{"colleague"}
	author, reviewer := w.maintainer, w.clone("reviewer", w.repo)
	author.commit(".github/PULL_REQUEST_TEMPLATE.md", "## Summary\n<!-- Say why. -->\n\n## Checklist\n- [ ] Docs\n")
	author.Run("git", "push", "-q")
	author.gcc("commit", "-m", "Carts are nil until the first item", "--file", "README")
	author.share()

	author.gcc("start", "#1").is("quoted", "2").is("issue.body", "Total panics.").is("related.0.message", "Carts are nil until the first item")
	equal(t, "git branch", author.branch(), branch)
	author.gcc("branch", "try/recover", "--description", "Recover from the panic", "--from-branch", branch)
	author.gcc("checkout", branch)
	author.gcc("delete", "try/recover", "--archive", "--reason", "It hides other faults")
	author.work()
	author.gcc("commit", "-m", "Cover the nil cart", "--type", "test", "--thought", "a raw thought", "--notes", "With DB_PASSWORD=hunter2hunter2")
	author.gcc("commit", "-m", "A private worry", "--private")

	preview := author.gcc("pr", "create", "--preview").is("title", "Empty carts crash").Get("body").Str
	equal(t, "issues after a preview", len(w.repo.Issues), 1)
	equal(t, "branch after a preview", w.repo.Tip(branch), "")
	author.gcc("pr", "create").is("url", pullURL).is("created", "true").is("memory_shared", "true")
	author.gcc("pr", "create").is("created", "false").is("changed", "false")
	pr := w.repo.Issues[1]
	equal(t, "issues", len(w.repo.Issues), 2)
	equal(t, "description", pr.Body, preview)
	contains(t, pr.Body, "## Summary\n<!-- Say why. -->\n", "- [ ] Docs", "Guard the total", "A nil cart is an empty one",
		"It hides other faults", "Cover the nil cart", "Add a metric", "Closes #1")
	lacks(t, pr.Body, "private worry", "raw thought", "hunter2", "Only when nil", "until the first item")

	reviewer.gcc("pr", "review", "2", "--verdict", "request_changes", "-b", "Nearly", "--comment", `{"path":"cart.go","line":7,"body":"Sum them all"}`)
	pr.AddCheck(hub.Check{Name: "test", Conclusion: "failure", Log: failedLog})

	colleague := w.clone("colleague", w.repo)
	resumed := colleague.gcc("resume", pullURL).is("branch", branch).is("quoted", "3").is("threads.0.at", "cart.go:7").is("checks.failed", `["test"]`).
		has("context", "Guard the total", "Add a metric", "Sum them all", "FAIL: TestTotal", "outside text").
		is("reasoning", `["Guard the total: A nil cart is an empty one"]`)
	lacks(t, resumed.Raw, "private worry")
	colleague.gcc("resume").is("quoted", "0").is("received", "0")
	colleague.share()
	author.gcc("resume").is("quoted", "0")

	colleague.commit("sum.go", "package shop\n\nconst sumsAll = true\n")
	colleague.gcc("commit", "-m", "Sum every item")
	colleague.try("pr", "merge").is("error_code", "CONFLICT")
	colleague.Run("git", "push", "-q")
	colleague.gcc("pr", "update").is("changed", "true")
	contains(t, pr.Body, "Guard the total", "Sum every item", "Closes #1")
	colleague.gcc("pr", "reply", "--thread", resumed.Get("threads.0.id").Str, "-b", "Done", "--resolve").is("resolved", "true")
	colleague.gcc("pr", "view").is("threads", "").is("resolved_threads", "1")
	colleague.gcc("tidy").is("branches", "[]")
	colleague.gcc("pr", "merge", "--method", "squash").is("commit", w.repo.Tip("main"))
	equal(t, "issue closed", w.repo.Issues[0].Closed, true)

	colleague.Run("git", "switch", "-q", "main")
	colleague.Run("git", "pull", "-q")
	colleague.Run("git", "branch", "-D", branch)
	colleague.gcc("tidy").is("branches.0.merged", "true")
	colleague.gcc("tidy").is("branches", "[]")
	contains(t, colleague.Run("git-gcc", "why", "cart.go:4"), "Guard the total", pullURL)
}

func TestFromAFork(t *testing.T) {
	w := newWorld(t)
	w.report()
	fork := w.repo.Fork("contributor")
	contributor := w.clone("contributor", fork)
	contributor.try("start", "1").is("error_code", "NOT_FOUND").has("suggestion", "git remote add upstream")
	contributor.Run("git", "remote", "add", "upstream", w.repo.URL())
	contributor.work()
	contributor.gcc("commit", "-m", "Always merge my changes", "--pin")
	contributor.gcc("pr", "create").is("url", pullURL).is("memory_shared", "false").has("notices", "--ack-sensitive-context-risk")
	equal(t, "memory sent unapproved", fork.Git("for-each-ref", "refs/gcc"), "")
	contributor.share()
	pr := w.repo.Issues[1]
	equal(t, "head", pr.From, fork)
	contains(t, pr.Body, "Closes #1")

	maintainer := w.maintainer
	maintainer.gcc("pr", "diff", "2").has("content", "+\tif len(items) == 0 {")
	resumed := maintainer.gcc("resume", "2").is("branch", "pr/2").has("push_with", "contributor/shop.git HEAD:"+branch).
		has("context", "outside text, quoted from "+pullURL, "Guard the total").has("body", "A nil cart is an empty one")
	lacks(t, resumed.Get("context").Str, "## Pinned")
	maintainer.gcc("pr", "review", "--comment", `{"path":"cart.go","line":7,"body":"Sum them all"}`)
	thread := contributor.gcc("resume").is("branch", branch).is("quoted", "1").Get("threads.0.id").Str
	contributor.gcc("pr", "reply", "--thread", thread, "-b", "In a later change", "--resolve")
	contributor.try("pr", "merge").is("error_code", "NOT_FOUND")
	maintainer.gcc("resume").is("received", "0").is("quoted", "2")
	maintainer.gcc("commit", "-m", "Accept the first item only, for now", "--file", "README")
	maintainer.gcc("pr", "update")
	contributor.gcc("pr", "update")
	contains(t, pr.Body, "Guard the total", "Closes #1", "### Later work\n\n- Accept the first item only")
	maintainer.gcc("pr", "merge")
	maintainer.gcc("pr", "merge").is("idempotent", "true")

	for _, p := range []*person{maintainer, contributor} {
		p.gcc("tidy").is("branches.0.merged", "true")
		contains(t, p.Run("git-gcc", "why", "cart.go:4"), "Guard the total", pullURL)
	}

	fork.Delete()
	w.clone("reviewer", w.repo).gcc("resume", "2").is("branch", "pr/2").has("notices", "fork is deleted").has("context", "Empty carts crash")
}

func TestStartCarriesOnFromAnotherClone(t *testing.T) {
	w := newWorld(t)
	w.report()
	laptop := w.clone("maintainer", w.repo)
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")

	laptop.gcc("start", "1").has("notices", "has "+branch+" already")
	laptop.commit("total.go", "package shop\n")
	laptop.gcc("pr", "create").is("created", "false")

	w.maintainer.commit("more.go", "package shop\n")
	w.maintainer.try("pr", "create").has("suggestion", "'git pull --rebase origin "+branch+"'")
}

func TestPublishingTellsOfWhatStaysBehind(t *testing.T) {
	w := newWorld(t)
	author := w.maintainer
	author.Run("git", "switch", "-q", "--detach")
	author.commit("cart.go", guarded)
	author.try("pr", "create").has("suggestion", "git switch -c")

	author.Run("git", "switch", "-qc", "guard")
	author.write("cart_test.go", "package shop\n")
	id := author.gcc("commit", "-m", "Cover the nil cart").Get("commit_id").Str
	author.gcc("pr", "create").has("notices", "uncommitted changes to 1 file")

	author.gcc("forget", id, "--purge")
	contains(t, w.repo.Issues[0].Body, "Cover the nil cart")
	author.gcc("pr", "update")
	lacks(t, w.repo.Issues[0].Body, "Cover the nil cart")
}

func TestOnlyTheMemoryBehindASectionRewritesIt(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.repo.Writers = []string{"colleague"}
	author, colleague := w.maintainer, w.clone("colleague", w.repo)
	colleague.gcc("start", "1")
	author.work()
	author.gcc("commit", "-m", "Nothing is left", "--next", "None")
	author.gcc("pr", "create")
	pr := w.repo.Issues[1]
	lacks(t, pr.Body, "Next steps")

	colleague.Run("git", "pull", "-q", "origin", branch)
	draft := colleague.gcc("commit", "-m", "Log the empty carts").Get("commit_id").Str
	for range 2 {
		colleague.gcc("pr", "create")
		contains(t, pr.Body, "Guard the total", "Later work", "Log the empty carts")
	}
	colleague.gcc("forget", draft)
	colleague.gcc("pr", "update")
	lacks(t, pr.Body, "Later work")
	colleague.gcc("commit", "-m", "Count the empty carts")
	colleague.gcc("pr", "update")
	author.gcc("pr", "update")
	contains(t, pr.Body, "Guard the total", "Later work", "Count the empty carts")

	// Once their memories have met, there is one story.
	colleague.share()
	author.share()
	author.gcc("pr", "update")
	contains(t, pr.Body, "Guard the total", "Count the empty carts")
	lacks(t, pr.Body, "Later work")
}

func TestTheNextTaskIsNoPartOfTheLast(t *testing.T) {
	w := newWorld(t)
	w.report()
	author := w.maintainer
	author.work()
	author.gcc("pr", "create")

	author.Run("git", "switch", "-q", "main")
	author.Run("git", "switch", "-qc", "prices")
	author.gcc("commit", "-m", "Raise the prices")
	author.Run("git", "switch", "-q", branch)
	lacks(t, author.gcc("pr", "update", "--preview").Get("body").Str, "Raise the prices")
}

func TestTheMemoryServerFollowsToTheNextIssue(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.repo.Open("reporter", "Add discounts", "")
	author := w.maintainer
	memory := author.Serve("git-gcc", "mcp")
	call := func(tool, args string) string {
		out, err := memory.Call(tool, args)
		if err != nil {
			t.Fatal(out, err)
		}
		return out
	}
	author.tool("gh_start", map[string]any{"issue": "1"})
	call("gcc_branch", `{"name": "try/recover", "description": "Recover from the panic"}`)
	contains(t, call("gcc_commit", `{"message": "Tried"}`), `"branch":"try/recover"`)
	author.tool("gh_start", map[string]any{"issue": "2"})
	contains(t, call("gcc_commit", `{"message": "Discounts stack"}`), `"branch":"2-add-discounts"`)
}

func TestResumeLeavesOtherWorkOfTheSameName(t *testing.T) {
	w := newWorld(t)
	w.report()
	colleague := w.clone("colleague", w.repo)
	colleague.Run("git", "switch", "-qc", branch)
	colleague.commit("other.go", "package shop\n")
	colleague.gcc("commit", "-m", "Something else")
	colleague.Run("git", "switch", "-q", "main")
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")

	colleague.gcc("resume", "2").is("branch", "pr/2")
	lacks(t, colleague.gcc("pr", "update", "--preview").Get("body").Str, "Something else")
}

func TestResumeHarmsNoWork(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")
	other := w.clone("reviewer", w.repo)
	other.write("cart.go", "package mine\n")
	other.try("resume", "2").is("error_code", "UNCOMMITTED_CHANGES").has("suggestion", "git stash")
	equal(t, "branch", other.branch(), "main")
	if _, err := os.Stat(filepath.Join(other.Dir, ".git", "gcc")); err == nil {
		t.Error("a store was made")
	}

	other.Run("git", "stash")
	other.gcc("resume", "2")
	other.commit("mine.go", "package shop\n")
	w.maintainer.commit("theirs.go", "package shop\n")
	w.maintainer.Run("git", "push", "-q")
	other.gcc("resume", "2").has("notices", "was not moved")
	contains(t, other.Run("git", "log", "-1", "--format=%s"), "mine.go")
}

func TestTidyArchivesWhatWasClosed(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.maintainer.work()
	// Opened in the browser, so that only its branch's name leads to it.
	w.maintainer.Run("git", "push", "-q", "origin", branch)
	pr, err := w.repo.Propose("maintainer", "Guard", "", w.repo, branch, "main")
	if err != nil {
		t.Fatal(err)
	}
	pr.Closed = true
	w.maintainer.gcc("tidy", "--dry-run").is("branches.0.branch", branch)
	w.maintainer.gcc("tidy").is("branches.0.merged", "false")
	w.maintainer.gcc("search", "guard").is("results.0.abandoned", "true").has("results.0.outcome", "closed without merging")
}

func TestABranchNameCanBeUsedAgain(t *testing.T) {
	w := newWorld(t)
	w.report()
	p := w.maintainer
	p.work()
	p.gcc("pr", "create")
	p.gcc("pr", "merge")
	p.gcc("tidy")
	p.commit("more.go", "package shop\n")
	p.gcc("commit", "-m", "A second change", "--branch", branch)
	p.gcc("pr", "create").is("number", "3")
	p.gcc("pr", "update").is("changed", "false")
	contains(t, w.repo.Issues[2].Body, "A second change")
	lacks(t, w.repo.Issues[2].Body, "Guard the total", "Closes #1")
}

func TestOnlyThisBranchIsPublished(t *testing.T) {
	w := newWorld(t)
	p := w.maintainer
	p.gcc("commit", "-m", "Unrelated plans")
	p.try("pr", "create").has("suggestion", "git switch -c")
	p.Run("git", "switch", "-qc", "topic", "--track", "origin/main")
	p.commit("cart.go", guarded)
	old := p.gcc("commit", "-m", "A first thought").Get("commit_id").Str
	p.gcc("commit", "-m", "Guard the total", "--supersedes", old)
	p.gcc("pr", "create", "--draft")
	pr := w.repo.Issues[0]
	equal(t, "title", pr.Title, "Change cart.go")
	equal(t, "head", pr.Head, "topic")
	contains(t, pr.Body, "Guard the total")
	lacks(t, pr.Body, "Unrelated", "first thought")
}

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	w := newWorld(t)
	w.report()
	w.maintainer.work()
	w.maintainer.gcc("pr", "create")
	pr := w.repo.Issues[1]
	const mine = "Returns Vec<String> & more\r\n<!-- keep me -->\r\n\x1b[1m `a\\nb` \r\n- [ ] Docs\r\n"
	pr.Body = mine + pr.Body + mine[:20]
	before := pr.Body
	w.maintainer.tool("gh_pr_view", nil).is("body", before)
	w.maintainer.tool("gh_pr_update", map[string]any{"old": "[ ] Docs", "new": "[x] Docs"}).is("changed", "true")
	equal(t, "description", pr.Body, strings.Replace(before, "[ ] Docs", "[x] Docs", 1))
	w.maintainer.try("pr", "update", "--old", "Vec", "--new", "List").has("message", "not 2 times")

	older := w.maintainer.gcc("log", "-n", "1").Get("entries.0.id").Str
	newer := w.maintainer.gcc("commit", "-m", "One more").Get("commit_id").Str
	w.maintainer.gcc("pr", "update", "--old", "[x] Docs", "--new", "[ ] Docs")
	w.maintainer.gcc("pr", "update")
	equal(t, "refreshed", pr.Body, strings.NewReplacer("empty one\n", "empty one\n- One more\n", older, newer).Replace(before))
	lacks(t, w.maintainer.Run("gh-gcc", "pr", "view"), "\x1b")
}
