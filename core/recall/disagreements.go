package recall

import (
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// disagreements yields what was changed in two places at once, until a later
// change settles it.
func (s *selection) disagreements(yield func(pick) bool) {
	var lines []string
	if heads := s.m.Heads(event.KindRoadmap, ""); heads.Rivals() != nil {
		lines = append(lines, s.rivalRoadmaps(heads))
	}
	if rival := s.m.RivalName(); rival != "" {
		lines = append(lines, fmt.Sprintf("The project is named %q, but also %q elsewhere. Settle it with init.", s.frame.Project, rival))
	}
	for _, b := range s.m.DisputedBranches() {
		lines = append(lines, s.rivalStates(b))
	}
	for _, line := range append(lines, s.rivalCorrections()...) {
		if !yield(s.line(func(d *Data) *[]string { return &d.Disagreements }, line, 8)) {
			return
		}
	}
}

// rivalStates says how other clones left a branch: with another status or, where
// two people took the same name, another purpose.
func (s *selection) rivalStates(b *store.Branch) string {
	var others []string
	for _, rival := range s.m.RivalStates(b) {
		other := "made " + string(rival.Status)
		if rival.Description != b.State.Description {
			if other += " with another purpose"; rival.Source == "" { // outside text is never shown unlabelled
				s.m.Redact(&rival.Description)
				other += fmt.Sprintf(", %q,", text.Clip(rival.Description, 200))
			}
		}
		others = append(others, other)
	}
	return fmt.Sprintf("Branch %s is %s here, but was %s elsewhere at the same time. Merging, archiving or restoring it settles that.",
		b.Name(), b.Status(), strings.Join(others, " and "))
}

// rivalRoadmaps quotes the lines that each rival has and the one in force lacks.
func (s *selection) rivalRoadmaps(heads store.Heads) string {
	inForce := map[string]bool{}
	for line := range strings.SplitSeq(s.m.RoadmapText(heads[0]), "\n") {
		inForce[line] = true
	}
	parts := []string{heads[0].ID.Short() + " is in force"}
	for _, rival := range heads.Rivals() {
		extra := slices.DeleteFunc(strings.Split(s.m.RoadmapText(rival), "\n"), func(line string) bool { return inForce[line] })
		s.m.Redact(&extra)
		parts = append(parts, fmt.Sprintf("%s has instead %q", rival.ID.Short(), text.Clip(strings.Join(extra, " "), 200)))
	}
	return "The roadmap was changed in several places at once. " + strings.Join(parts, "; ") + ". Settle it with roadmap, by giving the whole text."
}

// rivalCorrections describes the recent decisions that have two corrections.
func (s *selection) rivalCorrections() (lines []string) {
	const lookBack = 30
	rivals := map[event.ID][]string{}
	var corrected []event.ID
	for e := range s.marked(s.m.With(store.Marked, store.Correction)) {
		for _, old := range e.Replaces {
			if rivals[old] == nil {
				corrected = append(corrected, old)
			}
			rivals[old] = append(rivals[old], fmt.Sprintf("%s (%s)", e.Label(), text.Clip(text.Subject(e.Message), 120)))
		}
		if len(corrected) >= lookBack {
			break
		}
	}
	for _, old := range corrected {
		if len(rivals[old]) > 1 {
			lines = append(lines, fmt.Sprintf("Corrections of %s disagree: %s. Settle it with a checkpoint that supersedes them.", old.Short(), strings.Join(rivals[old], " and ")))
		}
	}
	return lines
}
