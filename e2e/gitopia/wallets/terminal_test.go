//go:build unix

package wallets_test

import (
	"strings"
	"syscall"
	"testing"

	"gcc-toolkit/e2e"
)

// An agent's shell has standard input, but no terminal.
func TestNoTerminalNoSecret(t *testing.T) {
	sh := e2e.NewShell(t)
	sh.Env = append(sh.Env, offline(t)...)
	run := func(input string, args ...string) (string, error) {
		cmd := sh.Command("git-gitopia", args...)
		cmd.Stdin, cmd.SysProcAttr = strings.NewReader(input), &syscall.SysProcAttr{Setsid: true}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	refused := func(args ...string) {
		t.Helper()
		if out, err := run("long enough\n", args...); err == nil || !strings.Contains(out, "there is no terminal") || strings.Contains(out, "abandon") {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
	if out, err := run(words, "wallet", "create", "--recover"); err != nil {
		t.Fatal(out)
	}
	refused("wallet", "backup")
	if out, err := run("long enough\n", "wallet", "protect"); err != nil {
		t.Fatal(out)
	}
	refused("wallet", "backup", "stolen")
	refused("wallet", "unprotect")
	refused("wallet", "protect")
}
