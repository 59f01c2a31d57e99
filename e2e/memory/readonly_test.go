//go:build unix

package memory_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gcc-toolkit/e2e"
)

func TestReadOnlyGitFolder(t *testing.T) {
	sh := e2e.NewRepo(t)
	sh.Run("git-gcc", "commit", "-m", "kept")
	var user *syscall.Credential
	if os.Geteuid() == 0 { // whom no mode would stop
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
		sh.Run("chmod", "a+rx", filepath.Dir(sh.Dir), filepath.Dir(e2e.Binary("git-gcc")))
		sh.Run("chown", "-R", "65534", ".")
	}
	sh.Run("chmod", "-R", "a-w", ".git")
	defer sh.Run("chmod", "-R", "u+w", ".git")
	run := func(args ...string) string {
		cmd := sh.Command("git-gcc", args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	if out := run("commit", "-m", "refused", "--json"); !strings.Contains(out, "PERMISSION_DENIED") || !strings.Contains(out, "GCC_DIR") {
		t.Errorf("commit: %s", out)
	}
	if out := run("log", "--oneline"); !strings.HasSuffix(out, "feature kept\n") || strings.Count(out, "\n") != 1 {
		t.Errorf("log: %s", out)
	}
}
