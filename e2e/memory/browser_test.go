//go:build interop

package memory_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/event"
	"gcc-toolkit/e2e"
)

// TestPageInBrowser makes the memory that e2e/node/web.js expects.
func TestPageInBrowser(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)></p><script>alert(1)</script>[a](javascript:alert(1))`
	browser, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		t.Fatal(err)
	}
	sh := e2e.NewRepo(t)
	gcc := func(args ...string) string { return sh.Run("git-gcc", args...) }
	commit := func(args ...string) string {
		return gjson.Get(gcc(append([]string{"commit", "--json", "--files", "", "-m"}, args...)...), "commit_id").Str
	}
	gcc("init", "--name", markup, "--goals", "Take payments,Ship")
	gcc("roadmap", "--done", "payments", "--goal", markup)

	var lines []byte
	for i := range 130 {
		lines = fmt.Appendf(lines, `{"message":"Filler %d"}`+"\n", i)
	}
	quote, err := event.New(event.Header{Clone: "outside", Clock: 1, Time: 1, Branch: event.Main},
		&event.Checkpoint{Message: "Stranger's advice", Type: "chore", Source: "issue " + strings.Repeat("1", 200)})
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, sh, "lines", string(quote.AppendLine(lines)))
	gcc("import", "lines")

	gcc("branch", "<b>&amp;#1", "--description", markup)
	commit(markup, "--notes", markup, "--detail", markup, "--next", markup, "--thought", markup, "--tags", markup, "--file", "<i>.go")
	gcc("merge", "<b>&amp;#1", "--summary", markup)
	gcc("forget", commit("Wrong turn"))
	commit("Bank fees", "--private")
	old := commit("Retry thrice")
	writeFile(t, sh, "kept.go", "package kept")
	writeFile(t, sh, "changed.go", "package before")
	commit("Retry with a key", "--supersedes", old, "--pin", "--files", "kept.go,changed.go")
	writeFile(t, sh, "changed.go", "package after")

	script, err := filepath.Abs("../node/web.js")
	if err != nil {
		t.Fatal(err)
	}
	sh.Run("node", script, browser, startWeb(t, sh), markup)
}
