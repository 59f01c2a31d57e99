package git

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
)

// AmongFiles reports whether a git folder lies among the files of another
// repository's worktree. A checkout or a patch can then write its hooks and settings.
func AmongFiles(ctx context.Context, gitDir string) bool {
	if slices.Contains(strings.Split(gitDir, string(filepath.Separator)), ".git") {
		return false // git writes no file under that name
	}
	top := NearestTop(filepath.Dir(gitDir))
	if top == "" {
		return false
	}
	outer, err := Find(ctx, top)
	return err != nil || outer.CommonDir != gitDir
}

// NearestTop returns dir or the first folder above it that has a .git, or "".
func NearestTop(dir string) string {
	for !disk.Exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// LocalPaths returns the folders that git, run in dir, may take a remote's address
// to mean. An address on a network has none.
func LocalPaths(dir, address string) (paths []string) {
	if rest, ok := strings.CutPrefix(address, "file://"); ok {
		_, path, _ := strings.Cut(rest, "/")
		address = "/" + unescape(path)
	} else if scheme, _, isURL := strings.Cut(address, "://"); isURL && !strings.Contains(scheme, "/") {
		return nil
	} else if strings.HasPrefix(address, "~") {
		address = disk.From(dir, address)
	}
	for _, from := range []string{dir, cmp.Or(NearestTop(dir), dir)} {
		paths = append(paths, disk.Resolve(from, address), disk.Resolve(from, strings.TrimRight(address, "/")+".git"))
	}
	return paths
}

// unescape decodes an address as git does, which keeps a % that starts no escape.
func unescape(s string) string {
	return regexp.MustCompile(`%[[:xdigit:]]{2}`).ReplaceAllStringFunc(s, func(escape string) string {
		decoded, _ := url.PathUnescape(escape) // it is well formed
		return decoded
	})
}

// Planted returns the first of the addresses that leads to a bare repository
// [AmongFiles], or "". A push there would run its hooks.
func Planted(ctx context.Context, dir string, addresses ...string) string {
	for _, address := range addresses {
		for _, path := range LocalPaths(dir, address) {
			if disk.Exists(filepath.Join(path, "HEAD")) && path != "" && AmongFiles(ctx, path) {
				return address
			}
		}
	}
	return ""
}
