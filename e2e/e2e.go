// Package e2e tests the programs as users meet them: the real binaries, real
// git and a real MCP client, in a home folder of their own. Each area has a
// folder of tests and scripts beneath this one.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Top is the repository, as seen from the folder of a package's tests, at any depth.
var Top = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// bin is the folder that holds the binaries under test.
var bin string

// nowhere is a server that knows nothing. It stands in for Gitopia's public
// hosts, so that no test reaches them by forgetting a setting.
var nowhere = sync.OnceValue(func() *httptest.Server { return httptest.NewServer(http.NotFoundHandler()) })

// Main builds the named commands, such as "git-gcc", and runs the tests.
func Main(m *testing.M, commands ...string) {
	code, err := buildAndRun(m, commands)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M, commands []string) (code int, err error) {
	if bin, err = os.MkdirTemp("", "gcc-bin"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin)
	for _, command := range commands {
		build.Args = append(build.Args, "gcc-toolkit/cmd/"+command)
	}
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, out)
	}
	return m.Run(), nil
}

// dependOnSources lists the programs' folders while the tests run, which is how
// "go test" learns that a change to them outdates its cached results.
var dependOnSources = sync.OnceFunc(func() {
	for _, dir := range []string{"chain", "cmd", "core", "ext", "e2e/gitopia/testnet"} {
		_ = filepath.WalkDir(filepath.Join(Top, dir), func(_ string, _ fs.DirEntry, err error) error { return err })
	}
})

// Binary returns the path of a command that [Main] built.
func Binary(name string) string { return filepath.Join(bin, name) }

// Environ returns an environment that knows nothing of the real user.
func Environ(home string) []string {
	dependOnSources()
	return []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "USERPROFILE=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "no-bus"), // or the real keyring would be found
		"GH_TELEMETRY=false", "GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
		"GITOPIA_GRPC_ENDPOINTS=" + nowhere().Listener.Addr().String(), "GITOPIA_FAUCET_URL=" + nowhere().URL,
		"GIT_AUTHOR_NAME=Maintainer", "GIT_AUTHOR_EMAIL=maintainer@example.com",
		"GIT_COMMITTER_NAME=Maintainer", "GIT_COMMITTER_EMAIL=maintainer@example.com",
	}
}

// writeGitConfig gives a home folder the settings that tests count on.
func writeGitConfig(home string) error {
	const config = "[init]\n\tdefaultBranch = main\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n[protocol \"file\"]\n\tallow = always\n"
	return errors.Join(os.MkdirAll(home, 0o755), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o644))
}

// Shared returns a path among the recorded fixtures, for interop tests.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{os.Getenv("GCC_SHARED_DIR")}, elem...)...)
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(path) {
		t.Fatalf("GCC_SHARED_DIR must be the absolute path of the fixtures folder: no %s", path)
	}
	return path
}

// Shell runs programs in a folder, for tests that a script cannot express.
type Shell struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewShell returns a shell in an empty folder.
func NewShell(t testing.TB) *Shell {
	t.Helper()
	home := t.TempDir()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err = errors.Join(err, writeGitConfig(home)); err != nil {
		t.Fatal(err)
	}
	return &Shell{t, dir, Environ(home)}
}

// NewRepo returns a shell in a new repository.
func NewRepo(t testing.TB) *Shell {
	t.Helper()
	sh := NewShell(t)
	sh.Run("git", "init", "--quiet")
	return sh
}

// Command prepares a program: one that [Main] built, or else one on PATH.
func (sh *Shell) Command(name string, args ...string) *exec.Cmd {
	if built, err := exec.LookPath(Binary(name)); err == nil {
		name = built
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = sh.Dir, sh.Env
	return cmd
}

// Run returns the output of a program that must succeed.
func (sh *Shell) Run(name string, args ...string) string {
	sh.T.Helper()
	var stderr bytes.Buffer
	cmd := sh.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		sh.T.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// JSON runs a command with --json, and decodes its result into out.
func (sh *Shell) JSON(out any, name string, args ...string) {
	sh.T.Helper()
	if err := json.Unmarshal([]byte(sh.Run(name, append(args, "--json")...)), out); err != nil {
		sh.T.Fatal(err)
	}
}
