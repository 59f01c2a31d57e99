//go:build interop

package serving

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// node returns a path in the folder of npm packages.
func node(t *testing.T, path string) string {
	if _, err := os.Stat("../node/node_modules"); err != nil {
		t.Fatal("the npm packages are missing: run npm ci in e2e/node")
	}
	abs, err := filepath.Abs(filepath.Join("../node", path))
	must(t, err)
	return abs
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func TestLogsOfGccMCPVerifyAsTheyDidThere(t *testing.T) {
	sh := e2e.NewShell(t)
	sh.Dir = e2e.Shared(t, "fixtures", "gcc-mcp", "audit")
	cases := gjson.Parse(read(t, filepath.Join(sh.Dir, "expected.json"))).Array()
	same(t, len(cases), 5)
	for _, c := range cases {
		cmd := sh.Command("git-gcc")
		for _, arg := range c.Get("args").Array() {
			cmd.Args = append(cmd.Args, arg.Str)
		}
		out, _ := cmd.Output() // the exit code is compared
		same(t, int64(cmd.ProcessState.ExitCode()), c.Get("exit").Int())
		for _, path := range []string{"status", "error_code", "entries_checked", "log_file", `details|@pretty:{"sortKeys":true}|@ugly`} {
			same(t, gjson.GetBytes(out, path).Raw, c.Get("output").Get(path).Raw)
		}
	}
}

func TestLogOfGccMCPIsContinued(t *testing.T) {
	sh, fixtures, log := e2e.NewRepo(t), e2e.Shared(t, "fixtures", "gcc-mcp", "audit"), filepath.Join(t.TempDir(), "audit.jsonl")
	must(t, os.WriteFile(log, []byte(read(t, filepath.Join(fixtures, "audit.jsonl"))), 0o644))
	keyring := filepath.Join(fixtures, "keyring.json")
	key := gjson.Get(read(t, keyring), "test-2026-b").Str
	call(t, sh.Serve("git-gcc", "mcp", "--audit-log-file", log, "--audit-signing-key", key, "--audit-signing-key-id", "test-2026-b"), "gcc_status")
	contains(t, sh.Run("git-gcc", "audit-verify", "--log-file", log, "--signing-keyring-file", keyring), "11 entries")
}

func TestTypeScriptClientOverStdio(t *testing.T) {
	seen := gjson.Parse(e2e.NewRepo(t).Run("node", node(t, "client.js"), "git", "gcc", "mcp"))
	contains(t, seen.Get("tools").Raw, `"gcc_commit"`, `"gcc_context"`)
	same(t, seen.Get("log.structuredContent.entries.0.id").Str, succeeds(t, seen.Get("commit.structuredContent")).Get("commit_id").Str)
	same(t, seen.Get("log.structuredContent.entries.0.message").Str, "From TypeScript: größe 🪁")
	same(t, seen.Get("failed.isError").Bool(), true)
}

func TestConformance(t *testing.T) {
	sh := e2e.NewRepo(t)
	sh.Run("git-gcc", "commit", "-m", "Something to read")
	url := serveHTTP(sh).url
	for _, suite := range []struct {
		pkg              string
		flags, scenarios []string
	}{
		{"@modelcontextprotocol/conformance", nil, []string{"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection", "server-sse-multiple-streams"}},
		{"conformance-next", []string{"--spec-version", stateless}, []string{"tools-list", "caching", "http-header-validation", "dns-rebinding-protection", "server-sse-multiple-streams", "sep-2164-resource-not-found"}},
	} {
		for _, scenario := range suite.scenarios {
			t.Run(filepath.Base(suite.pkg)+"/"+scenario, func(t *testing.T) {
				args := append([]string{node(t, "node_modules/"+suite.pkg+"/dist/index.js"), "server", "--url", url, "--scenario", scenario}, suite.flags...)
				out, err := sh.Command("node", args...).CombinedOutput()
				if err != nil || !strings.Contains(string(out), " 0 failed") {
					t.Errorf("%v (the checker needs Node 22 or later)\n%s", err, out)
				}
			})
		}
	}
}

func TestBehindNginx(t *testing.T) {
	// The standard library's test server lends its certificate for *.example.com.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)

	sh, dir, port := e2e.NewRepo(t), t.TempDir(), freePort(t)
	const public = "https://mcp.example.com/mcp"
	server := serveHTTP(sh, "--auth-mode", "token", "--auth-token", token, "--auth-resource-server-url", public)
	site := strings.NewReplacer("127.0.0.1:8000", strings.TrimSuffix(strings.TrimPrefix(server.url, "http://"), "/mcp"),
		"listen 443", "listen 127.0.0.1:"+port, "/etc/ssl/gcc", dir).Replace(read(t, "../../scripts/container/nginx.conf"))
	site += "client_body_temp_path a; proxy_temp_path b; fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;"
	for name, content := range map[string][]byte{
		"fullchain.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"privkey.pem":   pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"nginx.conf":    []byte("daemon off; master_process off; pid pid; events {} http { access_log off;\n" + site + "}"),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	launch(t, sh.Command("nginx", "-p", dir, "-e", "stderr", "-c", "nginx.conf"), port)

	proxy := lender.Client().Transport.(*http.Transport).Clone()
	proxy.DialContext = func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", "127.0.0.1:"+port) }
	for _, revision := range []string{withSessions, stateless} {
		client, err := tryDial(t, public, revision, credentials{token, proxy})
		must(t, err)
		succeeds(t, call(t, client, "gcc_commit", "message", "Through the proxy", "notes", strings.Repeat("word ", 4000)))
	}
	for url, status := range map[string]int{
		public: http.StatusUnauthorized,
		"https://mcp.example.com/.well-known/oauth-protected-resource/mcp": http.StatusOK,
		"https://other.example.com/mcp":                                    http.StatusForbidden,
	} {
		resp, err := (&http.Client{Transport: proxy}).Get(url)
		must(t, err)
		resp.Body.Close()
		same(t, resp.StatusCode, status)
	}
}
