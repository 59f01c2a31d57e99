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
	from   string
	commit string // empty if it is only staged
}

// formerNames returns a file's name, and those that it had before.
func formerNames(ctx context.Context, repo *git.Repo, path string) []string {
	names := []string{path}
	if repo == nil || disk.IsDir(filepath.Join(repo.Top, path)) {
		return names
	}
	staged := meanwhile(func() rename { return stagedRename(ctx, repo, path) })
	last := lastRename(ctx, repo, "HEAD", path)
	if staged().from != "" {
		last = staged()
	}
	for last.from != "" {
		if !slices.Contains(names, last.from) {
			names = append(names, last.from)
		}
		before := "HEAD"
		if last.commit != "" {
			before = last.commit + "^"
		}
		last = lastRename(ctx, repo, before, last.from)
	}
	return names
}

func stagedRename(ctx context.Context, repo *git.Repo, path string) rename {
	records, _ := repo.Git().Records(ctx, "diff", "--cached", "--diff-filter=R", "--find-renames", "--name-status", "-z", "--no-ext-diff")
	return renameTo(path, records)
}

// lastRename looks in the history of a revision. It does without --follow, which
// compares a new file with every other one in case it is a copy.
func lastRename(ctx context.Context, repo *git.Repo, revision, path string) rename {
	records, _ := repo.Git().Records(ctx, "--literal-pathspecs", "-c", "log.showRoot=false", "-c", "log.follow=false", "log", "--full-diff",
		"--diff-filter=R", "--find-renames", "--format=%H", "--name-status", "-z", "--no-show-signature", revision, "--", path)
	return renameTo(path, records) // a file without history has no other names
}

// renameTo returns the first rename to path in git's list of renames, where the
// id of a commit can come before each group.
func renameTo(path string, records []string) rename {
	for commit := ""; len(records) >= 3; {
		switch first := strings.TrimSpace(records[0]); {
		case !strings.HasPrefix(first, "R"):
			commit, records = first, records[1:]
		case records[2] == path:
			return rename{records[1], commit}
		default:
			records = records[3:]
		}
	}
	return rename{}
}
