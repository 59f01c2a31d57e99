package provider

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
)

// File returns up to limit bytes of a file on a branch, from offset on.
func (p *Provider) File(ctx context.Context, repo *pb.Repository, branch, path string, offset, limit int64) (content []byte, err error) {
	target := []string{p.URL, "raw"}
	for part := range strings.SplitSeq(strings.Join([]string{repo.GetOwner().GetId(), repo.GetName(), branch, path}, "/"), "/") {
		if part == "" || part == "." || part == ".." {
			return nil, op.BadField("path", "must lead from the repository's top to a file, without . or .., unlike %.200q", path)
		}
		target = append(target, url.PathEscape(part))
	}
	err = p.read(ctx, request{method: http.MethodGet, url: strings.Join(target, "/")}, func(body io.Reader) (err error) {
		if _, err = io.CopyN(io.Discard, body, offset); err == nil || errors.Is(err, io.EOF) {
			content, err = io.ReadAll(io.LimitReader(body, limit))
		}
		return err
	})
	switch {
	case hasStatus(err, http.StatusNotFound):
		return nil, op.Errorf(op.NotFound, "there is no file %.200q on the branch %s", path, branch)
	case hasStatus(err, http.StatusBadRequest):
		return nil, op.BadField("path", "%.200q is a folder or a submodule, not a file", path)
	}
	return content, err
}

// Commit is a commit, as providers describe one.
type Commit struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Message   string   `json:"message"` // what follows the title
	Author    Person   `json:"author"`
	Committer Person   `json:"committer"`
	CreatedAt int64    `json:"created_at"`
	Tree      string   `json:"tree"`
	Parents   []string `json:"parent_ids"`
}

// Person is a commit's author or committer.
type Person struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	Date  string `json:"date"`
}

type page struct {
	Offset uint64 `json:"offset"`
	Limit  uint64 `json:"limit"`
	Count  bool   `json:"count_total"`
}

// Commits returns a page of the history of tip, newest first, and its length.
func (p *Provider) Commits(ctx context.Context, repo uint64, tip string, offset, limit uint64) (_ []Commit, total uint64, _ error) {
	in := struct {
		Repo uint64 `json:"repository_id"`
		Tip  string `json:"init_commit_id"`
		Page page   `json:"pagination"`
	}{repo, tip, page{offset, limit, true}}
	var out struct {
		Commits    []Commit
		Pagination struct{ Total uint64 }
	}
	err := p.post(ctx, "/commits", in, &out)
	return out.Commits[:min(limit, uint64(len(out.Commits)))], out.Pagination.Total, err
}

// Comparison is a head commit, seen from where it parted from a base commit.
type Comparison struct {
	BaseRepo uint64 `json:"base_repository_id"`
	HeadRepo uint64 `json:"head_repository_id"`
	Base     string `json:"base_commit_sha"`
	Head     string `json:"head_commit_sha"`
}

// Stat counts lines.
type Stat struct{ Addition, Deletion int }

// Change is what a comparison finds in one file.
type Change struct {
	Name  string `json:"file_name"`
	Stat  Stat
	Patch string
	Type  []string
}

// Diff is a page of a comparison's changes, with the totals of all.
type Diff struct {
	Changes []Change `json:"diff"`
	Files   int      `json:"files_changed"`
	Stat    Stat
}

// Diff compares two commits.
func (p *Provider) Diff(ctx context.Context, c Comparison, offset, limit uint64) (*Diff, error) {
	in := struct {
		Comparison
		Totals bool `json:"only_stat"`
		Page   page `json:"pagination"`
	}{c, true, page{Offset: offset, Limit: limit}}
	var out Diff
	if err := p.post(ctx, "/pull/diff", in, &out); err != nil {
		return nil, err
	}
	in.Totals = false
	err := p.post(ctx, "/pull/diff", in, &out)
	out.Changes = out.Changes[:min(limit, uint64(len(out.Changes)))]
	return &out, err
}

// Ahead returns the commits of a pull request's head that its base lacks, newest first.
func (p *Provider) Ahead(ctx context.Context, c Comparison, pull *pb.PullRequest) (commits []string, err error) {
	in := struct {
		Comparison
		BaseBranch string `json:"base_branch"`
		HeadBranch string `json:"head_branch"`
	}{c, pull.GetBase().GetBranch(), pull.GetHead().GetBranch()}
	err = p.post(ctx, "/pull/commits", in, &commits)
	return commits, err
}

// CheckMerge returns an error with the code [op.Conflict] if a pull request's
// branches do not merge cleanly.
func (p *Provider) CheckMerge(ctx context.Context, pull *pb.PullRequest, user string) error {
	in := struct {
		BaseRepo uint64 `json:"base_repository_id"`
		HeadRepo uint64 `json:"head_repository_id"`
		Base     string `json:"base_branch"`
		Head     string `json:"head_branch"`
		Name     string `json:"user_name"`
		Email    string `json:"user_email"`
	}{pull.GetBase().GetRepositoryId(), pull.GetHead().GetRepositoryId(), pull.GetBase().GetBranch(), pull.GetHead().GetBranch(), user, "<>"}
	var out struct {
		Data struct {
			Mergeable bool `json:"is_mergeable"`
		}
	}
	err := p.post(ctx, "/pull/check", in, &out)
	if failure, ok := errors.AsType[*Failure](err); ok {
		if strings.Contains(failure.Cause, "MergeUnrelatedHistories") {
			return op.Errorf(op.Conflict, "%s and %s have no history in common", in.Head, in.Base).Hintf("nothing was sent or paid")
		}
		if _, report, found := strings.Cut(failure.Cause, "MergeConflict"); found {
			if at := strings.Index(report, "CONFLICT"); at >= 0 {
				report = report[at:]
			}
			return op.Errorf(op.Conflict, "%s conflicts with %s: %s", in.Head, in.Base, strings.TrimSpace(report)).
				Hintf("nothing was sent or paid; merge %s into %s in a clone, and push that", in.Base, in.Head)
		}
	}
	if err == nil && !out.Data.Mergeable {
		return p.Failf("does not say that the branches merge")
	}
	return err
}
