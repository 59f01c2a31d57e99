package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/ext/github/api"
)

var replyOp = op.New(op.Spec{
	Command: "pr reply", Tool: "gh_pr_reply",
	Summary:  "Answer a review thread, or with no thread comment on the pull request.",
	Doc:      "'pr view' shows each thread's id. Repeating your last reply adds nothing.",
	Examples: []string{`pr reply --thread PRRT_kwDOA --body "Fixed in 1a2b3c4" --resolve`},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, reply)

type replyInput struct {
	whichPull
	Thread  string `json:"thread" usage:"its id"`
	Body    string `json:"body" cli:"--body -b" max:"65536" usage:"the reply"`
	Resolve bool   `json:"resolve" usage:"mark the thread as resolved"`
}

type replyOutput struct {
	op.Done
	Replied  bool `json:"replied"`
	Resolved bool `json:"resolved"`
}

const (
	addReply = `mutation($id: ID!, $body: String!) {
		addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $id, body: $body}) { comment { id } } }`
	addComment    = `mutation($id: ID!, $body: String!) { addComment(input: {subjectId: $id, body: $body}) { commentEdge { node { id } } } }`
	resolveThread = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { isResolved } } }`
)

func reply(ctx context.Context, c *op.Call, in *replyInput) (*replyOutput, error) {
	body, id := masked(c, in.Body), strings.TrimSpace(in.Thread)
	switch {
	case in.Resolve && id == "":
		return nil, op.BadField("thread", "must be given to resolve it").Hintf("'gh gcc pr view' shows the ids")
	case strings.TrimSpace(body) == "" && !in.Resolve:
		return nil, op.BadField("body", "must not be blank").Hintf("give the reply, or only resolve")
	}
	kind, mutation := "threads", addReply
	if id == "" {
		kind, mutation = "comments", addComment
	}
	p, pr, err := openPull(ctx, c, in.whichPull, kind)
	if err != nil {
		return nil, err
	}
	before := pr.conversation(id)
	if before == nil {
		return nil, op.Errorf(op.NotFound, "#%d has no thread %.60q", pr.Number, id).Hintf("'gh gcc pr view %d' shows the ids", pr.Number)
	}
	// A conversation is read again to learn whether a lost write arrived.
	changed := func(done func(*thread) bool) func() (bool, error) {
		return func() (bool, error) {
			again, err := p.wholePull(ctx, pr.Number, kind)
			return err == nil && again.conversation(id) != nil && done(again.conversation(id)), err
		}
	}
	out := &replyOutput{Done: op.Done{Message: "That reply was there already"}, Resolved: before.IsResolved}
	posts := before.Comments.Nodes
	if strings.TrimSpace(body) != "" && !wrote(posts[max(0, len(posts)-1):], nil, body) {
		write := func() error { return p.GraphQL(ctx, mutation, api.Variables{"id": before.ID, "body": body}, nil) }
		if err := api.Once(ctx, write, changed(func(t *thread) bool { return wrote(t.Comments.Nodes, posts, body) })); err != nil {
			return nil, err
		}
		out.Replied, out.Message = true, "Replied on "+pr.URL
	}
	if in.Resolve && !before.IsResolved {
		write := func() error { return p.GraphQL(ctx, resolveThread, api.Variables{"id": id}, nil) }
		if err := api.Once(ctx, write, changed(func(t *thread) bool { return t.IsResolved })); err != nil {
			return nil, fmt.Errorf("the thread was not resolved, though any reply stands: %w", err)
		}
	}
	if in.Resolve {
		out.Resolved, out.Message = true, "The thread on "+before.location()+" is resolved"
	}
	return out, nil
}

// conversation returns a thread or, for "", the pull request's own comments as one.
func (pr *pull) conversation(id string) *thread {
	if id == "" {
		return &thread{ID: pr.ID, Comments: pr.Comments}
	}
	if i := slices.IndexFunc(pr.ReviewThreads.Nodes, func(t thread) bool { return t.ID == id }); i >= 0 {
		return &pr.ReviewThreads.Nodes[i]
	}
	return nil
}

// wrote reports whether the user has a post with that body that is not among the old ones.
func wrote(posts, old []post, body string) bool {
	return slices.ContainsFunc(posts, func(p post) bool {
		return p.ViewerDidAuthor && strings.TrimSpace(p.Body) == strings.TrimSpace(body) && !slices.ContainsFunc(old, func(o post) bool { return o.ID == p.ID })
	})
}

// masked returns text that is about to be published, less its credentials.
func masked(c *op.Call, s string) string {
	s, n := secret.Mask(s)
	if n > 0 {
		c.Notify("credentials masked in the text: %d", n)
	}
	return s
}
