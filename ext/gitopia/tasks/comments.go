package tasks

import (
	"context"
	"fmt"
	"time"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// quotes returns what people have said on an issue or a pull request, oldest first.
func quotes(ctx context.Context, f *forge.Forge, repo *pb.Repository, parent pb.CommentParent, number uint64, address string) ([]handoff.Quote, error) {
	comments, err := f.Node.Comments(repo, parent, number).Where(func(c *pb.Comment) bool { return !c.System }).All(ctx)
	if err != nil {
		return nil, err
	}
	authors := make([]string, len(comments))
	for i, c := range comments {
		authors[i] = c.Creator
	}
	names, all := f.NamesOf(ctx, authors), make([]handoff.Quote, len(comments))
	for i, c := range comments {
		q := handoff.Quote{Key: fmt.Sprint(address, "#", c.Id), Type: "comment", Text: c.Body, Author: names.Of(c.Creator), Time: time.Unix(c.CreatedAt, 0)}
		if q.Title = q.Author + " commented"; c.Path != "" {
			q.Type, q.Title = "review", fmt.Sprintf("%s on %s:%d", q.Author, c.Path, c.Position)
		}
		all[i] = q
	}
	return all, nil
}

// discussion is the latest comments. The memory has them all.
type discussion struct {
	Comments []remark `json:"comments"`
	Earlier  int      `json:"earlier_comments,omitempty"`
}

type remark struct {
	About string `json:"about"`
	Body  string `json:"body"`
}

func latest(all []handoff.Quote) discussion {
	const most, eachBytes = 10, 1000
	d := discussion{Comments: []remark{}, Earlier: max(0, len(all)-most)}
	for _, q := range all[d.Earlier:] {
		d.Comments = append(d.Comments, remark{text.Line(q.Title), text.Clip(q.Text, eachBytes)})
	}
	return d
}

func (d discussion) show(p *op.Page) {
	if d.Earlier > 0 {
		p.Line("\n%s", op.Faint.Of(text.Count(d.Earlier, "earlier comment is", "earlier comments are")+" in the memory."))
	}
	for _, c := range d.Comments {
		p.Line("\n%s\n    %s", op.Name.Of(c.About), text.Indent(c.Body, "    "))
	}
}
