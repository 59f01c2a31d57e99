package serving

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gcc-toolkit/e2e"
)

func TestEveryRevisionIsServedLoggedAndAudited(t *testing.T) {
	sh, log := e2e.NewRepo(t), filepath.Join(t.TempDir(), "audit.jsonl")
	sh.Env = append(sh.Env, "GCC_MCP_AUTH_TOKEN="+token, "GCC_MCP_AUDIT_SIGNING_KEY=test-key")
	server := serveHTTP(sh, "--security-profile", "strict", "--auth-mode", "token", "--audit-log-file", log)
	if _, err := tryDial(t, server.url, withSessions, credentials{token: "guess"}); err == nil {
		t.Fatal("a wrong token was accepted")
	}
	var ids []string
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", withSessions, stateless} {
		client := dial(t, server.url, revision)
		ids = append(ids, succeeds(t, call(t, client, "gcc_commit", "message", "From "+revision)).Get("correlation_id").Str)
		contains(t, sh.Run("git-gcc", "--version"), client.InitializeResult().ServerInfo.Version)
	}
	stderr := server.stop()
	var verified struct{ Head string }
	sh.JSON(&verified, "git-gcc", "audit-verify", "--log-file", log)
	contains(t, stderr, append(ids, verified.Head, "the token is wrong")...)
	contains(t, sh.Run("git-gcc", "log"), "From 2024-11-05", "From "+stateless)
}

func TestEachSessionKeepsItsBranch(t *testing.T) {
	server := serveHTTP(e2e.NewRepo(t))
	clients := map[string]*e2e.Client{"one": dial(t, server.url, withSessions), "two": dial(t, server.url, withSessions)}
	for name, client := range clients {
		succeeds(t, call(t, client, "gcc_branch", "name", name, "description", "A line of work"))
	}
	for name, client := range clients {
		same(t, call(t, client, "gcc_commit", "message", "A step").Get("branch").Str, name)
	}
}

func TestOverHTTPCallsStayInTheFolderServed(t *testing.T) {
	sh, other := e2e.NewRepo(t), e2e.NewRepo(t)
	must(t, os.Symlink(other.Dir, filepath.Join(sh.Dir, "link")))
	client := dial(t, serveHTTP(sh).url, withSessions)
	for _, dir := range []string{other.Dir, "..", "link", "~"} {
		same(t, call(t, client, "gcc_commit", "message", "Astray", "directory", dir).Get("details.failure_reason").Str, "outside_allowed_roots")
	}

	must(t, os.Mkdir(filepath.Join(sh.Dir, "inner"), 0o755))
	inner := dial(t, serveHTTP(sh, "--directory", "inner").url, withSessions)
	same(t, call(t, inner, "gcc_commit", "message", "Above").Get("error_code").Str, "INVALID_DIRECTORY")
}

func TestOverHTTPGitRunsOnlyWhenNamed(t *testing.T) {
	sh := e2e.NewRepo(t)
	flags := []string{"--auth-mode", "token", "--auth-token", token}
	refused := call(t, dial(t, serveHTTP(sh, flags...).url, stateless), "git_read", "args", []string{"status"})
	contains(t, refused.Raw, "PERMISSION_DENIED", "--toolsets")
	succeeds(t, call(t, dial(t, serveHTTP(sh, append(flags, "--toolsets", "all")...).url, stateless), "git_read", "args", []string{"status"}))
}

func TestTokenForAnotherServiceIsRefused(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"active": true, "sub": "maintainer", "aud": "https://%s.example.com/mcp"}`, r.PostFormValue("token"))
	}))
	defer issuer.Close()
	server := serveHTTP(e2e.NewRepo(t), "--auth-mode", "oauth2", "--oauth2-introspection-url", issuer.URL, "--auth-resource-server-url", "https://mcp.example.com/mcp")
	_, err := tryDial(t, server.url, withSessions, credentials{token: "mcp"})
	must(t, err)
	if _, err := tryDial(t, server.url, withSessions, credentials{token: "billing"}); err == nil {
		t.Fatal("it was accepted")
	}
	contains(t, server.stop(), "audience")
}

func TestServersShareOneAuditLog(t *testing.T) {
	sh, log := e2e.NewRepo(t), filepath.Join(t.TempDir(), "audit.jsonl")
	sh.Env = append(sh.Env, "GCC_MCP_AUDIT_LOG="+log, "GCC_MCP_AUDIT_SIGNING_KEY=test-key")
	var calls sync.WaitGroup
	for range 3 {
		client := sh.Serve("git-gcc", "mcp")
		calls.Go(func() {
			for i := range 20 {
				if out, err := client.Call("gcc_commit", fmt.Sprintf(`{"message": "Step %d"}`, i)); err != nil {
					t.Error(out, err)
				}
			}
		})
	}
	calls.Wait()
	contains(t, sh.Run("git-gcc", "audit-verify", "--log-file", log), "120 entries")
}

func TestAuditLogMasksCredentialsAndNothingElse(t *testing.T) {
	sh, log := e2e.NewRepo(t), filepath.Join(t.TempDir(), "audit.jsonl")
	hidden := []string{
		"DB_PASSWORD=hunter2", "access_token=hunter2", `{"password": "hunter2"}`, `password="one hunter2"`,
		"Authorization: Bearer hunter2", "Authorization: Basic aHVudGVyMjpodW50ZXIy", "https://maintainer:hunter2@example.com/a",
		"AKIA" + "HUNTER2HUNTER2HU",
	}
	kept := []string{
		"token: refresh logic", "the bearer of news", "gcc-commit-20270102-151147-044517", strings.Repeat("0123456789abcdef", 4),
		"src/main/java/com/example/checkout/payment/PaymentGatewayAdapter.java", "TestRetryBudgetIsSharedBetweenConcurrentRequestsOfOneClient",
	}
	client := sh.Serve("git-gcc", "mcp", "--audit-log-file", log)
	succeeds(t, call(t, client, "gcc_commit", "message", "Valid", "details", append(hidden, kept...)))
	same(t, call(t, client, "gcc_commit", "details", hidden, "api_key", "hunter2").Get("error_code").Str, "INVALID_INPUT")
	content, err := os.ReadFile(log)
	must(t, err)
	contains(t, string(content), kept...)
	if text := strings.ToLower(string(content)); strings.Contains(text, "hunter2") || strings.Contains(text, "ahvudgvy") {
		t.Errorf("a credential is in the log:\n%s", content)
	}
}

func TestServersShareOneMemoryThroughARemote(t *testing.T) {
	sh := e2e.NewShell(t)
	sh.Run("git", "init", "--quiet", "--bare", "remote")
	start := func(clone, interval string) (daemon, *e2e.Client) {
		sh.Run("git", "clone", "--quiet", "remote", clone)
		sh.Run("git-gcc", "commit", "--directory", clone, "-m", "Start of "+clone)
		sh.Run("git-gcc", "sync", "--directory", clone, "--ack-sensitive-context-risk")
		server := serveHTTP(sh, "--directory", clone, "--sync-interval", interval)
		return server, dial(t, server.url, withSessions)
	}
	_, reader := start("one", "1s")
	server, writer := start("two", "1h")
	succeeds(t, call(t, writer, "gcc_commit", "message", "Made just before stopping"))
	same(t, call(t, writer, "gcc_sync").Get("error_code").Str, "PERMISSION_DENIED")
	contains(t, server.stop(), `"client":"sync timer"`)
	for start := time.Now(); !strings.Contains(call(t, reader, "gcc_log").Raw, "just before stopping"); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("the checkpoint did not reach the other server")
		}
	}

	sh.Run("git", "clone", "--quiet", "remote", "unapproved")
	contains(t, serveHTTP(sh, "--directory", "unapproved", "--sync-interval", "1h").stop(), "--ack-sensitive-context-risk")
}
