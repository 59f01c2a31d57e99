package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

var viewOp = op.New(op.Spec{
	Command: "pr view", Tool: "gh_pr_view",
	Summary:   "Read a whole pull request: description, checks, open threads, reviews, files, comments.",
	Examples:  []string{"pr view", "pr view 7 --jq '.threads[].id'"},
	OpenWorld: true, Paged: true,
}, view)

type viewInput struct {
	whichPull
	paging
}

type viewOutput struct {
	op.Done
	pullHeader
	description
	openItems
	Reviews  []remark `json:"reviews,omitempty"`
	Files    []string `json:"files,omitempty"`
	Comments []remark `json:"comments,omitempty"`
	paged
}

type pullHeader struct {
	Number    int    `json:"number"`
	Title     string `json:"title"`
	URL       string `json:"url"`
	Author    string `json:"author"`
	State     string `json:"state"`
	Base      string `json:"base"`
	Head      string `json:"head"`
	SHA       string `json:"sha"`
	Mergeable string `json:"mergeable,omitempty"`
	Review    string `json:"review,omitempty"`
	Resolved  int    `json:"resolved_threads,omitempty"`
}

// openItems are what stands between a pull request and its merge.
type openItems struct {
	Checks  map[state][]string `json:"checks,omitempty"`
	Threads []threadView       `json:"threads,omitempty"`
}

type threadView struct {
	ID       string   `json:"id"`
	At       string   `json:"at"`
	Outdated bool     `json:"outdated,omitempty"`
	Code     string   `json:"code,omitempty"`
	Comments []remark `json:"comments"`
}

func view(ctx context.Context, c *op.Call, in *viewInput) (out *viewOutput, err error) {
	p, pr, err := openPull(ctx, c, in.whichPull, allLists...)
	if err != nil {
		return nil, err
	}
	out = &viewOutput{Done: op.Done{Message: handoff.OutsideText}, pullHeader: headerOf(p, pr)}
	var files []string
	for _, f := range pr.Files.Nodes {
		files = append(files, fmt.Sprintf("%s +%d -%d", f.Path, f.Additions, f.Deletions))
	}
	if len(files) == 3000 {
		pr.missing = append(pr.missing, "files past GitHub's 3,000; pr diff has them all")
	}
	pages := newPager(in.paging, out)
	body := pages.divide(pr.Body)
	pages.describe(&out.description, body[:1])
	out.openItems = openItemsOf(pages, pr)
	out.Reviews = keep(pages, pages.remarks(verdicts(pr), false))
	out.Files = keep(pages, files)
	out.Comments = keep(pages, pages.remarks(pr.Comments.Nodes, true))
	pages.describe(&out.description, body[1:])
	out.paged, err = pages.finish(pr.missing)
	return out, err
}

// verdicts leaves out the reviews that only wrap comments on lines, and drafts.
func verdicts(pr *pull) []post {
	return slices.DeleteFunc(slices.Clone(pr.Reviews.Nodes), func(r post) bool {
		return r.ID == "" || r.State == "PENDING" || r.State == "COMMENTED" && r.Body == ""
	})
}

func headerOf(p *place, pr *pull) pullHeader {
	h := pullHeader{
		Number: pr.Number, Title: pr.Title, URL: pr.URL, Author: pr.Author.String(), State: strings.ToLower(pr.State),
		Base: pr.BaseRefName, Head: pr.HeadRefName, SHA: pr.HeadRefOid, Review: strings.ToLower(pr.ReviewDecision),
	}
	if from, _ := pr.from(p); !from.is(p.base) {
		h.Head = cmp.Or(from.owner, "(deleted)") + ":" + h.Head
	}
	if pr.State == "OPEN" {
		if h.Mergeable = strings.ToLower(pr.MergeStateStatus); pr.Mergeable != "MERGEABLE" {
			h.Mergeable = strings.ToLower(pr.Mergeable)
		}
		if pr.IsDraft {
			h.State = "draft"
		}
	}
	for _, t := range pr.ReviewThreads.Nodes {
		if t.IsResolved {
			h.Resolved++
		}
	}
	return h
}

func openItemsOf(pages *pager, pr *pull) openItems {
	items := openItems{Checks: map[state][]string{}}
	for _, s := range states {
		for _, check := range pr.checks().Nodes {
			if stateOf(cmp.Or(check.Conclusion, check.State)) == s && check.Name != "" && pages.keeps(check.Name) {
				items.Checks[s] = append(items.Checks[s], check.Name)
			}
		}
	}
	for _, t := range pr.ReviewThreads.Nodes {
		// Each remark is costed with its thread, which any page that has it repeats.
		shown := threadView{ID: t.ID, At: t.location(), Outdated: t.IsOutdated, Code: codeOf(t)}
		for _, r := range pages.remarks(t.Comments.Nodes, false) {
			if !t.IsResolved && pages.keeps([]any{shown.ID, shown.At, shown.Code, r, "id at code comments"}) {
				shown.Comments = append(shown.Comments, r)
			}
		}
		if shown.Comments != nil {
			items.Threads = append(items.Threads, shown)
		}
	}
	return items
}

// codeOf returns the end of a thread's hunk, which is the line in question.
func codeOf(t thread) string {
	const maxLines, maxBytes = 4, 120
	if len(t.Opening.Nodes) == 0 {
		return ""
	}
	lines := strings.Split(t.Opening.Nodes[0].DiffHunk, "\n")
	lines = lines[max(1, len(lines)-maxLines):]
	for i, line := range lines {
		lines[i] = text.Clip(line, maxBytes)
	}
	return strings.Join(lines, "\n")
}

func (h pullHeader) text(p *op.Page) {
	p.Line("%s %s", op.Ident.Of(fmt.Sprint("#", h.Number)), op.Strong.Of(text.Line(h.Title)))
	p.Line("%s by %s, %s into %s, at %.12s", h.State, op.Name.Of(h.Author), h.Head, h.Base, h.SHA)
	p.Field("url", h.URL)
	p.Field("mergeable", h.Mergeable)
	p.Field("review", h.Review)
}

func (items openItems) text(p *op.Page) {
	for _, s := range states {
		p.Field(string(s), text.Line(strings.Join(items.Checks[s], ", ")))
	}
	for _, t := range items.Threads {
		if t.Outdated {
			t.At += " (outdated)"
		}
		p.Line("\n%s %s", op.Strong.Of(text.Line(t.At)), op.Ident.Of(t.ID))
		p.Line("    %s", op.Faint.Of(text.Indent(t.Code, "    ")))
		writeRemarks(p, t.Comments)
	}
}

func (out *viewOutput) Text(p *op.Page) {
	out.pullHeader.text(p)
	quote(p, out.Body)
	out.openItems.text(p)
	writeSection(p, "Reviews", out.Reviews)
	if out.Files != nil {
		p.Line("\n%s", op.Strong.Of("Files"))
	}
	for _, f := range out.Files {
		p.Line("  %s", text.Line(f))
	}
	writeSection(p, "Comments", out.Comments)
	out.paged.text(p)
}
