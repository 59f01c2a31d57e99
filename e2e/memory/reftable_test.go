//go:build interop

package memory_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
)

func TestReftable(t *testing.T) {
	git := os.Getenv("GCC_TEST_GIT")
	if git == "" {
		t.Fatal("GCC_TEST_GIT must be the path of git 2.45 or later")
	}
	sh := e2e.NewShell(t)
	sh.Env = append(sh.Env, "PATH="+filepath.Dir(git)+string(os.PathListSeparator)+os.Getenv("PATH"))
	sh.Run(git, "init", "--quiet", "--ref-format=reftable", "--initial-branch=topic")
	sh.Run("git-gcc", "commit", "-m", "before the first commit")
	sh.Run(git, "commit", "--quiet", "--allow-empty", "-m", "start")
	id := gjson.Get(sh.Run("git-gcc", "commit", "-m", "after it", "--json"), "commit_id").String()
	code := gjson.Get(sh.Run("git-gcc", "show", id, "--json"), "entry.code")
	if code.Get("head").String()+"\n" != sh.Run(git, "rev-parse", "HEAD") || code.Get("branch").String() != "topic" {
		t.Errorf("the checkpoint knows %s", code)
	}
}
