package recall

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/search"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// gather makes the picks, most vital first. Each kind has a share of the budget,
// so that five hundred pins cannot crowd out the next steps; what is left over
// goes round again.
func (s *selection) gather() {
	const all = 1000
	goals, branches := s.goals(), s.branches()
	s.take(12, goals)
	s.take(35, s.pinned())
	s.take(10, s.purposes)
	s.take(15, s.nextSteps)
	s.take(8, s.failures)
	s.take(10, s.disagreements)
	s.take(25, s.compaction)
	s.take(15, s.history(s.lineage, 3, 10))
	s.take(25, s.relevant)
	s.take(8, s.abandoned)
	s.take(8, branches)
	s.take(all, goals)
	s.take(30, s.pinned())
	s.take(all, branches)
	// A budget is a ceiling. Past a point, one more old subject line tells an agent
	// less than the tokens that it costs.
	reach, older := s.reach(), all
	if s.Level == Summary && s.Budget > 0 {
		older = 25
	}
	if s.take(older, s.history(reach, 0, -1)) {
		s.entries = len(s.taken)
	} else {
		s.entries = s.m.CountNarrowed(reach, s.Filter) - s.hidden
	}
}

// resumable returns a sequence that goes on from where the last loop over it stopped.
func resumable[T any](items []T, toPick func(T) pick) iter.Seq[pick] {
	return func(yield func(pick) bool) {
		for len(items) > 0 && yield(toPick(items[0])) {
			items = items[1:]
		}
	}
}

// goals yields the open goals before those that are done.
func (s *selection) goals() iter.Seq[pick] {
	current, _ := roadmap.Current(s.m.Tx, s.m.Project())
	goals := roadmap.Goals(current)
	s.frame.Summary.OmittedGoals = len(goals)
	isDone := func(g roadmap.Goal) bool { return g.Done }
	open := slices.DeleteFunc(slices.Clone(goals), isDone)
	done := slices.DeleteFunc(goals, func(g roadmap.Goal) bool { return !g.Done })
	return resumable(append(open, done...), func(goal roadmap.Goal) pick {
		s.m.Redact(&goal)
		goal.Text = text.Clip(goal.Text, max(80, 6*s.unit))
		return pick{add: func(d *Data) { d.Goals = append(d.Goals, goal) }, size: len(goal.Text) + 7}
	})
}

func (s *selection) branches() iter.Seq[pick] {
	return resumable(s.listed, func(b *store.Branch) pick {
		data := BranchData{BranchItem: NewBranchItem(b), ref: b.Ref}
		s.m.Redact(&data)
		if s.Budget > 0 {
			data.Tags = data.Tags[:min(len(data.Tags), 10)]
		}
		data.Description = text.Clip(data.Description, max(200, 3*s.unit))
		return pick{add: func(d *Data) { d.Branches = append(d.Branches, data) }, size: len(data.markdown())}
	})
}

// marked yields the entries of the lineage that are in a sparse set and still hold.
func (s *selection) marked(set index.Set) iter.Seq[*store.Entry] {
	return func(yield func(*store.Entry) bool) {
		for e := range s.m.Log(s.m.Among(s.lineage, set), s.Filter) {
			if s.holds(e) && !yield(e) {
				return
			}
		}
	}
}

// preferenceTags pin an entry, as gcc-mcp's users were taught to.
var preferenceTags = []string{"preference", "preferences"}

// IsPinned reports whether context always shows an entry.
func IsPinned(e *store.Entry) bool {
	return e.Source == "" && (e.Pin || store.MatchTags(preferenceTags, e.Tags))
}

func (s *selection) pinned() iter.Seq[pick] {
	set := index.Any(s.m.With(store.Marked, store.Pinned), s.m.With(store.Tagged, preferenceTags...))
	return func(yield func(pick) bool) {
		for e := range s.marked(set) {
			if IsPinned(e) && !s.taken[e.Key] && !yield(s.entry(func(d *Data) *[]Note { return &d.Pinned }, e, 6*s.unit)) {
				return
			}
		}
	}
}

func purpose(b *store.Branch) string {
	return b.Name() + Bracket(Marks{Source: b.State.Source}.Words()) + ": " + b.State.Description
}

func (s *selection) purposes(yield func(pick) bool) {
	for _, b := range s.focus {
		if b.Ref != event.Main && b.State.Description != "" && !yield(s.line(func(d *Data) *[]string { return &d.Purpose }, purpose(b), 10)) {
			return
		}
	}
}

// ours returns the newest of a branch's entries in a set that was not left for
// an agent in another worktree of this clone, if it still holds.
func (s *selection) ours(b *store.Branch, set index.Set) (found *store.Entry) {
	const lookBack = 50
	seen := 0
	for e := range s.m.Log(set.And(s.m.With(store.OnBranch, string(b.Ref))), s.Filter) {
		here := e.Clone == s.m.Clone()
		elsewhere := here && s.m.Repo != nil && e.Code.Worktree != s.m.Worktree() && s.m.Repo.HasWorktree(e.Code.Worktree)
		if !elsewhere {
			found = e
		}
		if seen++; found != nil || seen == lookBack {
			break
		}
	}
	if found == nil || !s.holds(found) {
		return nil
	}
	return found
}

func (s *selection) nextSteps(yield func(pick) bool) {
	for _, b := range s.focus {
		if e := s.ours(b, s.m.With(store.Marked, store.HasNext)); e != nil {
			note := s.note(e, 0)
			note.Next = within(max(200, 12*s.unit), e.Next)
			// Only its steps are shown here, so the entry is still to be taken.
			p := s.noted(func(d *Data) *[]Note { return &d.Next }, note)
			if p.note = nil; !yield(p) {
				return
			}
		}
	}
}

// failures yields each branch's last checkpoint, if its tests failed.
func (s *selection) failures(yield func(pick) bool) {
	for _, b := range s.focus {
		// A trunk can hold thousands of merges and little else, so they are not read.
		work := s.m.With(store.OnBranch, string(b.Ref)).Without(s.m.With(store.OfType, store.TypeMerge).Has)
		for e := range s.m.Log(work, store.Filter{}) {
			if e.Type == event.TypeSummary || e.Source != "" && !e.TestsFailed || !s.holds(e) {
				continue
			}
			if e.TestsFailed && s.Filter.Passes(e) && !yield(s.entry(func(d *Data) *[]Note { return &d.Failing }, e, 8*s.unit)) {
				return
			}
			break
		}
	}
}

// compaction yields the last summary, until enough work has followed to outdate it.
func (s *selection) compaction(yield func(pick) bool) {
	const lifetime = 10 // entries
	own, oldest := s.m.With(store.OnBranch, string(s.focus[0].Ref)), index.Newest
	for range lifetime {
		oldest = cmp.Or(own(oldest-1), oldest)
	}
	if e := s.ours(s.focus[0], s.m.With(store.OfType, event.TypeSummary).Between(oldest, index.Newest)); e != nil {
		yield(s.entry(func(d *Data) *[]Note { return &d.Compaction }, e, 25*s.unit))
	}
}

// history yields up to limit entries of a reach that are not yet taken, newest
// first: the first few with their text, and the others as one line.
func (s *selection) history(reach store.Reach, long, limit int) iter.Seq[pick] {
	return func(yield func(pick) bool) {
		n := 0
		s.hidden = 0
		untaken := s.m.Within(reach).Without(func(key index.Key) bool { return s.taken[key] })
		for e := range s.m.Log(untaken, s.Filter) {
			if e.Type == event.TypeSummary || !s.holds(e) {
				s.hidden++
				continue
			}
			section, room := func(d *Data) *[]Note { return &d.Recent }, 0
			if !s.lineage.Has(e.Event) {
				section = nil
			}
			if n < long {
				room = 6 * s.unit
			}
			if n++; !yield(s.entry(section, e, room)) || n == limit {
				return
			}
		}
	}
}

// relevant yields what the query finds, then what touched the files in question.
func (s *selection) relevant(yield func(pick) bool) {
	const maxHits, maxFiles = 12, 20
	offer := func(e *store.Entry, snippet string) bool {
		if s.taken[e.Key] || e.Type == event.TypeSummary || !s.holds(e) {
			return true
		}
		note := s.note(e, 5*s.unit)
		if e.Brief || slices.ContainsFunc(note.Text, func(t string) bool { return strings.HasSuffix(t, "…") }) {
			note.Text = within(5*s.unit, append([]string{snippet}, note.Text...))
		}
		return yield(s.noted(func(d *Data) *[]Note { return &d.Relevant }, note))
	}
	files := s.Files
	if strings.TrimSpace(s.Query) != "" {
		for _, hit := range search.Find(s.m.Tx, search.Query{Text: s.Query, Limit: maxHits, Filter: s.Filter, Reach: s.lineage, Snippets: true}) {
			if !offer(hit.Entry, hit.Snippet) {
				return
			}
		}
	} else if s.changed != nil {
		files = s.changed()
	}
	hits := 0
	for e := range s.marked(s.m.With(store.Touching, files[:min(len(files), maxFiles)]...)) {
		if hits++; !offer(e, "") || hits == maxHits {
			return
		}
	}
}

// abandoned yields what was tried and dropped: the purpose and the reason, but
// none of the work.
func (s *selection) abandoned(yield func(pick) bool) {
	const maxBranches = 8
	for _, b := range s.m.BranchesWith(event.Abandoned, maxBranches) {
		line := purpose(b)
		if b.State.Reason != "" {
			line += "; dropped because: " + b.State.Reason
		}
		if s.Filter.IsZero() && !yield(s.line(func(d *Data) *[]string { return &d.Abandoned }, line, 4)) {
			return
		}
	}
}
