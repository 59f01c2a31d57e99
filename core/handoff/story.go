package handoff

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// Story is what may be published of the work on a git branch. It has no
// private entry, trace, summary of a conversation or quoted text.
type Story struct {
	Branch    string // the context branch that belongs to the work, if one does
	Issue     string // the address that it is linked to
	Goal      string
	Closes    string // a reference in the forge's own form, which the caller sets
	Decisions []Point
	Dropped   []Point
	Tests     []Point
	Next      []string
	// Partial says that others wrote the description from memory that is not here.
	// Their sections then stay, and this story gets one of its own.
	Partial bool

	newest    string // the id of its newest checkpoint
	ownsLater bool   // the description's later work is in this story
}

// Point is a statement, and its reasons.
type Point struct {
	Text    string
	Reasons []string
}

// maxEntries bounds the search for a git branch's entries on a long-lived
// context branch.
const maxEntries = 5000

// Tell gathers the story of a git branch, for its pull request if it has one, whose
// description is given. It comes from the context branch that is linked to the pull
// request or named after the git branch. Failing those, the current one gives the
// entries saved on that git branch.
func Tell(ctx context.Context, m *workspace.Memory, gitBranch, pull, description string) (*Story, error) {
	current, err := m.Current()
	if err != nil {
		return nil, err
	}
	names := NamesOf(ctx, m.Repo, gitBranch).withoutTrunk(ctx, m)
	s, b := &Story{}, cmp.Or(Pull.Find(m, pull), names.namesake(m))
	own := b != nil && !m.IsTrunk(b)
	if !own {
		b = current
	}
	// A name can be used again after its pull request was merged.
	var since event.Time
	if slices.ContainsFunc(b.State.Tags, func(tag string) bool { return strings.HasPrefix(tag, string(Pull)) && tag != string(Pull)+pull }) {
		since = b.State.MergedAt
		if b.Status() == event.Merged && Pull.Of(b) != pull {
			b, own = current, false // which has had the checkpoints since
		}
	}
	var latest *store.Entry
	seen, foreign, reach := 0, false, m.WithMerged(b.Ref)
	for brief := range m.Log(m.Within(reach), store.Filter{}) {
		if seen++; seen > maxEntries || brief.Time < since {
			break
		}
		if brief.Source != "" || brief.Merge != nil {
			continue
		}
		if !own && !names.saved(brief.Code.Branch, brief.Time) {
			foreign = true
			continue
		}
		if fate := m.Fate(brief.ID); brief.Private || brief.Type == event.TypeSummary || fate.Forgotten || fate.SupersededBy != nil {
			continue
		}
		e := m.Entry(brief.Key)
		if latest == nil {
			latest, s.newest = e, e.ID.Short()
		}
		s.add(e)
	}
	slices.Reverse(s.Decisions)
	slices.Reverse(s.Tests)
	if latest != nil && latest.TestsFailed {
		s.Tests = append(s.Tests, Point{Text: "The latest checkpoint reports failing tests."})
	}
	if own || !m.IsTrunk(b) && !foreign && latest != nil {
		if s.Branch = b.Name(); since == 0 {
			s.Goal, s.Issue = b.State.Description, Issue.Of(b)
		}
	}
	holds := func(id string) bool {
		e, err := m.Resolve(id)
		if err != nil || !reach.Has(e) {
			return false
		}
		entry := store.EntryOf(e) // nil once it is purged
		return own || entry == nil || names.saved(entry.Code.Branch, entry.Time)
	}
	written := sources(description)
	if id := cmp.Or(written["decisions"], written["tests"]); id != "" {
		s.Partial = !holds(id)
	} else {
		s.Partial = b.State.Source == pull || s.Branch == "" && latest == nil
	}
	s.Partial, s.ownsLater = s.Partial && pull != "", written["later"] != "" && holds(written["later"])
	for _, dropped := range slices.Backward(m.BranchesWith(event.Abandoned, -1)) {
		last := m.Latest(dropped.Ref)
		related := s.Branch != "" && dropped.State.Parent == b.Ref || last != nil && !last.Private && names.saved(last.Code.Branch, last.Time)
		if related && dropped.Ref != b.Ref && dropped.State.ArchivedAt >= since {
			s.Dropped = append(s.Dropped, Point{dropped.State.Description, []string{dropped.State.Reason}})
		}
	}
	m.Redact(s)
	return s, nil
}

// add takes entries newest first.
func (s *Story) add(e *store.Entry) {
	point := Point{e.Message, append([]string{e.Notes}, e.Details...)}
	if e.Type == "test" {
		s.Tests = append(s.Tests, point)
	} else {
		s.Decisions = append(s.Decisions, point)
	}
	if s.Next == nil {
		s.Next = slices.Clone(e.Next)
	}
}

// Reasoning returns the latest decisions and their reasons, for whoever carries on.
func (s *Story) Reasoning() []string {
	const latest, maxBytes = 10, 400
	var lines []string
	for _, point := range s.Decisions[max(0, len(s.Decisions)-latest):] {
		if reasons := strings.TrimSpace(strings.Join(point.Reasons, " ")); reasons != "" {
			lines = append(lines, text.Clip(text.Line(point.Text+": "+reasons), maxBytes))
		}
	}
	return lines
}

// detail is how much of a story is written out.
type detail struct{ points, reasonBytes int }

// sections returns the Markdown of each part that is ours to write, by its name
// in [parts].
func (s *Story) sections(d detail) map[string]string {
	sourced := func(points []Point) string {
		if len(points) == 0 {
			return ""
		}
		return d.list(points) + "\n\n" + sourcePrefix + s.newest + beginSuffix
	}
	if s.Partial {
		if later := slices.Concat(s.Decisions, s.Tests); len(later) > 0 || s.ownsLater {
			return map[string]string{"later": sourced(later)}
		}
		return nil
	}
	var steps []Point
	for _, step := range s.Next {
		if !strings.EqualFold(step, "none") { // which is how a checkpoint clears them
			steps = append(steps, Point{Text: step})
		}
	}
	sections := map[string]string{
		"goal": inert(s.Goal, 4000), "decisions": sourced(s.Decisions), "dropped": d.list(s.Dropped), "tests": sourced(s.Tests), "next": d.list(steps),
	}
	if s.ownsLater {
		sections["later"] = "" // its points are among the others now
	}
	if s.Closes != "" {
		sections["closes"] = "Closes " + s.Closes
	}
	return sections
}

func (d detail) list(points []Point) string {
	var lines []string
	if left := len(points) - d.points; left > 0 {
		lines, points = append(lines, fmt.Sprintf("- (%d earlier ones are left out.)", left)), points[left:]
	}
	for _, point := range points {
		lines = append(lines, "- "+inert(point.Text, 1000))
		for _, reason := range point.Reasons {
			if reason = inert(reason, d.reasonBytes); reason != "" {
				lines = append(lines, "  - "+reason)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// acting matches a code span, or else up to the sign that would notify someone
// or close an issue.
var acting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]+`" + `|\B@\b|(?i:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:\S*#|https?:|gh-))`)
})

// inert returns s as one line of Markdown that only says something.
func inert(s string, limit int) string {
	const zeroWidthSpace = "&#8203;"
	s, _ = secret.Mask(s)
	return acting().ReplaceAllStringFunc(text.MarkdownLine(text.Clip(s, limit)), func(match string) string {
		if match[0] == '`' {
			return match
		}
		return match + zeroWidthSpace
	})
}
