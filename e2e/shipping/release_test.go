//go:build interop && linux

// Package shipping_test packages the source for this platform, and installs and
// uses the result as a stranger would.
package shipping_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"gcc-toolkit/e2e"
)

const version = "1.2.3"

// The release that TestMain builds: a repository with one tag, its files, and its
// archive unpacked.
var source, dist, unpacked string

// goEnv lets a shell with a home of its own use the caches, and no network.
var goEnv []string

// The repository holds the working tree, so that a change is tested before it is committed.
const release = `
mkdir "$UNPACKED"
git init --quiet "$SOURCE"
git --git-dir "$SOURCE/.git" --work-tree . add --all
cd "$SOURCE"
git checkout --quiet . && git commit --quiet --message Release && git tag "$TAG"
scripts/package "$PLATFORM"
tar -xzf "$DIST"/*.tar.gz --strip-components 1 -C "$UNPACKED"`

func TestMain(m *testing.M) {
	code, err := releaseAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func releaseAndRun(m *testing.M) (int, error) {
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOFLAGS").Output()
	if err != nil {
		return 0, err
	}
	values := strings.Split(string(out), "\n")
	goEnv = []string{
		"GOCACHE=" + values[0], "GOMODCACHE=" + values[1], "GOFLAGS=" + values[2] + " -trimpath",
		"GOPROXY=file://" + values[1] + "/cache/download", "GOSUMDB=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
	}
	home, err := os.MkdirTemp("", "gcc-release")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(home)
	source, dist, unpacked = home+"/source", home+"/dist", home+"/unpacked"
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", release)
	cmd.Dir = e2e.Top
	cmd.Env = append(append(e2e.Environ(home), goEnv...),
		"SOURCE="+source, "DIST="+dist, "UNPACKED="+unpacked, "TAG=v"+version, "PLATFORM=linux/"+runtime.GOARCH)
	if out, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w (to fetch nfpm, run scripts/packaging/nfpm once)\n%s", err, out)
	}
	return m.Run(), nil
}

// stranger is a user who has none of the programs yet.
type stranger struct {
	*e2e.Shell
	home string
}

func newStranger(t *testing.T) stranger {
	t.Parallel()
	s := stranger{Shell: e2e.NewShell(t)}
	s.home = strings.TrimSpace(s.sh("echo $HOME"))
	// Whatever the machine itself has installed stays out of sight.
	tools := t.TempDir()
	for _, name := range []string{"go", "gh"} {
		s.sh(`ln -s "$(command -v $1)" "$2"`, name, tools)
	}
	s.Env = append(append(s.Env, goEnv...), "PATH="+tools+":/usr/bin:/bin:/usr/sbin:/sbin", "DIST="+dist, "LANG=C.UTF-8")
	return s
}

func (s stranger) sh(script string, args ...string) string {
	s.T.Helper()
	return s.Run("bash", append([]string{"-e", "-o", "pipefail", "-c", script, "bash"}, args...)...)
}

func (s stranger) addToPath(dir string) {
	s.Env = append(s.Env, "PATH="+dir+":"+strings.TrimSpace(s.sh("echo $PATH")))
}

// follow installs in one of the ways that a page gives.
func (s stranger) follow(page, way string, oldNew ...string) {
	s.T.Helper()
	for _, example := range e2e.Examples(s.T, page, way) {
		s.Follow(example, oldNew...)
	}
	s.addToPath(s.home + "/.local/bin")
}

// install runs the archive's script, and returns what it says.
func (s stranger) install() string {
	s.T.Helper()
	said := s.Run(unpacked + "/scripts/install")
	s.addToPath(s.home + "/.local/bin")
	return said
}

func contains(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%.2000s", text, got)
		}
	}
}

func same(t testing.TB, got, want string) {
	t.Helper()
	if got = strings.TrimSpace(got); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
