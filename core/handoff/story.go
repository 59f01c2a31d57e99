package handoff

import (
	"cmp"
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
}

// Point is a statement, and its reasons.
type Point struct {
	Text    string
	Reasons []string
}

// maxEntries bounds the search for a git branch's entries on a long-lived
// context branch.
const maxEntries = 5000

// Tell gathers the story of a git branch, and of its pull request if it has one.
// It comes from the context branch that is linked to the one or named after the
// other. Failing those, the current one gives the entries saved on that git branch.
func Tell(m *workspace.Memory, gitBranch, pull string) (*Story, error) {
	current, err := m.Current()
	if err != nil {
		return nil, err
	}
	s, b := &Story{}, cmp.Or(Pull.Find(m, pull), m.FindBranch(gitBranch))
	own := b != nil && !m.IsTrunk(b)
	if !own {
		b = current
	}
	var latest *store.Entry
	seen, foreign := 0, false
	for brief := range m.Log(m.Within(m.WithMerged(b.Ref)), store.Filter{}) {
		if seen++; seen > maxEntries {
			break
		}
		if brief.Source != "" || brief.Merge != nil {
			continue
		}
		if !own && brief.Code.Branch != gitBranch {
			foreign = true
			continue
		}
		if fate := m.Fate(brief.ID); brief.Private || brief.Type == event.TypeSummary || fate.Forgotten || fate.SupersededBy != nil {
			continue
		}
		e := m.Entry(brief.Key)
		if latest == nil {
			latest = e
		}
		s.add(e)
	}
	slices.Reverse(s.Decisions)
	slices.Reverse(s.Tests)
	if latest != nil && latest.TestsFailed {
		s.Tests = append(s.Tests, Point{Text: "The latest checkpoint reports failing tests."})
	}
	if own || !m.IsTrunk(b) && !foreign && latest != nil {
		s.Branch, s.Issue = b.Name(), Issue.Of(b)
		// A branch that was made from the pull request only repeats its title.
		if pull == "" || b.State.Source != pull {
			s.Goal = b.State.Description
		}
	}
	for _, dropped := range slices.Backward(m.BranchesWith(event.Abandoned, -1)) {
		last := m.Latest(dropped.Ref)
		if s.Branch != "" && dropped.State.Parent == b.Ref || last != nil && !last.Private && last.Code.Branch == gitBranch {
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

// detail is how much of a story is written out.
type detail struct{ points, reasonBytes int }

// sections returns the Markdown of each part, by its name in [parts].
func (s *Story) sections(d detail) map[string]string {
	var steps []Point
	for _, step := range s.Next {
		steps = append(steps, Point{Text: step})
	}
	sections := map[string]string{
		"goal": inert(s.Goal, 4000), "decisions": d.list(s.Decisions), "dropped": d.list(s.Dropped), "tests": d.list(s.Tests), "next": d.list(steps),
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
