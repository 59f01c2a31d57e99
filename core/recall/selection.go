package recall

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// selection is a context being gathered.
type selection struct {
	Request
	m       *workspace.Memory
	tree    *codelink.Tree
	changed func() []string // nil unless the files now changed are wanted

	focus    []*store.Branch // the branches whose work is to be carried on
	lineage  store.Reach     // all that they build on
	listed   []*store.Branch
	mergedIn map[event.Ref]store.Reach // by listed branch, when tags reach merged work

	limit   int // bytes
	unit    int // a hundredth of the limit, in bytes of Markdown
	frame   Data
	picks   []pick
	used    int // bytes of Markdown that the picks will about take
	taken   map[index.Key]bool
	entries int // that a context without a budget would hold
	hidden  int // that the last walk through history passed over as no longer true
}

// pick is one thing that a context may hold.
type pick struct {
	add  func(*Data)
	size int
	note *Note // if it is an entry
}

func newSelection(m *workspace.Memory, req Request) (*selection, error) {
	s := &selection{Request: req, m: m, tree: codelink.NewTree(m.Call, m.Top), focus: req.Scope, taken: map[index.Key]bool{}, limit: math.MaxInt32}
	if req.Scope == nil {
		current, err := m.Current()
		if err != nil {
			return nil, err
		}
		s.focus = []*store.Branch{current}
	}
	if req.Budget > 0 {
		s.limit = min(req.Budget, s.limit/BytesPerToken) * BytesPerToken
	}
	if s.unit = s.limit / 100; req.Format != Markdown {
		s.unit /= 3 // keys and quotes take the rest
	}
	s.lineage = m.Lineage(s.focus...)
	s.frame = Data{Project: text.Clip(m.Project().Name, 100), Current: m.CurrentName(), Level: req.Level}
	s.frame.Filters.Tags = append([]string{}, req.Filter.Tags...)
	if req.Filter.Since != 0 {
		s.frame.Filters.Since = req.Filter.Since.Date()
	}
	s.listBranches()
	m.Redact(&s.frame)
	return s, nil
}

// listBranches finds the branches to return. Under a filter, those are the ones
// with an entry that passes it.
func (s *selection) listBranches() {
	const lineSize = 40
	most := 8*s.unit/lineSize + 10 // that could be shown, unless the level is about them
	if s.Level != Summary {
		most = 30*s.unit/lineSize + 10
	}
	all, unread := s.Scope, 0
	if all == nil {
		limit := most
		if !s.Filter.IsZero() || s.Budget == 0 {
			limit = -1
		}
		if all = s.m.Branches(limit); len(all) == limit {
			totals := s.m.Totals()
			unread = totals.Active + totals.Archived - limit
		}
	}
	s.mergedIn = map[event.Ref]store.Reach{}
	passes := s.m.HasPassing(s.Filter, len(all))
	if s.Scope != nil && len(s.Filter.Tags) > 0 {
		passes = func(b *store.Branch) bool {
			s.mergedIn[b.Ref] = s.m.WithMerged(b.Ref)
			return s.m.Newest(s.m.Within(s.mergedIn[b.Ref]), s.Filter) != nil
		}
	}
	for _, b := range all {
		s.frame.Filters.Scope = append(s.frame.Filters.Scope, b.Name())
		if s.Filter.IsZero() || passes(b) {
			s.listed = append(s.listed, b)
		}
	}
	if s.Scope == nil {
		s.frame.Filters.Scope = s.frame.Filters.Scope[:min(len(all), most)]
		slices.Sort(s.frame.Filters.Scope)
	}
	s.frame.Summary.OmittedBranches = len(s.listed) + unread
}

// owner returns the listed branch that an entry is shown under.
func (s *selection) owner(e *store.Entry) event.Ref {
	if _, listed := s.mergedIn[e.Branch]; !listed {
		for _, b := range s.Scope {
			if s.mergedIn[b.Ref].Has(e.Event) {
				return b.Ref
			}
		}
	}
	return e.Branch
}

// reach returns all the history that this level can show.
func (s *selection) reach() store.Reach {
	if s.Level == Summary {
		return s.lineage
	}
	reach := maps.Clone(s.lineage)
	for _, b := range s.listed {
		reach[b.Ref] = event.MaxClock
	}
	return reach
}

// holds reports whether an entry is still true here. A correction counts only
// where it can be seen, so an abandoned experiment takes nothing with it.
func (s *selection) holds(e *store.Entry) bool {
	fate := s.m.Fate(e.ID)
	return !fate.Forgotten && !slices.ContainsFunc(slices.Concat(fate.SupersededBy, fate.Dropped), func(later *event.Event) bool {
		return s.lineage.Has(later) || !s.lineage.Has(e.Event) && later.Branch == e.Branch
	})
}

// take adds picks until they have used a percentage of the budget, though
// always the first. It reports whether it took them all.
func (s *selection) take(percent int, picks iter.Seq[pick]) bool {
	start := s.used
	for p := range picks {
		if s.used > start && s.used-start+p.size > percent*s.unit || s.used > s.limit {
			return false
		}
		if p.note != nil {
			s.taken[p.note.entry.Key] = true
		}
		s.picks, s.used = append(s.picks, p), s.used+p.size
	}
	return true
}

// line returns a pick that adds a line of text to a section.
func (s *selection) line(section func(*Data) *[]string, line string, percent int) pick {
	s.m.Redact(&line)
	line = text.Clip(text.Line(line), max(80, percent*s.unit))
	return pick{add: func(d *Data) { *section(d) = append(*section(d), line) }, size: len(line) + 3}
}

// entry returns a pick that adds an entry to a section, with up to room bytes
// of its text. With no section it is shown under its branch alone.
func (s *selection) entry(section func(*Data) *[]Note, e *store.Entry, room int) pick {
	if s.Level == Full {
		if room = 25 * s.unit; e.Brief && s.Budget == 0 {
			e = cmp.Or(s.m.Entry(e.Key), e)
		}
	}
	return s.noted(section, s.note(e, room))
}

func (s *selection) noted(section func(*Data) *[]Note, note *Note) pick {
	s.m.Redact(note)
	p := pick{add: func(*Data) {}, size: len(note.markdown(s.frame.Current)), note: note}
	if section != nil {
		p.add = func(d *Data) { *section(d) = append(*section(d), *note) }
	}
	return p
}

func (s *selection) note(e *store.Entry, room int) *Note {
	const maxItems, subject = 20, 160
	note := &Note{Item: NewItem(s.m.Tx, e), entry: e}
	note.Branch = e.Branch.Name()
	// A correction out of reach is worth a mention only if the entry's own branch has taken it.
	if note.Superseded && !slices.ContainsFunc(s.m.Fate(e.ID).SupersededBy, s.m.WithMerged(e.Branch).Has) {
		note.Superseded, note.SupersededBy = false, nil
	}
	if s.Budget > 0 {
		note.Tags, note.Files = note.Tags[:min(len(note.Tags), maxItems)], note.Files[:min(len(note.Files), maxItems)]
	}
	longest := max(subject, min(room, 25*s.unit))
	if s.Level != Summary || s.Budget == 0 {
		longest = max(longest, 10*s.unit)
	}
	if s.Level == Summary {
		// The data says no more than the text does.
		note.Type, note.Tags, note.MergedCommits = "", nil, nil
		if !e.TestsFailed {
			note.TestsPassed = nil
		}
		if room == 0 {
			note.Files = nil
		}
	}
	note.Message, note.Summary = text.Clip(note.Message, longest), text.Clip(note.Summary, longest)
	if room == 0 {
		return note
	}
	note.Stale = s.tree.Stale(e.Files)
	texts := append(slices.Clone(e.Details), e.Notes)
	for label, part := range e.Trace.Parts {
		if part != "" {
			texts = append(texts, label+": "+part)
		}
	}
	note.Text = within(room-len(note.Message), texts)
	return note
}

// within returns the first texts that fit in room, the last of them cut short.
func within(room int, texts []string) (kept []string) {
	const least = 24
	for _, t := range texts {
		if t = strings.TrimSpace(t); t != "" && room >= least {
			kept = append(kept, text.Clip(t, room))
			room -= len(t) + len("  > \n")
		}
	}
	return kept
}
