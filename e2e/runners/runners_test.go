// Package runners_test drives the git runner. The gh runner needs a GitHub to
// talk to, so its tests are in e2e/github.
package runners_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gcc") }

func TestScripts(t *testing.T) {
	e2e.Scripts(t, testscript.Params{Cmds: map[string]func(*testscript.TestScript, bool, []string){"refused": refused}})
}

// refused checks that the guard, and not git, stops a command.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	_ = ts.Exec("git-gcc", append([]string{"run", "--json", "--confirm", "--"}, args...)...)
	if r := gjson.Parse(ts.ReadFile("stdout")); r.Get("error_code").Str != "COMMAND_REFUSED" || r.Get("suggestion").Str == "" {
		ts.Fatalf("not refused with advice")
	}
}

func commitFile(sh *e2e.Shell, name, content string) {
	sh.T.Helper()
	if err := os.WriteFile(filepath.Join(sh.Dir, name), []byte(content), 0o644); err != nil {
		sh.T.Fatal(err)
	}
	sh.Run("git", "add", name)
	sh.Run("git", "commit", "-qm", "Add "+name)
}

func call(t *testing.T, client *e2e.Client, tool string, args ...string) gjson.Result {
	t.Helper()
	list, _ := json.Marshal(args)
	out, _ := client.Call(tool, `{"args":`+string(list)+`}`)
	return gjson.Parse(out)
}

func TestBytesSurvive(t *testing.T) {
	sh := e2e.NewRepo(t)
	const binary = "\x89PNG\x00\xff\x01"
	commitFile(sh, "latin.txt", "caf\xe9 C:\\x\n")
	commitFile(sh, "image.png", binary)
	commitFile(sh, "naïve.txt", "one\r\ntwo\r\n")
	sh.Run("git", "config", "color.ui", "always")
	sh.Run("git", "config", "color.diff", "always")
	client := sh.Serve("git-gcc", "mcp")
	for file, want := range map[string][2]string{
		"latin.txt": {`caf\xe9 C:\\x` + "\n", "escaped"},
		"image.png": {base64.StdEncoding.EncodeToString([]byte(binary)), "base64"},
		"naïve.txt": {"one\r\ntwo\r\n", ""},
	} {
		r := call(t, client, "git_read", "show", "HEAD:"+file)
		if got := [2]string{r.Get("stdout").Str, r.Get("stdout_encoding").Str}; got != want {
			t.Errorf("%s came back as %q, want %q", file, got, want)
		}
	}
	if patch := call(t, client, "git_read", "show").Get("stdout").Str; strings.Contains(patch, "\x1b") || !strings.Contains(patch, "+++ b/naïve.txt") {
		t.Errorf("the patch is not plain: %q", patch)
	}
}

func TestLongOutputIsPagedWithoutRunningAgain(t *testing.T) {
	sh := e2e.NewRepo(t)
	var content strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&content, "line %d of the ünabridged text\n", i)
	}
	commitFile(sh, "long.txt", content.String())
	client := sh.Serve("git-gcc", "mcp")
	r := call(t, client, "git_read", "show", "HEAD:long.txt")
	if err := os.RemoveAll(filepath.Join(sh.Dir, ".git")); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for {
		if got.WriteString(r.Get("stdout").Str); len(r.Raw) > 20_000 {
			t.Fatalf("a page of %d bytes", len(r.Raw))
		}
		if !r.Get("next_page").Exists() {
			break
		}
		out, err := client.Call("git_read", `{"page":`+r.Get("next_page").Raw+`}`)
		if err != nil {
			t.Fatal(out, err)
		}
		r = gjson.Parse(out)
	}
	if got.String() != content.String() {
		t.Errorf("the pages hold %d bytes, and differ from the %d shown", got.Len(), content.Len())
	}
}

func TestTransfersAreRetriedOnlyWhenSafe(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.WriteHeader(map[string]int{"down": 503, "private": 401, "busy": 429}[strings.Split(r.URL.Path, "/")[1]])
	}))
	defer server.Close()
	sh := e2e.NewRepo(t)
	commitFile(sh, "a.txt", "a\n")
	client := sh.Serve("git-gcc", "mcp")
	for _, c := range []struct {
		command, path, code string
		requests            int32
	}{
		{"fetch", "/down", "SERVICE_UNAVAILABLE", 3},
		{"push", "/down", "SERVICE_UNAVAILABLE", 1},
		{"fetch", "/private", "AUTHENTICATION_FAILED", 1},
		{"fetch", "/busy", "RATE_LIMITED", 1},
	} {
		requests.Store(0)
		r := call(t, client, "git_run", c.command, server.URL+c.path, "main")
		if r.Get("error_code").Str != c.code || requests.Load() != c.requests {
			t.Errorf("%s %s made %d requests and gave %s", c.command, c.path, requests.Load(), r.Raw)
		}
	}
}

func TestToolListBudget(t *testing.T) {
	list, err := e2e.NewShell(t).Serve("git-gcc", "mcp", "--toolsets", "git").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(list.Tools)
	if len(list.Tools) != 2 || len(encoded) > 1500 {
		t.Errorf("%d tools in %d bytes, want 2 in at most 1,500", len(list.Tools), len(encoded))
	}
}
