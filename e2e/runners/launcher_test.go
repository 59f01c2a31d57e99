//go:build interop

package runners_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

// An SMCP server starts cli.py with its own Python, and gives every argument
// as a flag and one word.
func TestLauncher(t *testing.T) {
	sh := e2e.NewRepo(t)
	commitFile(sh, "a b.txt", "a\n")
	sh.Run("git-gcc", "smcp", "install", "plugins")
	launch := func(args ...string) gjson.Result {
		return gjson.Parse(sh.Run("python3", append([]string{"plugins/git/cli.py"}, args...)...))
	}
	if r := launch("--describe"); r.Get("commands.0.name").Str != "run" {
		t.Errorf("--describe gave %s", r.Raw)
	}
	r := launch("run", "--command", "log", "--args", `main --format=%s -- "a b.txt"`, "--cwd", ".", "--dry-run", "false")
	if r.Get("result").Str != "Add a b.txt\n" {
		t.Errorf("run gave %s", r.Raw)
	}
}
