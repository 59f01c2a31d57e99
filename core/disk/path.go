package disk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Absolute returns a path as a person typed it, made absolute.
func Absolute(path string) (string, error) {
	path = strings.TrimSpace(path)
	if rest, ok := underHome(path); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = home + rest
	}
	return filepath.Abs(path)
}

// From returns the file that a path in a setting or an argument names, when a
// relative one starts from dir.
func From(dir, path string) string {
	if rest, ok := underHome(path); ok {
		home, _ := os.UserHomeDir() // without one, the file is not found
		path = home + rest
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func underHome(path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, "~")
	return rest, ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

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

// Exists reports whether anything has that name, if only a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
