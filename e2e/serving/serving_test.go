// Package serving tests the guards, the audit log and the HTTP server through
// the real binaries.
package serving

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

const (
	token = "test-token"
	// The last revision with sessions, and the first without.
	withSessions, stateless = "2025-11-25", "2026-07-28"
)

// binaries returns the name of every program in the project.
func binaries() (names []string) {
	dirs, _ := filepath.Glob("../../cmd/*") // the pattern is valid
	for _, dir := range dirs {
		names = append(names, filepath.Base(dir))
	}
	return names
}

func TestMain(m *testing.M) { e2e.Main(m, binaries()...) }

func TestScripts(t *testing.T) { e2e.Scripts(t, testscript.Params{}) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// daemon is a program that listens on loopback.
type daemon struct {
	url string
	// stop interrupts it, and returns what it wrote on stderr.
	stop func() string
}

// launch starts cmd and waits until it listens.
func launch(t testing.TB, cmd *exec.Cmd, port string) daemon {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	must(t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	d := daemon{"http://127.0.0.1:" + port + "/mcp", sync.OnceValue(func() string {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill() // Windows has no interrupt to send
			<-exited
		} else if err := <-exited; err != nil {
			t.Errorf("%s ended with %v", cmd.Path, err)
		}
		return stderr.String()
	})}
	t.Cleanup(func() { d.stop() })
	for start := time.Now(); len(exited) == 0 && time.Since(start) < 20*time.Second; time.Sleep(2 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			conn.Close()
			return d
		}
	}
	t.Fatalf("%s does not listen:\n%s", cmd.Path, d.stop())
	return d
}

// serveHTTP starts git-gcc's server in the shell's folder.
func serveHTTP(sh *e2e.Shell, flags ...string) daemon {
	sh.T.Helper()
	return serveProgram(sh, "git-gcc", flags...)
}

func serveProgram(sh *e2e.Shell, binary string, flags ...string) daemon {
	sh.T.Helper()
	port := freePort(sh.T)
	return launch(sh.T, sh.Command(binary, append([]string{"mcp", "--transport", "streamable-http", "--port", port}, flags...)...), port)
}

// credentials adds a bearer token to each request.
type credentials struct {
	token string
	next  http.RoundTripper // nil for the default
}

func (c credentials) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+c.token)
	return cmp.Or(c.next, http.DefaultTransport).RoundTrip(r)
}

func tryDial(t testing.TB, url, revision string, as credentials) (*e2e.Client, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: as}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "0"}, nil).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err == nil {
		t.Cleanup(func() { session.Close() })
	}
	return &e2e.Client{ClientSession: session}, err
}

func dial(t testing.TB, url, revision string) *e2e.Client {
	t.Helper()
	client, err := tryDial(t, url, revision, credentials{token: token})
	must(t, err)
	same(t, client.InitializeResult().ProtocolVersion, revision)
	return client
}

// call returns a tool's result, even if that is an error. Its arguments are
// names and values in turn.
func call(t testing.TB, client *e2e.Client, tool string, args ...any) gjson.Result {
	t.Helper()
	named := map[string]any{}
	for i := 0; i < len(args); i += 2 {
		named[args[i].(string)] = args[i+1]
	}
	encoded, err := json.Marshal(named)
	must(t, err)
	out, err := client.Call(tool, string(encoded))
	if !errors.Is(err, e2e.ErrTool) {
		must(t, err)
	}
	return gjson.Parse(out)
}

func succeeds(t testing.TB, result gjson.Result) gjson.Result {
	t.Helper()
	if result.Get("status").Str != "success" {
		t.Fatal(result)
	}
	return result
}

func contains(t testing.TB, s string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(s, part) {
			t.Errorf("no %q in:\n%s", part, s)
		}
	}
}
