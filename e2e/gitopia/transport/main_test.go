// Package transport_test tests cloning, fetching, pushing and merging.
package transport_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia", "git-gcc") }

// linked returns a PATH that has git-remote-gitopia too, in a folder under dir.
func linked(dir, path string) (string, error) {
	folder := filepath.Join(dir, ".helper")
	if err := os.Mkdir(folder, 0o755); err != nil {
		return "", err
	}
	return folder + string(os.PathListSeparator) + path, os.Symlink(e2e.Binary("git-gitopia"), filepath.Join(folder, "git-remote-gitopia"))
}

// scripts runs those in a folder, with the link installed. $UNLINKED is a PATH without it.
func scripts(t *testing.T, dir string) {
	world.Scripts(t, testscript.Params{Dir: dir, Setup: func(env *testscript.Env) error {
		path, err := linked(env.WorkDir, env.Getenv("PATH"))
		env.Setenv("UNLINKED", env.Getenv("PATH"))
		env.Setenv("PATH", path)
		return err
	}})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	scripts(t, "testdata")
}
