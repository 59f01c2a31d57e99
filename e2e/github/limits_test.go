package github_test

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"gcc-toolkit/e2e/hub"
)

func TestALostReplyMakesNoDuplicate(t *testing.T) {
	w := newWorld(t)
	w.report()
	p := w.maintainer
	p.work()
	lost := func(match string) {
		w.Fail(hub.Fault{Match: match, Status: http.StatusBadGateway}, hub.Fault{Match: match, Status: http.StatusGatewayTimeout, Applied: true})
	}
	lost("POST /repos/maintainer/shop/pulls")
	p.gcc("pr", "create").is("number", "2")
	pr := w.repo.Issues[1]
	lost("/reviews")
	p.gcc("pr", "review", "--comment", `{"path":"cart.go","line":4,"body":"A note"}`)
	lost("addPullRequestReviewThreadReply")
	p.gcc("pr", "reply", "--thread", pr.Threads[0].ID, "-b", "Noted")
	p.gcc("pr", "reply", "--thread", pr.Threads[0].ID, "-b", "Noted").is("replied", "false")
	lost("addComment")
	p.gcc("pr", "reply", "-b", "Ready")
	lost("/merge")
	p.gcc("pr", "merge").is("commit", w.repo.Tip("main"))
	equal(t, "issues, reviews, replies and comments", [4]int{len(w.repo.Issues), len(pr.Reviews), len(pr.Threads[0].Comments), len(pr.Comments)}, [4]int{2, 1, 2, 1})
}

func TestTheServicesFaultsAreNamed(t *testing.T) {
	w := newWorld(t)
	w.propose(guarded)
	p := w.maintainer
	limited := func(seconds string) hub.Fault {
		return hub.Fault{Status: http.StatusForbidden, Header: http.Header{"Retry-After": {seconds}}, Body: `{"message":"You have exceeded a secondary rate limit"}`}
	}
	w.Fail(limited("1"), hub.Fault{Status: http.StatusBadGateway})
	p.gcc("pr", "view").is("number", "1")
	w.Fail(limited("600"))
	p.try("pr", "view").is("error_code", "RATE_LIMITED").is("details.retry_after_seconds", "600")

	graphQL := func(body string) { w.Fail(hub.Fault{Status: http.StatusOK, Body: body}) }
	graphQL(`{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`)
	p.try("pr", "view").is("error_code", "RATE_LIMITED")
	graphQL(`{"errors":[{"type":"INSUFFICIENT_SCOPES","message":"The 'login' field requires one of the following scopes: ['read:org']"}]}`)
	p.try("pr", "view").has("suggestion", "gh auth refresh", "read:org")
	graphQL(`{"data":{"repository":{"pullRequest":{"number":1,"title":"Half","commits":null}}},"errors":[{"type":"FORBIDDEN","message":"Resource not accessible"}]}`)
	p.gcc("pr", "view", "1").is("title", "Half").has("missing.0", "not accessible")
	w.Fail(hub.Fault{Match: "/merge", Status: http.StatusNotFound, Body: `{"message":"Not Found"}`,
		Header: http.Header{"X-Oauth-Scopes": {"gist"}, "X-Accepted-Oauth-Scopes": {"repo"}}})
	p.try("pr", "merge").has("suggestion", "--scopes repo")

	p.try("pr", "view", "9").is("error_code", "NOT_FOUND")
	p.try("pr", "review", "--verdict", "approve").has("message", "your own pull request")
	p.try("pr", "reply", "--thread", "PRRT_unknown", "-b", "a").is("error_code", "NOT_FOUND")
}

func TestABadSetUpSaysWhatMendsIt(t *testing.T) {
	w := newWorld(t)
	w.report()
	p := w.maintainer
	mends := func(command string) {
		t.Helper()
		p.try("start", "1").has("suggestion", command)
	}
	p.try("start", "https://other.localhost/a/b/issues/1").has("suggestion", "gh auth login")
	p.try("start", "soon").is("error_code", "INVALID_INPUT")
	p.Run("git", "remote", "add", "second", w.repo.Fork("contributor").URL())
	mends("gh repo set-default")
	p.Run("git", "config", "remote.origin.gh-resolved", "base")
	p.gcc("issue", "view", "1").is("title", "Empty carts crash")

	// A gh that is not there keeps go-gh from asking the real keyring.
	signedIn := p.Env
	p.Env = append(p.Env, "GH_TOKEN=", "GH_PATH="+filepath.Join(p.Dir, "no-gh"))
	out, _ := p.Command("gh-gcc", "start", "1").CombinedOutput()
	contains(t, string(out), "gh auth login")
	p.Env = append(p.Env, "GH_TOKEN=expired")
	mends("gh auth login")
	p.Env = signedIn

	p.Run("git", "remote", "remove", "origin")
	p.Run("git", "remote", "remove", "second")
	mends("git remote add origin")
	p.gcc("issue", "view", "1", "-R", "maintainer/shop")
	if _, err := os.Stat(filepath.Join(p.Dir, ".git", "gcc")); err == nil {
		t.Error("a store was made")
	}
}

func TestEnterpriseHost(t *testing.T) {
	w := newWorld(t)
	w.report()
	dir, err := os.MkdirTemp("", "hub") // the path of a socket must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go http.Serve(listener, w.Hub) //nolint:errcheck // it ends with the listener
	p := w.maintainer
	p.write("settings/config.yml", "http_unix_socket: "+listener.Addr().String()+"\n")
	p.Env = append(p.Env, "GH_CONFIG_DIR="+filepath.Join(p.Dir, "settings"), "GH_HOST=code.localhost", "GH_ENTERPRISE_TOKEN=employee-token")
	p.Run("git", "remote", "set-url", "origin", "git@code.localhost:maintainer/shop.git")
	p.gcc("issue", "view", "1").is("title", "Empty carts crash")
	request := w.Drain()[0].Request
	equal(t, "request", request.Host+request.RequestURI+" "+request.Header.Get("Authorization"), "code.localhost/api/graphql Bearer employee-token")
}
