package memory

import (
	"cmp"
	"context"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var logOp = op.New(op.Spec{
	Command: "log", Tool: "gcc_log",
	Summary:  "List a branch's newest entries, oldest first.",
	Doc:      "It lists the branch's own checkpoints and merges. With --tags or --merged it reaches the merged work too.",
	Examples: []string{"log --oneline", "log main --graph", "log --tags auth --since 2026-04-01"},
	Lenient:  true, Paged: true,
}, workspace.Reading(log))

type logInput struct {
	op.Where
	Branch string `json:"branch" cli:"BRANCH --branch" complete:"branch" usage:"a context branch, if not the current one"`
	Limit  int    `json:"limit" cli:"--limit -n" default:"20" help:"0 for all"`
	filterInput
	Merged  bool   `json:"merged" help:"include merged work"`
	Before  string `json:"before" unlisted:"true" complete:"id" usage:"only entries older than this id"`
	Oneline bool   `json:"-" cli:"--oneline" usage:"one line for each entry"`
	Graph   bool   `json:"-" cli:"--graph" usage:"draw all that the branch builds on, newest first"`
	workspace.Redaction
}

type logOutput struct {
	op.Done
	Branch  string        `json:"branch"`
	Count   int           `json:"count"`
	Entries []recall.Item `json:"entries"`
	// Before is the argument that lists the older entries, if there are any.
	Before string `json:"before,omitempty"`

	oneline bool
	graph   []graphRow // newest first
}

func log(_ context.Context, m *workspace.Memory, in *logInput) (*logOutput, error) {
	filter, err := in.filter()
	if err != nil {
		return nil, err
	}
	b, err := m.Pick(in.Branch)
	if err != nil {
		return nil, err
	}
	reach := store.Own(b.Ref)
	if in.Graph {
		reach = m.Lineage(b)
	} else if in.Merged || len(filter.Tags) > 0 {
		reach = m.WithMerged(b.Ref)
	}
	set, err := olderThan(m, m.Within(reach), in.Before)
	if err != nil {
		return nil, err
	}

	out := &logOutput{Branch: b.Name(), Entries: []recall.Item{}, oneline: in.Oneline}
	drawing := graph{tx: m.Tx, lanes: []event.Ref{b.Ref}}
	for e := range m.Log(set, filter) {
		if in.Limit > 0 && len(out.Entries) == in.Limit {
			out.Before = out.Entries[in.Limit-1].ID
			break
		}
		if in.Limit <= 0 && e.Brief {
			e = cmp.Or(m.Entry(e.Key), e)
		}
		item := recall.NewItem(m.Tx, e)
		if e.Branch != b.Ref {
			item.Branch = e.Branch.Name()
		}
		if out.Entries = append(out.Entries, item); in.Graph {
			out.graph = append(out.graph, drawing.next(e))
		}
	}
	slices.Reverse(out.Entries)
	out.Count, out.Message = len(out.Entries), entries(len(out.Entries))+" on "+b.Name()
	if out.Before != "" {
		out.Message += "; for older ones, give before=" + out.Before
	}
	return out, nil
}

// olderThan returns the members of set that come before an entry, if id names one.
func olderThan(m *workspace.Memory, set index.Set, id string) (index.Set, error) {
	if id == "" {
		return set, nil
	}
	entry, err := findEntry(m, id)
	if err != nil {
		return nil, err
	}
	return set.Between(1, entry.Key-1), nil
}

func (out *logOutput) Text(p *op.Page) {
	switch {
	case out.graph != nil:
		between := ""
		for i, item := range slices.Backward(out.Entries) {
			row := out.graph[len(out.graph)-1-i]
			p.Line("%s%s %s%s", between+row.before(), op.Ident.Of(item.ID), text.Subject(item.Title()), marks(item))
			between = row.after()
		}
	case out.oneline:
		for _, item := range out.Entries {
			p.Line("%s %s %s%s", op.Ident.Of(item.ID), item.Type, text.Subject(item.Message), marks(item))
		}
	case out.Count == 0:
		out.Done.Text(p)
	default:
		if out.Before != "" {
			p.Line("%s\n", op.Faint.Of("(older entries: --before "+out.Before+", or -n 0 for all)"))
		}
		for _, item := range out.Entries {
			p.Line("%s %s %s%s", op.Ident.Of(item.ID), op.Faint.Of(minute(item.Timestamp)), item.Type, marks(item))
			p.Line("    %s", text.Indent(item.Title(), "    "))
		}
	}
}

func minute(t event.Time) string { return t.UTC().Format("2006-01-02 15:04") }

func marks(item recall.Item) op.Styled { return op.Name.Of(text.Line(recall.Bracket(item.Remarks()))) }
