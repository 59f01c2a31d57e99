package recall

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/view"
	"gcc-toolkit/core/workspace"
)

// The levels of detail.
const (
	Summary  = "summary"  // what the current branch needs
	Detailed = "detailed" // and the log of every branch in scope
	Full     = "full"     // with all the text of each entry
)

// The formats.
const (
	Markdown = "markdown"
	JSON     = "json"
	YAML     = "yaml"
)

// BytesPerToken converts a budget to the bytes that hold it.
const BytesPerToken = 4

// DefaultBudget is in tokens.
const DefaultBudget = 2000

// Request says what context is wanted.
type Request struct {
	Level, Format string
	Budget        int             // in tokens; 0 for no limit
	Scope         []*store.Branch // by default the current branch, among all the others
	Filter        store.Filter
	Query         string
	// Files are from the top of the worktree. With no query either, they default
	// to those now changed.
	Files []string
}

// Context is what an agent needs to carry on.
type Context struct {
	Data     Data
	Rendered string
	Omitted  int // entries that the budget left out
}

// Data is the selection, for programs.
type Data struct {
	Project       string         `json:"project_name"`
	Current       string         `json:"current_branch"`
	Level         string         `json:"level"`
	Goals         []roadmap.Goal `json:"goals,omitempty"`
	Pinned        []Note         `json:"pinned,omitempty"`
	Purpose       []string       `json:"purpose,omitempty"`
	Next          []Note         `json:"next_steps,omitempty"`
	Failing       []Note         `json:"failing_tests,omitempty"`
	Disagreements []string       `json:"disagreements,omitempty"`
	Compaction    []Note         `json:"compaction_summary,omitempty"`
	Recent        []Note         `json:"recent,omitempty"`
	Relevant      []Note         `json:"relevant,omitempty"`
	Abandoned     []string       `json:"abandoned,omitempty"`
	Branches      []BranchData   `json:"branches"`
	Summary       Counts         `json:"summary"`
	Filters       Filters        `json:"filters"`
}

// Note is an entry within a context.
type Note struct {
	Item
	Stale bool     `json:"stale,omitempty"`
	Next  []string `json:"next,omitempty"`
	Text  []string `json:"text,omitempty"` // details, notes and trace, as far as they fit

	entry *store.Entry
}

// BranchData is a branch, with those of its entries that were selected.
type BranchData struct {
	BranchItem
	Commits  []Item `json:"commits,omitzero"`
	CommitMD string `json:"commit_md,omitempty"`
	LogMD    string `json:"log_md,omitempty"`

	ref    event.Ref
	others []Note // the entries that no other section shows
}

// Counts sums up the branches returned, and what the budget left out beside entries.
type Counts struct {
	Active          int `json:"active_branches"`
	Archived        int `json:"archived_branches"`
	Returned        int `json:"returned_branches"`
	OmittedBranches int `json:"omitted_branches,omitempty"`
	OmittedGoals    int `json:"omitted_goals,omitempty"`
}

// Filters repeats the request's.
type Filters struct {
	Since string   `json:"since"`
	Tags  []string `json:"tags"`
	Scope []string `json:"scope"`
}

// Assemble selects the most vital part of the memory that fits the budget.
//
// The selection is a list of picks, most vital first, and the context is its
// longest prefix that fits once rendered. So the budget holds exactly, in any
// format, and the data and the text never differ.
func Assemble(ctx context.Context, m *workspace.Memory, req Request) (*Context, error) {
	s, err := newSelection(m, req)
	if err != nil {
		return nil, err
	}
	if req.Files == nil && strings.TrimSpace(req.Query) == "" {
		s.changed = findChanged(ctx, m.Workspace)
	}
	s.gather()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	fits := func(c *Context) bool { return req.Budget == 0 || len(c.Rendered) <= s.limit }
	c := s.build(len(s.picks))
	if !fits(c) {
		// Most often only the last few picks are too many.
		high, low := len(s.picks), len(s.picks)
		for step := 4; low > 0 && !fits(c); step *= 4 {
			high, low = low, max(0, low-step)
			c = s.build(low)
		}
		if more := sort.Search(max(0, high-low-1), func(i int) bool { return !fits(s.build(low + i + 1)) }); more > 0 {
			c = s.build(low + more)
		}
	}
	// Even the frame can be too much, and only Markdown can be cut.
	if req.Format == Markdown && !fits(c) {
		c.Rendered = text.Clip(c.Rendered, s.limit)
	}
	if req.Format == JSON || !fits(c) {
		c.Rendered = ""
	}
	return c, nil
}

// build returns the context made of the first n picks.
func (s *selection) build(n int) *Context {
	c := &Context{Data: s.frame, Omitted: s.entries}
	d := &c.Data
	for _, pick := range s.picks[:n] {
		pick.add(d)
	}
	if s.Scope == nil {
		slices.SortFunc(d.Branches, func(a, b BranchData) int { return strings.Compare(a.Name, b.Name) })
	}
	shown := map[event.ID]bool{}
	var notes []*Note
	for _, pick := range s.picks[:n] {
		if pick.note != nil && !shown[pick.note.entry.ID] {
			shown[pick.note.entry.ID] = true
			notes = append(notes, pick.note)
		}
	}
	c.Omitted = max(0, c.Omitted-len(notes))
	if s.Level != Summary {
		s.listByBranch(d, notes)
	}
	for _, b := range d.Branches {
		if b.Status == event.Active {
			d.Summary.Active++
		}
	}
	d.Branches = op.NonNil(d.Branches)
	d.Summary.Returned, d.Summary.Archived = len(d.Branches), len(d.Branches)-d.Summary.Active
	d.Summary.OmittedBranches -= len(d.Branches)
	d.Summary.OmittedGoals -= len(d.Goals)
	c.Rendered = c.render(s.Format)
	return c
}

// listByBranch gives each branch its selected entries, oldest first.
func (s *selection) listByBranch(d *Data, notes []*Note) {
	slices.SortFunc(notes, func(a, b *Note) int { return cmp.Compare(a.entry.Key, b.entry.Key) })
	byOwner := map[event.Ref][]*Note{}
	for _, note := range notes {
		owner := s.owner(note.entry)
		byOwner[owner] = append(byOwner[owner], note)
	}
	for i := range d.Branches {
		b := &d.Branches[i]
		b.Commits = []Item{}
		var commits, traces strings.Builder
		for _, note := range byOwner[b.ref] {
			item := note.Item
			item.Branch = ""
			if b.Commits = append(b.Commits, item); !s.lineage.Has(note.entry.Event) {
				b.others = append(b.others, *note)
			}
			if s.Level == Full {
				commits.WriteString(view.Commits.Entry(note.entry))
				traces.WriteString(view.Traces.Entry(note.entry))
			}
		}
		if s.Level == Full {
			b.CommitMD, b.LogMD = view.Commits.Heading(b.Name)+commits.String(), view.Traces.Heading(b.Name)+traces.String()
			s.m.Redact(b)
		}
	}
}
