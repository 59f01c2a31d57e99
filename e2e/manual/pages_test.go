// Package manual_test checks the README and the guides, and runs their examples.
package manual_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gcc-toolkit/e2e"
)

var top = os.DirFS(e2e.Top)

func glob(pattern string) []string {
	names, _ := fs.Glob(top, pattern) // the patterns are valid
	return names
}

func read(t *testing.T, page string) string {
	t.Helper()
	content, err := fs.ReadFile(top, page)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestREADMEListsEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range append(glob("docs/*.md"), glob("docs/reference/*.md")...) {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) map[string]bool {
	names := map[string]bool{}
	for _, h := range heading.FindAllStringSubmatch(page, -1) {
		names[strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")] = true
	}
	return names
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range append(append(glob("*.md"), glob("docs/*.md")...), glob("docs/reference/*.md")...) {
		for _, l := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if l[1] != "" {
				target = path.Join(path.Dir(page), l[1])
			}
			if _, err := fs.Stat(top, target); err != nil || l[2] != "" && !anchors(read(t, target))[l[2]] {
				t.Errorf("%s: %s leads nowhere", page, l[0][1:])
			}
		}
	}
}

func TestTheExampleOperationCompiles(t *testing.T) {
	_, code, _ := strings.Cut(read(t, "docs/architecture.md"), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	const head = `package memory; import ("context"; "gcc-toolkit/core/op"; "gcc-toolkit/core/workspace");`
	dir := t.TempDir()
	source, overlay := filepath.Join(dir, "count.go"), filepath.Join(dir, "overlay.json")
	replace, _ := json.Marshal(struct{ Replace map[string]string }{map[string]string{"ext/memory/count.go": source}})
	for name, content := range map[string]string{source: head + code, overlay: string(replace)} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.Command("go", "build", "-overlay", overlay, "./ext/memory")
	build.Dir = e2e.Top
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
