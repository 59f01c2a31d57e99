package github

import (
	"strings"

	"gcc-toolkit/core/op"
)

// remark is a comment or a review, or a part of a long one.
type remark struct {
	By        string `json:"by"`
	State     string `json:"state,omitempty"`
	Date      string `json:"date,omitempty"`
	Body      string `json:"body,omitempty"`
	Continued bool   `json:"continued,omitempty"`
}

func (p *pager) remarks(posts []post, dated bool) (remarks []remark) {
	for _, post := range posts {
		for i, part := range p.divide(post.Body) {
			r := remark{By: post.Author.String(), State: strings.ToLower(post.State), Body: part, Continued: i > 0}
			if dated {
				r.Date = post.CreatedAt.Format("2006-01-02")
			}
			remarks = append(remarks, r)
		}
	}
	return remarks
}

// quote writes another person's text so that it cannot pass for ours.
func quote(p *op.Page, s string) {
	for line := range strings.Lines(strings.TrimSpace(s)) {
		p.Line("  %s %s", op.Faint.Of("|"), strings.TrimRight(line, "\r\n"))
	}
}

func writeRemarks(p *op.Page, remarks []remark) {
	for i, r := range remarks {
		if i == 0 || !r.Continued {
			p.Line("  %s %s", op.Name.Of(r.By), op.Faint.Of(strings.TrimSpace(r.State+" "+r.Date)))
		}
		quote(p, r.Body)
	}
}

func writeSection(p *op.Page, title string, remarks []remark) {
	if remarks != nil {
		p.Line("\n%s", op.Strong.Of(title))
		writeRemarks(p, remarks)
	}
}
