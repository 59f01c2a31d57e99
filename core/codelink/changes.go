package codelink

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/view"
)

// Changed returns the files that differ from HEAD, new ones included. It is
// empty if git cannot tell.
func Changed(ctx context.Context, repo *git.Repo) []string {
	paths, _ := changed(ctx, repo)
	return paths
}

// Worked returns the files of the work since a checkpoint that was made at the
// commit last, which is empty if there was none: those that are changed, or else
// those of the commits since.
func Worked(ctx context.Context, repo *git.Repo, last, head string) []string {
	paths, edited := changed(ctx, repo)
	// Untracked files may lie about for long, so they do not stand for the work.
	if head == "" || head == last || edited || len(paths) > 0 && last == "" {
		return paths
	}
	made := committed(ctx, repo, last)
	return append(made, slices.DeleteFunc(paths, func(path string) bool {
		_, both := slices.BinarySearch(made, path)
		return both
	})...)
}

// changed also reports whether any of the files is one that git tracks.
func changed(ctx context.Context, repo *git.Repo) (paths []string, edited bool) {
	if repo == nil || repo.Top == "" {
		return nil, false
	}
	// Asked for every untracked file, git would pass over the cache of them that
	// large repositories keep. So it names the new folders, which are then listed.
	records, _ := repo.Git().Records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty")
	var folders []string
	for _, record := range records {
		path := record[min(len(record), len("XY ")):]
		if !strings.HasSuffix(path, "/") {
			paths = append(paths, path)
			edited = edited || !strings.HasPrefix(record, "??") && !isMemory(path)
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
	return withoutMemory(paths), edited
}

// committer returns the <address> of the last commit made in this worktree, since
// an agent may give git another than the settings do, or else the settings'. With
// neither it is empty, which every commit matches.
func committer(ctx context.Context, repo *git.Repo) string {
	identity, _ := repo.Git().Output(ctx, "log", "--walk-reflogs", "--grep-reflog=^commit", "--max-count=1", "--no-show-signature", "--format=<%ce>", "HEAD", "--")
	if identity == "" {
		identity, _ = repo.Git().Output(ctx, "var", "GIT_COMMITTER_IDENT")
	}
	return identity[max(0, strings.IndexByte(identity, '<')) : strings.IndexByte(identity, '>')+1]
}

// committed returns the files of the user's commits after since, up to HEAD; a
// pull brings others'. Without a since that git still has, only HEAD counts.
func committed(ctx context.Context, repo *git.Repo, since string) []string {
	email := committer(ctx, repo)
	log := func(revisions ...string) ([]string, error) {
		return repo.Git().Records(ctx, slices.Concat([]string{
			"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--root",
			"--no-mailmap", "--fixed-strings", "--committer=" + email,
		}, revisions, []string{"--"})...)
	}
	paths, err := log("--max-count=100", since+"..HEAD")
	if err != nil || since == "" {
		paths, _ = log("--no-walk", "HEAD")
	}
	slices.Sort(paths)
	return withoutMemory(slices.Compact(paths))
}

func isMemory(path string) bool { return strings.HasPrefix(path, view.Dir+"/") }

// withoutMemory also drops names that are not UTF-8, which an event cannot hold.
func withoutMemory(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		return isMemory(path) || strings.ToValidUTF8(path, "") != path
	})
}
