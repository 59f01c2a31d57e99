package memory

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/search"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var searchOp = op.New(op.Spec{
	Command: "search", Tool: "gcc_search",
	Summary:  "Search all memory with a question, identifier, path or error text.",
	Doc:      "The words are only ever words: there is no query syntax.",
	Examples: []string{"search why did we stop using the redis queue", "search parseHTTPRequest -n 3", "search -- --force"},
	Lenient:  true, Paged: true,
}, workspace.Reading(find))

type searchInput struct {
	op.Where
	Query  string `json:"query" cli:"WORDS..." required:"true" usage:"what to look for"`
	Limit  int    `json:"limit" cli:"--limit -n" default:"10" min:"1" max:"1000" usage:"how many results"`
	Branch string `json:"branch" complete:"branch" usage:"only this branch, and the work merged into it"`
	filterInput
	workspace.Redaction
}

type resultsOutput struct {
	op.Done
	Results []result `json:"results"`
}

type result struct {
	ID        string     `json:"id"`
	Branch    string     `json:"branch"`
	Message   string     `json:"message"`
	Timestamp event.Time `json:"timestamp"`
	Snippet   string     `json:"snippet"`
	Stale     bool       `json:"stale"`
	Abandoned bool       `json:"abandoned,omitempty"`
	// Outcome is how the entry's branch ended, if it has.
	Outcome string `json:"outcome,omitempty"`
	recall.Marks
}

func newResult(m *workspace.Memory, tree *codelink.Tree, e *store.Entry, snippet string) result {
	const maxMessage = 1000
	b := m.BranchByRef(e.Branch)
	r := result{
		ID: e.Label(), Branch: b.Name(), Message: text.Clip(e.Title(), maxMessage), Timestamp: e.Time, Snippet: snippet,
		Stale: tree.Stale(e.Files), Abandoned: b.Status() == event.Abandoned, Marks: recall.MarksOf(m.Tx, e),
	}
	if r.Abandoned {
		r.Outcome = text.Clip(b.State.Reason, maxMessage)
	}
	return r
}

func find(_ context.Context, m *workspace.Memory, in *searchInput) (*resultsOutput, error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	query := search.Query{Text: in.Query, Limit: in.Limit, Filter: filter, Snippets: true}
	if strings.TrimSpace(in.Branch) != "" {
		b, err := m.Branch(in.Branch)
		if err != nil {
			return nil, err
		}
		query.Reach = m.WithMerged(b.Ref)
	}
	out := &resultsOutput{Results: []result{}}
	tree := codelink.NewTree(m.Call, m.Top)
	for _, hit := range search.Find(m.Tx, query) {
		if hit.Entry != nil {
			out.Results = append(out.Results, newResult(m, tree, hit.Entry, hit.Snippet))
		} else {
			out.Results = append(out.Results, result{ID: roadmapID, Message: "The roadmap", Timestamp: hit.Roadmap.Time, Snippet: hit.Snippet})
		}
	}
	out.Message = text.Count(len(out.Results), "result", "results")
	return out, nil
}

func (out *resultsOutput) Text(p *op.Page) {
	if len(out.Results) == 0 {
		out.Done.Text(p)
	}
	for _, r := range out.Results {
		words := r.Words()
		if r.Abandoned {
			words = append(words, "abandoned")
		}
		if r.Stale {
			words = append(words, "stale")
		}
		subject := text.Clip(text.Subject(r.Message), 200)
		p.Line("%s %s %s%s", op.Ident.Of(r.ID), op.Faint.Of(strings.TrimSpace(r.Timestamp.Date()+" "+r.Branch)), subject, op.Name.Of(text.Line(recall.Bracket(words))))
		for _, line := range []string{r.Snippet, r.Outcome} {
			if line != "" && line != subject {
				p.Line("    %s", text.Line(line))
			}
		}
	}
}

var whyOp = op.New(op.Spec{
	Command: "why", Tool: "gcc_why",
	Summary:  "Find the checkpoints behind a file, folder or line.",
	Doc:      "It follows renames, and does not mind rebases or squash merges.",
	Examples: []string{"why internal/queue", "why internal/queue/retry.go:42"},
	Lenient:  true, Paged: true,
}, workspace.Reading(why))

type whyInput struct {
	op.Where
	Path  string `json:"path" cli:"PATH" required:"true" help:"PATH or PATH:LINE"`
	Line  int    `json:"line" usage:"a line of the file" cli:"-" min:"0" unlisted:"true"`
	Limit int    `json:"limit" cli:"--limit -n" default:"10" min:"1" max:"1000" usage:"how many results"`
	workspace.Redaction
}

func why(ctx context.Context, m *workspace.Memory, in *whyInput) (*resultsOutput, error) {
	path, line := in.Path, in.Line
	if at := strings.LastIndexByte(path, ':'); at > 0 {
		if n, err := strconv.Atoi(path[at+1:]); err == nil && n > 0 {
			path, line = path[:at], n
		} else if strings.Trim(path[at+1:], "0123456789-,") == "" {
			return nil, op.BadField("path", "must end in one line number, from 1 up").Hintf("give it as %s:42", path[:at])
		}
	}
	tree := codelink.NewTree(m.Call, m.Top)
	if path = tree.Path(m.Call.Dir, path); path == "." {
		return nil, op.BadField("path", "is the whole worktree").Hintf("name a file or folder in it, or use log")
	}
	reasons, err := tree.Why(ctx, m.Tx, m.Repo, path, line, in.Limit)
	if err != nil {
		return nil, err
	}
	out := &resultsOutput{op.Done{Message: text.Count(len(reasons), "checkpoint names ", "checkpoints name ") + path}, []result{}}
	for _, reason := range reasons {
		e := reason.Entry
		r := newResult(m, tree, e, text.Clip(text.Line(cmp.Or(e.Notes, strings.Join(e.Details, "; "), e.Trace.Thought)), 300))
		if merge := m.MergeOf(e); merge != nil {
			r.Outcome = text.Clip(merge.Title(), 300)
		}
		out.Results = append(out.Results, r)
	}
	if line > 0 && len(reasons) > 0 && !reasons[0].Wrote {
		m.Call.Notify("no checkpoint is known to have written line %d; these name the file", line)
	}
	return out, nil
}
