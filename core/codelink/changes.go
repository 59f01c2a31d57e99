package codelink

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/view"
)

// Changed returns the files that differ from HEAD, new ones included. It is
// empty if git cannot tell.
func Changed(ctx context.Context, repo *git.Repo) (paths []string) {
	if repo == nil || repo.Top == "" {
		return nil
	}
	// Asked for every untracked file, git would pass over the cache of them that
	// large repositories keep. So it names the new folders, which are then listed.
	records, _ := repo.Git().Records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")
	var folders []string
	for _, record := range records {
		path := record[min(len(record), len("XY ")):]
		if !strings.HasSuffix(path, "/") {
			paths = append(paths, path)
		}
		// A folder that has taken the place of a file is named only as that file.
		if strings.HasSuffix(path, "/") || strings.HasPrefix(record, " D") && disk.IsDir(filepath.Join(repo.Top, path)) {
			folders = append(folders, path)
		}
	}
	const perCommand = 100 // as many as any system's command line holds
	for some := range slices.Chunk(withoutMemory(folders), perCommand) {
		files, _ := repo.Git().Records(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--"}, some...)...)
		paths = append(paths, files...)
	}
	return withoutMemory(paths)
}

// Committed returns the files of the commits after since, up to HEAD. Without a
// since that git still has, it returns those of HEAD alone.
func Committed(ctx context.Context, repo *git.Repo, since string) []string {
	log := func(revisions ...string) ([]string, error) {
		return repo.Git().Records(ctx, slices.Concat([]string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--root"}, revisions, []string{"--"})...)
	}
	paths, err := log("--max-count=100", since+"..HEAD")
	if err != nil || since == "" {
		paths, _ = log("--max-count=1", "HEAD")
	}
	slices.Sort(paths)
	return withoutMemory(slices.Compact(paths))
}

// withoutMemory also drops names that are not UTF-8, which an event cannot hold.
func withoutMemory(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasPrefix(path, view.Dir+"/") || strings.ToValidUTF8(path, "") != path
	})
}

// formerNames returns a file's name, and those that it had before.
func formerNames(ctx context.Context, repo *git.Repo, path string) []string {
	names := []string{path}
	if repo == nil {
		return names
	}
	renames := func(args ...string) []string {
		records, _ := repo.Git().Records(ctx, args...) // a file without history has no other names
		return records
	}
	history := func(path string) []string {
		return renames("--literal-pathspecs", "log", "--follow", "--diff-filter=R", "--format=", "--name-status", "-z", "--no-show-signature", "--", path)
	}
	follow := func(records []string) {
		for ; len(records) >= 3; records = records[3:] {
			if from, to := records[1], records[2]; slices.Contains(names, to) && !slices.Contains(names, from) {
				names = append(names, from)
			}
		}
	}
	staged := meanwhile(func() []string {
		return renames("diff", "--cached", "--diff-filter=R", "--find-renames", "--name-status", "-z", "--no-ext-diff")
	})
	committed := history(path)
	if follow(staged()); len(names) > 1 { // the history knows it by its old name
		committed = history(names[len(names)-1])
	}
	follow(committed)
	return names
}

// meanwhile starts fn, and returns the way to wait for its result.
func meanwhile[T any](fn func() T) func() T {
	wait := sync.OnceValue(fn)
	go wait()
	return wait
}
