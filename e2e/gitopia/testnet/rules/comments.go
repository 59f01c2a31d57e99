package rules

import (
	"fmt"
	"strings"

	"gcc-toolkit/chain/pb"
)

// thread is what issues and pull requests have in common.
type thread struct {
	*call
	repository, iid    uint64
	parent             pb.CommentParent
	author             string
	title, description *string
	count              *uint64
	updatedAt          *int64
	save               func()
}

func (c *call) onIssue(i *pb.Issue) thread {
	return thread{
		c, i.RepositoryId, i.Iid, pb.CommentParent_COMMENT_PARENT_ISSUE, i.Creator,
		&i.Title, &i.Description, &i.CommentsCount, &i.UpdatedAt, func() { issues.put(c, i) },
	}
}

func (c *call) onPull(p *pb.PullRequest) thread {
	return thread{
		c, p.Base.RepositoryId, p.Iid, pb.CommentParent_COMMENT_PARENT_PULL_REQUEST, p.Creator,
		&p.Title, &p.Description, &p.CommentsCount, &p.UpdatedAt, func() { pulls.put(c, p) },
	}
}

func (t thread) append(comment *pb.Comment) {
	*t.count++
	comment.Id, comment.CommentIid = comments.nextID(t.call), *t.count
	comment.RepositoryId, comment.Parent, comment.ParentIid = t.repository, t.parent, t.iid
	comment.CreatedAt, comment.UpdatedAt = t.now, t.now
	comments.put(t.call, comment)
}

// reply adds the comment that may come with closing.
func (t thread) reply(body string) {
	if body != "" {
		t.append(&pb.Comment{Creator: t.signer, Body: body})
	}
}

// note records in a system comment what the signer changed, and saves the change.
func (t thread) note(format string, args ...any) {
	*t.updatedAt = t.now
	t.append(&pb.Comment{Creator: "GITOPIA", System: true, Body: "@" + t.signer + " " + fmt.Sprintf(format, args...)})
	t.save()
}

// edit lets anyone "change" a text to what it is, which leaves no event.
func (t thread) edit(text *string, to, note string) {
	if *text == to {
		t.action = ""
		return
	}
	refuseIf(t.signer != t.author, forbidden, "incorrect owner")
	*text = to
	t.note("%s", note)
}

func (t thread) retitle(title string) {
	t.edit(t.title, title, fmt.Sprintf("changed title from **~~%v~~** to **%v**", *t.title, title))
}

func (t thread) describe(description string) {
	t.edit(t.description, description, "changed the description")
}

// list words items as system comments do: "a b and c".
func list(format string, items []string) string {
	var words []string
	for i, item := range items {
		if i > 0 && i == len(items)-1 {
			words = append(words, "and")
		}
		words = append(words, fmt.Sprintf(format, item))
	}
	return strings.Join(words, " ")
}

func createComment(c *call, m *pb.MsgCreateComment) *pb.MsgCreateCommentResponse {
	c.needUser()
	var t thread
	if m.Parent == pb.CommentParent_COMMENT_PARENT_ISSUE {
		t = c.onIssue(c.issue(m.RepositoryId, m.ParentIid))
	} else {
		t = c.onPull(c.pull(m.RepositoryId, m.ParentIid))
	}
	comment := &pb.Comment{Creator: m.Creator, Body: m.Body, DiffHunk: m.DiffHunk, Path: m.Path, Position: m.Position}
	t.append(comment)
	t.save()
	c.report("CommentId", comment.Id)
	c.report("CommentIid", comment.CommentIid)
	return &pb.MsgCreateCommentResponse{Id: comment.Id}
}
