package github_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/e2e/hub"
)

// propose opens pull request 1 from the maintainer's branch, with one file changed.
func (w *world) propose(content string) *hub.Issue {
	w.maintainer.Run("git", "switch", "-qc", "topic")
	w.maintainer.commit("cart.go", content)
	w.maintainer.Run("git", "push", "-qu", "origin", "topic")
	pr, err := w.repo.Propose("maintainer", "Guard the total of an empty cart", "Total panicked on a nil cart. It now returns zero.", w.repo, "topic", "main")
	if err != nil {
		w.t.Fatal(err)
	}
	return pr
}

func TestAPullRequestTakesOneRequest(t *testing.T) {
	w := newWorld(t)
	pr := w.propose(guarded)
	for _, state := range []string{"COMMENTED", "CHANGES_REQUESTED", "APPROVED"} {
		pr.Review("reviewer", state, "The guard reads well, but see the notes on the lines.")
		pr.Comment("reporter", "This also happens on the checkout page, with a coupon.")
	}
	for line := range 5 {
		if _, err := pr.Discuss("reviewer", "cart.go", line+3, "Could this say what happens for a nil slice?"); err != nil {
			t.Fatal(err)
		}
	}
	for i, conclusion := range []string{"success", "success", "failure", "", "skipped", "success"} {
		pr.AddCheck(hub.Check{Name: fmt.Sprint("check-", i), Conclusion: conclusion, Legacy: i == 5})
	}
	reply, err := w.maintainer.Serve("gh-gcc", "mcp").CallTool(t.Context(), &mcp.CallToolParams{Name: "gh_pr_view"})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "requests", len(w.Drain()), 1)
	whole, _ := json.Marshal(reply)
	if t.Logf("the reply has %d bytes", len(whole)); len(whole) > 6000 {
		t.Error("that is over 6,000")
	}
	w.maintainer.gcc("pr", "view").is("reviews.#", "3").is("threads.#", "5").is("comments.#", "3").is("mergeable", "clean").is("files", `["cart.go +7 -0"]`).
		has("threads.1.code", "if len(items) == 0").is("pages", "").
		is("checks", `{"failed":["check-2"],"passed":["check-0","check-1","check-5"],"pending":["check-3"],"skipped":["check-4"]}`)
	equal(t, "--jq", w.maintainer.Run("gh-gcc", "pr", "view", "--jq", ".threads[0].at"), "cart.go:3\n")
	equal(t, "--json", w.maintainer.Run("gh-gcc", "pr", "view", "--json", "number,state", "1"), `{"number":1,"state":"open"}`+"\n")
	equal(t, "--template", w.maintainer.Run("gh-gcc", "pr", "view", "--json", "--template", `{{.number}} {{pluck "state" .reviews | join ","}}`),
		"1 commented,changes_requested,approved")
}

func TestLongDiscussionsArePaged(t *testing.T) {
	w := newWorld(t)
	for _, subject := range []struct {
		tool, key string
		*hub.Issue
	}{{"gh_pr_view", "pr", w.propose(guarded)}, {"gh_issue_view", "issue", w.repo.Open("reporter", "Long", "")}} {
		subject.Body = strings.Repeat("A \"long\" désçription. ", 2500)
		var want, got, body strings.Builder
		for i := range 400 {
			want.WriteString(subject.Comment("reporter", strings.Repeat(fmt.Sprintln("Comment", i), 1+i%7+3000*(i/399))).Body)
		}
		for page := int64(1); page > 0; {
			r := w.maintainer.tool(subject.tool, map[string]any{subject.key: subject.Number, "page": page, "budget": 10_000})
			if len(r.Raw) > 40_000 || r.Get("status").Str != "success" {
				t.Fatalf("page %d has %d bytes: %.300s", page, len(r.Raw), r.Raw)
			}
			body.WriteString(r.Get("body").Str)
			for _, comment := range r.Get("comments.#.body").Array() {
				got.WriteString(comment.Str)
			}
			page = r.Get("next_page").Int()
		}
		equal(t, "all of the description", body.String() == subject.Body, true)
		equal(t, "all of the comments", got.String() == want.String(), true)
	}
}

func TestALargeDiffIsPaged(t *testing.T) {
	w := newWorld(t)
	reader := w.clone("reviewer", w.repo)
	w.propose(strings.Repeat("// Fifty bytes of comment, for a diff of five MB.\n", 100_000))
	before := reader.Run("git", "count-objects", "-v")
	first := reader.tool("gh_pr_diff", map[string]any{"pr": 1}).has("content", "diff --git a/cart.go")
	equal(t, "bounded", len(first.Raw) < 20_000 && first.Get("bytes_left").Int() > 5_000_000, true)
	reader.tool("gh_pr_diff", map[string]any{"page": first.Get("next_page").Str}).has("content", "+// Fifty")
	equal(t, "objects", reader.Run("git", "count-objects", "-v"), before)
}

func TestChecks(t *testing.T) {
	w := newWorld(t)
	pr := w.propose(guarded)
	w.maintainer.gcc("checks").is("state", "none")
	for i := range 120 {
		pr.AddCheck(hub.Check{Name: fmt.Sprint("shard-", i), Conclusion: "success"})
	}
	noise := strings.Repeat("2027-01-02T10:00:03.0000000Z ok  \tshop/other\n", 5000)
	slow := pr.AddCheck(hub.Check{Name: "test", Log: strings.Replace(failedLog, "\x1b[0m\n", "\x1b[0m\n  API_TOKEN=hunter2hunter2\n"+noise, 1)})
	w.maintainer.gcc("checks").is("state", "pending").is("omitted", "21")
	w.maintainer.try("checks", "--wait", "--timeout", "1", "--exit-status").is("error_code", "CHECKS_NOT_PASSED")

	w.Drain()
	go func() {
		for !slices.ContainsFunc(w.Drain(), func(x hub.Exchange) bool { return x.Status == http.StatusNotModified }) && t.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
		w.Change(func() { slow.Conclusion = "failure" })
	}()
	log := w.maintainer.gcc("checks", "--wait", "--timeout", "60").is("state", "failed").
		has("checks.0.log", "$ go test\n--- FAIL: TestTotal\n", "exit code 1").Get("checks.0.log").Str
	lacks(t, log, "downloading", "2027-", "cleanup", "hunter2")
	equal(t, "short", len(log) < 1000, true)
}

func TestServer(t *testing.T) {
	w := newWorld(t)
	client := w.maintainer.Serve("gh-gcc", "mcp")
	list, err := client.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(list)
	if t.Logf("tools/list has %d bytes", len(encoded)); len(encoded) > 9000 || len(list.Tools) != 14 {
		t.Errorf("%d tools, want 14 in at most 9,000 bytes", len(list.Tools))
	}
	for name, argument := range map[string]string{"fix-issue": "issue", "address-review": "pr"} {
		prompt, err := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{argument: "12"}})
		if err != nil {
			t.Fatal(err)
		}
		contains(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, " 12.", "gh_checks")
	}
	if out, err := w.maintainer.Serve("gh-gcc", "mcp", "--toolsets", "github,memory").Call("gcc_commit", `{"message":"Saved"}`); err != nil {
		t.Error(out, err)
	}
	w.maintainer.gcc("setup", "cursor")
	contains(t, w.maintainer.Run("git", "grep", "--untracked", "-h", "", ".cursor"), "gh-gcc", `"mcp"`)
}
