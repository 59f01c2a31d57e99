package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Example is a block of a page that is marked to be run: its fence says "sh" or
// "console", then "runnable", or "runnable=PLACE" if it needs a place that only
// one area's tests can set up.
//
// A sh block is a script. In a console block, a command follows "$ ", and the
// other lines are in its output, with "…" for any text; if one starts with
// "error:", the command must fail.
type Example struct {
	page, text string
	console    bool
}

var fence = regexp.MustCompile("(?ms)^```(sh|console) runnable(?:=(\\S+))?\n(.*?)^```$")

// Examples returns those of a page, such as "docs/github.md", that are marked for a place.
func Examples(t testing.TB, page, place string) (examples []Example) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(Top, page))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range fence.FindAllStringSubmatch(string(content), -1) {
		if block[2] == place {
			examples = append(examples, Example{page, block[3], block[1] == "console"})
		}
	}
	return examples
}

// Follow types an example. The pairs replace what the page has to make up, such
// as an id or a URL, with the real thing.
func (sh *Shell) Follow(e Example, oldNew ...string) {
	sh.T.Helper()
	text := strings.NewReplacer(oldNew...).Replace(e.text)
	if !e.console {
		sh.typeIn(e.page, text, "")
		return
	}
	for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(strings.ReplaceAll(exchange, "\\\n", ""), "\n")
		sh.typeIn(e.page, command, shown)
	}
}

func (sh *Shell) typeIn(page, script, shown string) {
	sh.T.Helper()
	out, err := sh.Command("bash", "-e", "-o", "pipefail", "-c", script).CombinedOutput()
	if fails := strings.Contains("\n"+shown, "\nerror:"); fails != (err != nil) {
		sh.T.Fatalf("%s: %s\ngave %v:\n%s", page, script, err, out)
	}
	for line := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*")
		if !regexp.MustCompile(`(?m)^\s*` + pattern + `\s*$`).Match(out) {
			sh.T.Errorf("%s: %s\ndid not print %q:\n%s", page, script, line, out)
		}
	}
}
