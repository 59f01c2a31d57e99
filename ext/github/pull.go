package github

import (
	"cmp"
	"fmt"
	"time"
)

type list[T any] struct {
	PageInfo pageInfo
	Nodes    []T
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   string
}

func (l *list[T]) extend(next list[T]) {
	if next.Nodes != nil {
		l.PageInfo, l.Nodes = next.PageInfo, append(l.Nodes, next.Nodes...)
	}
}

type actor struct{ Login string }

// String is GitHub's name for a deleted account if there is no other.
func (a actor) String() string { return cmp.Or(a.Login, "ghost") }

// post is a comment or a review.
type post struct {
	ID, Body, State string
	Author          actor
	CreatedAt       time.Time
	ViewerDidAuthor bool
}

type thread struct {
	ID, Path               string
	Line, OriginalLine     int
	IsResolved, IsOutdated bool
	Opening                list[struct{ DiffHunk string }]
	Comments               list[post]
}

func (t *thread) location() string {
	if line := cmp.Or(t.Line, t.OriginalLine); line > 0 {
		return fmt.Sprintf("%s:%d", t.Path, line)
	}
	return t.Path
}

type file struct {
	Path                 string
	Additions, Deletions int
}

// rollupItem is a check run or a commit status.
type rollupItem struct{ Name, Conclusion, State string }

type pull struct {
	Number                                           int
	ID, URL, Title, Body, State                      string
	IsDraft, ViewerDidAuthor                         bool
	Author                                           actor
	ClosedAt                                         time.Time
	MergeCommit                                      struct{ Oid string }
	BaseRefName, BaseRefOid, HeadRefName, HeadRefOid string
	BaseRepository, HeadRepository                   struct{ NameWithOwner string } // empty once it is deleted
	Mergeable, MergeStateStatus, ReviewDecision      string

	Comments, Reviews list[post]
	Files             list[file]
	ReviewThreads     list[thread]
	Commits           list[struct {
		Commit struct {
			StatusCheckRollup struct{ Contexts list[rollupItem] }
		}
	}]

	missing []string // what could not be read
}

func (pr *pull) checks() *list[rollupItem] {
	if len(pr.Commits.Nodes) == 0 {
		return &list[rollupItem]{}
	}
	return &pr.Commits.Nodes[0].Commit.StatusCheckRollup.Contexts
}

// from returns the repository that the pull request comes from, if it still exists.
func (pr *pull) from(p *place) (repo, bool) {
	if pr.HeadRepository.NameWithOwner != "" && pr.HeadRepository == pr.BaseRepository {
		return p.base, true // as the remotes call it, which a rename leaves behind
	}
	return newRepo(p.base.host, pr.HeadRepository.NameWithOwner)
}
