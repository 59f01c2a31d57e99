package codelink

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
)

// rename is a change of a file's name. The zero value is none.
type rename struct {
	from, to string
	commit   string // empty if it is only staged
}

// before returns the last revision with the old name.
func (r rename) before() string {
	if r.commit == "" {
		return "HEAD"
	}
	return r.commit + "^"
}

// formerNames returns a path's name, and those that it had before.
func formerNames(ctx context.Context, repo *git.Repo, path string) []string {
	names := []string{path}
	if repo == nil {
		return names
	}
	if disk.IsDir(filepath.Join(repo.Top, path)) {
		return formerPlaces(ctx, repo, path)
	}
	staged := meanwhile(func() rename { return renameTo(path, stagedRenames(ctx, repo)) })
	last := lastRename(ctx, repo, "HEAD", path)
	if staged().from != "" {
		last = staged()
	}
	for last.from != "" {
		if !slices.Contains(names, last.from) {
			names = append(names, last.from)
		}
		last = lastRename(ctx, repo, last.before(), last.from)
	}
	return names
}

// formerPlaces returns a folder's name, and the origins of the files that it began
// with: a whole folder where git no longer has that one, and else the file.
func formerPlaces(ctx context.Context, repo *git.Repo, folder string) []string {
	names := []string{folder}
	for revision := "HEAD"; ; {
		whole, remains := rename{}, map[string]bool{}
		for _, r := range foundingRenames(ctx, repo, revision, folder) {
			inner, arrived := strings.CutPrefix(r.to, folder+"/")
			old, samePlace := strings.CutSuffix(r.from, "/"+inner)
			if !arrived || slices.Contains(names, old) {
				continue
			}
			if samePlace && whole.from == "" && !remains[old] {
				if remains[old] = tracks(ctx, repo, old); !remains[old] {
					whole, names = rename{from: old, commit: r.commit}, append(names, old)
					continue
				}
			}
			names = append(names, r.from)
		}
		if whole.from == "" {
			return names
		}
		folder, revision = whole.from, whole.before()
	}
}

func tracks(ctx context.Context, repo *git.Repo, path string) bool {
	files, err := repo.Git().Output(ctx, "--literal-pathspecs", "ls-files", "--", path)
	return err != nil || files != ""
}

// foundingRenames returns those of the commit that made a folder or, if none has,
// of the index. Comparing every commit that touched the folder would take too long.
func foundingRenames(ctx context.Context, repo *git.Repo, revision, folder string) []rename {
	commits, _ := repo.Git().Output(ctx, "--literal-pathspecs", "rev-list", "--reverse", "--remove-empty", revision, "--", folder)
	if first, _, _ := strings.Cut(commits, "\n"); first != "" {
		return loggedRenames(ctx, repo, "--no-walk", first, "--")
	}
	return stagedRenames(ctx, repo)
}

func stagedRenames(ctx context.Context, repo *git.Repo) []rename {
	records, _ := repo.Git().Records(ctx, "diff", "--cached", "--diff-filter=R", "--find-renames", "--name-status", "-z", "--no-ext-diff")
	return parseRenames(records)
}

// lastRename looks in the history of a revision. It does without --follow, which
// compares a new file with every other one in case it is a copy.
func lastRename(ctx context.Context, repo *git.Repo, revision, path string) rename {
	return renameTo(path, loggedRenames(ctx, repo, "--full-diff", revision, "--", path))
}

func loggedRenames(ctx context.Context, repo *git.Repo, commits ...string) []rename {
	records, _ := repo.Git().Records(ctx, append([]string{"--literal-pathspecs", "-c", "log.showRoot=false", "-c", "log.follow=false", "log",
		"--diff-filter=R", "--find-renames", "--format=%H", "--name-status", "-z", "--no-show-signature"}, commits...)...)
	return parseRenames(records) // what has no history has no other names
}

// parseRenames reads git's list, where the id of a commit can come before each group.
func parseRenames(records []string) (renames []rename) {
	for commit := ""; len(records) >= 3; {
		if first := strings.TrimSpace(records[0]); strings.HasPrefix(first, "R") {
			renames, records = append(renames, rename{records[1], records[2], commit}), records[3:]
		} else {
			commit, records = first, records[1:]
		}
	}
	return renames
}

func renameTo(path string, renames []rename) rename {
	for _, r := range renames {
		if r.to == path {
			return r
		}
	}
	return rename{}
}
