package gitrun

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
	"gcc-toolkit/core/secret"
)

// repository is a job, and what has been learnt about where it runs.
type repository struct {
	*runner.Job
	text   *string // of its own settings files, in lower case
	listed git.Config
}

// mentions reports whether the repository may have a setting with one of the
// words in its key. It spares the ordinary repository a second git process.
func (r *repository) mentions(words ...string) bool {
	if r.text == nil {
		shared, _ := os.ReadFile(filepath.Join(r.Repo.CommonDir, "config"))
		own, _ := os.ReadFile(filepath.Join(r.Repo.GitDir, "config.worktree"))
		r.text = new(strings.ToLower(string(shared) + string(own)))
	}
	return slices.ContainsFunc(append(words, "include"), func(word string) bool { return strings.Contains(*r.text, word) })
}

func (r *repository) settings(ctx context.Context) git.Config {
	if r.listed == nil {
		r.listed = r.settingsOf(ctx, r.Dir)
	}
	return r.listed
}

func (r *repository) settingsOf(ctx context.Context, dir string) git.Config {
	ctx, cancel := context.WithTimeout(ctx, runner.UsualTimeout)
	defer cancel()
	// Settings that git cannot read stop the command itself, with git's message.
	config, _ := git.Runner{Dir: dir}.Config(ctx)
	return op.NonNil(config)
}

// secrets returns the credentials among the settings, which config can print
// without the key that would give them away. Whatever the repository includes
// from outside itself counts as one.
func (r *repository) secrets(ctx context.Context) (secrets []string) {
	for _, s := range r.settings(ctx) {
		name := s.Name()
		outside := s.Local() && r.Repo != nil && !r.holds(disk.Resolve(r.Root, s.File)) && !r.trusted(ctx)
		if outside || name == "extraheader" || name == "pass" || name == "smtppass" || secret.SensitiveKey(name) {
			secrets = append(secrets, s.Value)
		}
		for _, address := range []string{s.Value, strings.TrimSuffix(strings.TrimPrefix(s.Key, "url."), "."+name)} {
			if u, err := url.Parse(address); err == nil && u.User != nil && strings.HasPrefix(u.Scheme, "http") {
				if _, hasPassword := u.User.Password(); !hasPassword && len(u.User.Username()) >= 20 {
					secrets = append(secrets, u.User.Username()) // a token in place of a name
				}
			}
		}
	}
	return secrets
}

// holds reports whether a path is in the worktree or the git folder.
func (r *repository) holds(path string) bool {
	return disk.Within(r.Root, path) || disk.Within(r.Repo.CommonDir, path)
}

// submodules returns the folders of the submodules that are checked out, at any depth.
func (r *repository) submodules(ctx context.Context) []string {
	dirs := []string{r.Root}
	for i := 0; i < len(dirs); i++ {
		index, _ := r.Ask(ctx, "-C", dirs[i], "-c", "core.fsmonitor=false", "ls-files", "--stage", "-z")
		for _, name := range git.Submodules(index) {
			if dir := disk.Resolve(dirs[i], name); !slices.Contains(dirs, dir) && disk.Exists(filepath.Join(dir, ".git")) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs[1:]
}
