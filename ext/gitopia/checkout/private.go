package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// paths are files and folders, each as it is named and as its symlinks lead.
type paths []string

func pathsOf(names ...string) (all paths) {
	for _, name := range names {
		if absolute, err := filepath.Abs(name); name != "" && err == nil {
			all = append(all, absolute, disk.Resolve("", absolute))
		}
	}
	return all
}

func holds(folder, path string) bool {
	return disk.Within(disk.Folded(folder), disk.Folded(path))
}

// meeting returns the first that is path, holds it or lies under it, or "".
func (all paths) meeting(path string) string {
	if i := slices.IndexFunc(all, func(one string) bool { return holds(one, path) || holds(path, one) }); i >= 0 {
		return all[i]
	}
	return ""
}

// private returns what decides who signs and what runs: the user's files, and the
// settings of the repository that g runs in.
func (p Place) private(ctx context.Context, g git.Runner) (user, own paths, _ error) {
	cfg := p.f.Config
	usersGit, ownGit, err := g.ConfigFiles(ctx)
	names := slices.Concat(usersGit, runner.KeyPlaces(), []string{cfg.File})
	if backend := cfg.Wallet.KeyringBackend; backend == "file" || backend == "test" {
		names = append(names, filepath.Join(cfg.Wallet.KeyringDir, "keyring-"+backend))
	}
	return pathsOf(names...), pathsOf(ownGit...), err
}

// keepFrom refuses a tool a worktree that could hold private files, since a
// clone, a pull or a switch writes whatever a stranger has committed.
func (p Place) keepFrom(private paths) error {
	if p.f.Op.Terminal != nil {
		return nil
	}
	met := private.meeting(p.Path)
	// A workspace that is itself in a hidden folder was chosen there.
	if home, _ := os.UserHomeDir(); holds(p.root, disk.Resolve("", home)) {
		met = cmp.Or(runner.HiddenAtHome(p.Path), met)
	}
	if met != "" {
		return op.Errorf(Escapes, "no tool may work in %s, as %s is for the user's own settings or keys", p.Path, met).
			Hintf("use another folder, or have the user do this on the command line")
	}
	return nil
}

// hooksAmongFiles reports whether a hook that git would run in a worktree is
// one of its files, which whoever can write those has chosen.
func hooksAmongFiles(config git.Config, repo *git.Repo) bool {
	folder := filepath.Join(repo.CommonDir, "hooks")
	if set := config.Get("core.hookspath"); strings.HasPrefix(set, "~/") {
		home, _ := os.UserHomeDir()
		folder = filepath.Join(home, set[2:])
	} else if set != "" {
		folder = set
	}
	names := []string{folder}
	hooks, _ := os.ReadDir(disk.Resolve(repo.Top, folder)) // there may be none
	for _, hook := range hooks {
		names = append(names, filepath.Join(folder, hook.Name()))
	}
	return slices.ContainsFunc(names, func(name string) bool {
		path := disk.Resolve(repo.Top, name)
		return path == "" || holds(repo.Top, path) && !holds(repo.CommonDir, path)
	})
}
