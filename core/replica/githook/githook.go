// Package githook has git's hooks share memory along with a push or a pull.
package githook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

type hook struct{ name, command string }

// A pull that rebases runs post-rewrite, and any other post-merge.
var hooks = []hook{
	{"pre-push", `git gcc autosync push -- "$1"`},
	{"post-merge", `git gcc autosync pull`},
	{"post-rewrite", `test "$1" != rebase || git gcc autosync pull`},
}

const (
	shebang = "#!/bin/sh\n"
	// A hook that is not a shell script moves to a name with this suffix, and
	// ours hands over to it.
	asideSuffix = ".before-gcc"
	handOver    = `exec "$0` + asideSuffix + `" "$@"` + "\n"
)

// line leaves the hook its standard input and its exit status.
func (h hook) line() string { return h.command + " </dev/null >&2 || : # added by git gcc autosync\n" }

func folder(ctx context.Context, repo *git.Repo) (string, error) {
	dir, err := repo.Git().Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return filepath.FromSlash(dir), err
}

// Install adds our line to each hook, and returns their names.
func Install(ctx context.Context, repo *git.Repo) (names []string, err error) {
	dir, err := folder(ctx, repo)
	if err != nil {
		return nil, err
	}
	if !disk.Within(repo.CommonDir, dir) {
		var lines strings.Builder
		for _, h := range hooks {
			fmt.Fprintf(&lines, "\n  %s: %s", h.name, strings.TrimSpace(h.line()))
		}
		return nil, op.Errorf(op.InvalidDirectory, "the hooks are in %s, which others may share, so they were not changed", dir).
			Hintf("add these lines to them, or to your hook manager:%s", &lines)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	for _, h := range hooks {
		if err := h.install(filepath.Join(dir, h.name)); err != nil {
			return nil, err
		}
		names = append(names, h.name)
	}
	return names, nil
}

func (h hook) install(file string) error {
	data, err := os.ReadFile(file)
	script := string(data)
	first, rest, _ := strings.Cut(script, "\n")
	switch {
	case !disk.Exists(file):
		return write(file, shebang+h.line())
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case strings.Contains(script, h.line()):
		return nil
	case disk.IsFile(file) && runnable(file) && isShell(first):
		// It stays where it is, since scripts find their helpers by their own path.
		return write(file, first+"\n"+h.line()+rest)
	case disk.Exists(file + asideSuffix):
		return op.Errorf(op.InvalidDirectory, "%s is in the way", file+asideSuffix).Hintf("remove it, if %s has replaced it", file)
	}
	ours := shebang + h.line()
	if runnable(file) {
		ours += handOver
	}
	if err := os.Rename(file, file+asideSuffix); err != nil {
		return err
	}
	return write(file, ours)
}

func isShell(firstLine string) bool {
	command, ok := strings.CutPrefix(firstLine, "#!")
	return ok && slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
}

// runnable reports whether git would run the file as a hook.
func runnable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

// write replaces a hook in one step: it may be the user's only copy.
func write(file, script string) error {
	mode := fs.FileMode(0o755)
	if info, err := os.Stat(file); err == nil {
		file, mode = disk.Resolve("", file), info.Mode().Perm()
	}
	return disk.WriteAs(file, []byte(script), mode)
}

// Remove leaves each hook as it was before [Install].
func Remove(ctx context.Context, repo *git.Repo) error {
	dir, err := folder(ctx, repo)
	for _, h := range hooks {
		if err == nil {
			err = h.remove(filepath.Join(dir, h.name))
		}
	}
	return err
}

func (h hook) remove(file string) error {
	data, _ := os.ReadFile(file) // one that is missing has no line of ours
	before, after, found := strings.Cut(string(data), h.line())
	switch rest := before + after; {
	case !found:
		return nil
	case rest != shebang && rest != shebang+handOver:
		return write(file, rest)
	case disk.Exists(file + asideSuffix):
		return os.Rename(file+asideSuffix, file)
	}
	return os.Remove(file)
}
