// Package comments holds the operations on the discussion of an issue or a pull request.
package comments

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/issues"
	"gcc-toolkit/ext/gitopia/pulls"
)

// Ops are the operations.
var Ops = []*op.Op{issueListOp, issueAddOp, pullListOp, pullAddOp}

const (
	onIssue = pb.CommentParent_COMMENT_PARENT_ISSUE
	onPull  = pb.CommentParent_COMMENT_PARENT_PULL_REQUEST
)

type comment struct {
	Number   uint64 `json:"comment_iid"`
	Author   string `json:"author"`
	Body     string `json:"body"`
	System   bool   `json:"system,omitempty"` // the chain's own note of a change
	Path     string `json:"path,omitempty"`
	Position uint64 `json:"position,omitempty"`
	Hunk     string `json:"diff_hunk,omitempty"`
	Resolved bool   `json:"resolved,omitempty"`
	Created  int64  `json:"created_at"`
}

func newComment(c *pb.Comment) (*comment, error) {
	return &comment{c.CommentIid, c.Creator, c.Body, c.System, c.Path, c.Position, c.DiffHunk, c.Resolved, c.CreatedAt}, nil
}

// People includes those in the chain's own notes, which mention them by address.
func (c *comment) People() []string {
	if c.System {
		return strings.FieldsFunc(c.Body, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return []string{c.Author}
}

func (c *comment) Show(p *op.Page, names forge.Names) {
	if c.System {
		note := c.Body
		for _, word := range c.People() {
			note = strings.Replace(note, word, names.Of(word), 1)
		}
		p.Line("%s\n", op.Faint.Of(forge.Date(c.Created)+": "+text.Line(note)))
		return
	}
	var place string
	if c.Path != "" {
		place = fmt.Sprintf(", on %s:%d", text.Line(c.Path), c.Position)
	}
	p.Line("%s, %s%s", op.Name.Of(names.Of(c.Author)), forge.Date(c.Created), place)
	forge.Body(p, c.Body)
	p.Line("")
}

func list(ctx context.Context, f *forge.Forge, repo *pb.Repository, parent pb.CommentParent, number uint64, paging forge.Paging) (op.Result, error) {
	return forge.List[*pb.Comment, *comment]{Of: "comments", Usual: 100, Prose: true, Page: f.Node.Comments(repo, parent, number), View: newComment}.Read(ctx, f, paging)
}

type issueListInput struct {
	issues.Ref
	forge.Paging
}

var issueListOp = forge.New(op.Spec{
	Command:  "issue comments",
	Tool:     "list_issue_comments",
	Summary:  "Read an issue's comments, oldest first.",
	Examples: []string{"issue comments 1"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *issueListInput) (op.Result, error) {
	repo, _, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	return list(ctx, f, repo, onIssue, in.Number, in.Paging)
})

type pullListInput struct {
	pulls.Ref
	forge.Paging
}

var pullListOp = forge.New(op.Spec{
	Command:  "pr comments",
	Tool:     "list_pull_request_comments",
	Summary:  "Read a pull request's comments, oldest first.",
	Examples: []string{"pr comments 1"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *pullListInput) (op.Result, error) {
	repo, pull, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	return list(ctx, f, repo, onPull, pull.Iid, in.Paging)
})

type issueAddInput struct {
	issues.Ref
	Body string `json:"body" cli:"--body -b --body-file< -F" required:"true" usage:"the comment"`
}

var issueAddOp = forge.Write(op.Spec{
	Command:  "issue comment",
	Tool:     "comment_on_issue",
	Summary:  "Comment on an issue.",
	Examples: []string{`issue comment 1 --body "I would like to take this."`},
}, func(ctx context.Context, f *forge.Forge, me string, in *issueAddInput) (*forge.Plan, error) {
	repo, _, err := in.Find(ctx, f)
	return forge.Sending(forge.Saying("Commented on issue %d of %s.", in.Number, &in.Repo),
		&pb.MsgCreateComment{Creator: me, RepositoryId: repo.GetId(), Parent: onIssue, ParentIid: in.Number, Body: in.Body}), err
})

type pullAddInput struct {
	pulls.Ref
	Body     string `json:"body" cli:"--body -b --body-file< -F" required:"true" usage:"the comment"`
	Path     string `json:"path" usage:"the file that it is about"`
	Position uint64 `json:"position" usage:"the line of that file's diff"`
	Hunk     string `json:"diff_hunk" help:"at most 255 bytes" usage:"the part of the diff that it is about"`
}

var pullAddOp = forge.Write(op.Spec{
	Command:  "pr comment",
	Tool:     "comment_on_pull_request",
	Summary:  "Comment on a pull request, or on a line of its diff.",
	Examples: []string{`pr comment 1 --body "Round after the discount." --path cart.go --position 4`},
}, func(ctx context.Context, f *forge.Forge, me string, in *pullAddInput) (*forge.Plan, error) {
	repo, pull, err := in.Find(ctx, f)
	return forge.Sending(forge.Saying("Commented on pull request %d of %s.", pull.GetIid(), &in.Repo), &pb.MsgCreateComment{
		Creator: me, RepositoryId: repo.GetId(), Parent: onPull, ParentIid: pull.GetIid(), Body: in.Body, Path: in.Path, Position: in.Position, DiffHunk: in.Hunk,
	}), err
})
