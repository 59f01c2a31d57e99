package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Resolve returns the place that the system reaches by path from dir, through
// every symlink. The end of the path need not exist. It returns "" for a link
// that leads nowhere, since a write would follow it.
func Resolve(dir, path string) string {
	path = filepath.FromSlash(path)
	if !filepath.IsAbs(path) {
		if filepath.VolumeName(path) != "" || path != "" && os.IsPathSeparator(path[0]) {
			return "" // on Windows, relative to something other than dir
		}
		path = dir + string(filepath.Separator) + path // Join would cancel link/.. by name
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], filepath.Separator) {
		if resolved, err := filepath.EvalSymlinks(path[:end]); err == nil {
			if slices.Contains(strings.Split(path[end:], string(filepath.Separator)), "..") {
				return ""
			}
			return filepath.Join(resolved, path[end:])
		}
		if _, err := os.Lstat(path[:end]); err == nil {
			return ""
		}
	}
	return filepath.Clean(path)
}

// Within reports whether path is root or lies under it, by name.
func Within(root, path string) bool {
	rel, err := filepath.Rel(root, path)
	return err == nil && root != "" && filepath.IsLocal(rel)
}

// Folded returns a path without what some file system ignores in a name: letter
// case, and characters that have no width.
func Folded(path string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, path)
}

// InGitDir reports whether path has a part that a file system may take for .git.
func InGitDir(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(part string) bool {
		part, _, _ = strings.Cut(Folded(part), ":")
		return slices.Contains([]string{".git", "git~1"}, strings.TrimRight(part, ". "))
	})
}

// confine refuses a file outside the repository, or among git's own files.
func (j *Job) confine(file string) error {
	if file == "-" {
		return nil
	}
	path := Resolve(j.Dir, file)
	switch {
	case !Within(j.Root, path):
		return Refuse("%.200s is outside %s", file, j.Root).Hintf("name a file in the repository, or pass the text as stdin and name the file -")
	case InGitDir(path[len(j.Root):]), j.Repo != nil && Within(j.Repo.CommonDir, path) && !Within(j.Repo.CommonDir, j.Repo.Top):
		return Refuse("%.200s is among git's own files", file).Hintf("name a file in the worktree")
	}
	return j.Call.Allowed(path)
}
