package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/github/api"
)

const issueQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { issue(number: $number) {
		...post number url title state labels(first: 100) { nodes { name } }
		comments(first: 100, after: $after) { pageInfo { ...more } nodes { ...post } }
	} }
}` + postFields

type issue struct {
	post
	Number     int
	URL, Title string
	Labels     list[struct{ Name string }]
	Comments   list[post]

	missing []string
}

type whichIssue struct {
	Issue string `json:"issue" cli:"ISSUE" required:"true" usage:"its number or URL"`
	where
}

func openIssue(ctx context.Context, c *op.Call, in whichIssue) (*issue, error) {
	r, err := parseRef("issue", in.Issue)
	if err != nil || r.number == 0 {
		return nil, errNoNumber(in.Issue)
	}
	p, err := locate(ctx, c, in.Repo, r.repo)
	if err != nil {
		return nil, err
	}
	var whole *issue
	variables := p.base.variables(api.Variables{"number": r.number})
	for range maxPages {
		var data struct{ Repository struct{ Issue *issue } }
		err := p.GraphQL(ctx, issueQuery, variables, &data)
		switch page := data.Repository.Issue; {
		case page == nil:
			return nil, cmp.Or[error](err, op.Errorf(op.NotFound, "%s returned no issue %d", p.base.host, r.number))
		case whole == nil:
			whole = page
		default:
			whole.Comments.extend(page.Comments)
		}
		if err != nil {
			whole.missing = append(whole.missing, err.Error())
		}
		if err != nil || !whole.Comments.PageInfo.HasNextPage {
			break
		}
		variables["after"] = whole.Comments.PageInfo.EndCursor
	}
	if whole.Comments.PageInfo.HasNextPage {
		whole.missing = append(whole.missing, fmt.Sprintf("comments after the first %d", len(whole.Comments.Nodes)))
	}
	return whole, nil
}

var issueViewOp = op.New(op.Spec{
	Command: "issue view", Tool: "gh_issue_view",
	Summary:   "Read an issue and its discussion.",
	Examples:  []string{"issue view 12"},
	OpenWorld: true, Paged: true,
}, viewIssue)

type issueViewInput struct {
	whichIssue
	paging
}

type issueView struct {
	Number int      `json:"number"`
	Title  string   `json:"title"`
	URL    string   `json:"url"`
	Author string   `json:"author"`
	State  string   `json:"state"`
	Labels []string `json:"labels,omitempty"`
	description
	Comments []remark `json:"comments,omitempty"`
	paged
}

type issueViewOutput struct {
	op.Done
	issueView
}

func viewIssue(ctx context.Context, c *op.Call, in *issueViewInput) (*issueViewOutput, error) {
	found, err := openIssue(ctx, c, in.whichIssue)
	if err != nil {
		return nil, err
	}
	shown, err := found.view(in.paging)
	return &issueViewOutput{op.Done{Message: handoff.OutsideText}, shown}, err
}

func (i *issue) view(in paging) (v issueView, err error) {
	v = issueView{Number: i.Number, Title: i.Title, URL: i.URL, Author: i.Author.String(), State: strings.ToLower(i.State)}
	for _, label := range i.Labels.Nodes {
		v.Labels = append(v.Labels, label.Name)
	}
	pages := newPager(in, v)
	pages.describe(&v.description, pages.divide(i.Body))
	v.Comments = keep(pages, pages.remarks(i.Comments.Nodes, true))
	v.paged, err = pages.finish(i.missing)
	return v, err
}

func (v *issueView) text(p *op.Page) {
	p.Line("%s %s", op.Ident.Of(fmt.Sprint("#", v.Number)), op.Strong.Of(text.Line(v.Title)))
	p.Line("%s by %s, %s", v.State, op.Name.Of(v.Author), v.URL)
	p.Field("labels", text.Line(strings.Join(v.Labels, ", ")))
	quote(p, v.Body)
	writeSection(p, "Comments", v.Comments)
	v.paged.text(p)
}

func (out *issueViewOutput) Text(p *op.Page) { out.text(p) }
