package memory_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// startWeb returns the address of a page that is served until the test ends.
func startWeb(t *testing.T, sh *e2e.Shell) string {
	t.Helper()
	cmd := sh.Command("git-gcc", "web")
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil || !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the address is %q: %v", address, err)
	}
	return strings.TrimSpace(address)
}

type reply struct {
	status int
	header http.Header
	body   string
}

func request(t *testing.T, method, address, host string) reply {
	t.Helper()
	req, err := http.NewRequest(method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	req.Host = host
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{resp.StatusCode, resp.Header, string(body)}
}

func askPage(t *testing.T, address, name, args string) gjson.Result {
	t.Helper()
	return gjson.Parse(request(t, http.MethodGet, address+"api/"+name+"?args="+url.QueryEscape(args), "").body)
}

func writeFile(t *testing.T, sh *e2e.Shell, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(sh.Dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestPageAnswersOnlyItsAddress(t *testing.T) {
	t.Parallel()
	sh := e2e.NewRepo(t)
	if out, err := sh.Command("git-gcc", "web").CombinedOutput(); err == nil || !strings.Contains(string(out), "no memory") {
		t.Errorf("without a memory: %v: %s", err, out)
	}
	sh.Run("git-gcc", "commit", "-m", "Marzipan")
	address := startWeb(t, sh)
	root, key := filepath.Split(strings.TrimSuffix(address, "/"))
	if len(key) < 26 || strings.Contains(startWeb(t, sh), key) {
		t.Errorf("the key %q can be guessed", key)
	}
	for _, c := range []struct {
		method, address, host string
		want                  int
	}{
		{"GET", address, "", 200},
		{"GET", root + key, "", 200},
		{"GET", address + "api/status", "localhost:7420", 200},
		{"GET", address + "api/status", "localhost.example.com", 421},
		{"GET", root, "", 404},
		{"GET", root + "api/status", "", 404},
		{"GET", root + key[1:] + "/api/status", "", 404},
		{"GET", address + "api/commit", "", 404},
		{"POST", address + "api/status", "", 405},
	} {
		got := request(t, c.method, c.address, c.host)
		if got.status != c.want || c.want != 200 && (strings.Contains(got.body, "Marzipan") || strings.Contains(got.body, key)) {
			t.Errorf("%+v: %d %s", c, got.status, got.body)
		}
		if got.header.Get("Referrer-Policy") != "no-referrer" || !strings.HasPrefix(got.header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%+v: the headers are %v", c, got.header)
		}
	}
}

func TestPageOnlyReadsItsOwnMemory(t *testing.T) {
	t.Parallel()
	sh, other := e2e.NewRepo(t), e2e.NewRepo(t)
	sh.Run("git-gcc", "commit", "-m", "Read /home/maintainer/notes.txt")
	sh.Run("git-gcc", "config", "redaction_mode", "true")
	other.Run("git-gcc", "commit", "-m", "Marzipan")
	address, before := startWeb(t, sh), sh.Run("git-gcc", "export")
	writeFile(t, sh, ".GCC/main.md", "# Edited by hand\n")

	if got := askPage(t, address, "roadmap", `{"add_goals":["Write"]}`); got.Get("error_code").Str != "PERMISSION_DENIED" {
		t.Errorf("a write gave %s", got)
	}
	if got := askPage(t, address, "search", fmt.Sprintf(`{"query":"marzipan","directory":%q}`, other.Dir)); got.Get("results").Raw != "[]" {
		t.Errorf("another folder gave %s", got)
	}
	if got := askPage(t, address, "timeline", ""); got.Get("rows.#").Int() != 1 || strings.Contains(got.Raw, "/home/maintainer") {
		t.Errorf("the timeline is not redacted: %s", got)
	}
	if after := sh.Run("git-gcc", "export", "--trust-level", "readonly"); after != before {
		t.Errorf("the memory changed to %s", after)
	}
}

func TestTimelinePagesJoinUp(t *testing.T) {
	t.Parallel()
	const branches, entries = 20, 130
	sh := e2e.NewRepo(t)
	for i := range branches {
		sh.Run("git-gcc", "branch", fmt.Sprint("b", i), "--description", "One of many")
	}
	var lines strings.Builder
	for i := range entries {
		fmt.Fprintf(&lines, `{"message":"%d","branch":"b%d"}`+"\n", i, i%branches)
	}
	writeFile(t, sh, "lines", lines.String())
	sh.Run("git-gcc", "import", "lines")
	sh.Run("git-gcc", "commit", "-m", "Hidden", "--branch", "b0")
	sh.Run("git-gcc", "delete", "b0", "--force")

	address, args, next := startWeb(t, sh), "", entries-1
	for more := true; more; {
		page := askPage(t, address, "timeline", args)
		for _, row := range page.Get("rows").Array() {
			if next%branches == 0 {
				next--
			}
			lanes := row.Get("graph.lanes")
			if row.Get("message").Str != fmt.Sprint(next) || len(lanes.Array()) > 7 || !strings.Contains(lanes.Raw, row.Get("branch").Raw) {
				t.Fatalf("entry %d is %s", next, row)
			}
			args, next = fmt.Sprintf(`{"before":%s,"lanes":%s}`, row.Get("id").Raw, row.Get("graph.below").Raw), next-1
		}
		more = page.Get("more").Bool()
	}
	if next != 0 {
		t.Errorf("the pages end at entry %d", next)
	}
}
