// Package roadmap reads and edits the project's goals and plan: one Markdown
// text that people also edit by hand.
package roadmap

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

const (
	goalsHeading  = "Goals"
	mergesHeading = "Merge Notes"
	// mergeMark ends the lines that are derived from merges. They are not part of
	// the stored text, so that merges in different clones never conflict.
	mergeMark = " <!-- from a merge -->"
	maxMerges = 20
)

// Template returns the roadmap of a project that has none yet.
func Template(p event.Project) string {
	overview := ""
	if p.Description != "" {
		overview = "## Overview\n" + text.MarkdownBlock(p.Description) + "\n\n"
	}
	return fmt.Sprintf("# Project: %s\n\n%s## %s\n\n## Roadmap\n", text.MarkdownLine(p.Name), overview, goalsHeading)
}

// Current returns the roadmap in force and its heads, or a template and none.
func Current(tx *store.Tx, p event.Project) (string, store.Heads) {
	heads := tx.Heads(event.KindRoadmap, "")
	if len(heads) == 0 {
		return Template(p), nil
	}
	return tx.RoadmapText(heads[0]), heads
}

// Goal is an item under the heading "Goals".
type Goal struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
	line int
}

// section returns the lines under a heading, up to the next of its level or
// above, without the blank ones at the end.
func section(lines []string, title string) (start, end int, found bool) {
	level, fenced := 0, false
	for i, line := range lines {
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		name := strings.TrimLeft(line, "#")
		depth := len(line) - len(name)
		switch isHeading := !fenced && depth > 0 && strings.HasPrefix(name, " "); {
		case isHeading && found && depth <= level:
			return start, end, true
		case isHeading && !found && strings.EqualFold(strings.Trim(name, " :\t"), title):
			start, end, level, found = i+1, i+1, depth, true
		case found && strings.TrimSpace(line) != "":
			end = i + 1
		}
	}
	return start, end, found
}

// addUnder adds lines at the end of a section, which it makes if need be.
func addUnder(roadmap, title string, added []string) string {
	if len(added) == 0 {
		return roadmap
	}
	lines := strings.Split(roadmap, "\n")
	if _, end, found := section(lines, title); found {
		return strings.Join(slices.Insert(lines, end, added...), "\n")
	}
	return fmt.Sprintf("%s\n\n## %s\n%s\n", strings.TrimRight(roadmap, "\n"), title, strings.Join(added, "\n"))
}

// cutBullet splits a line after its first word. Text pasted from a web page can
// have no-break spaces there, and in its box.
func cutBullet(line string) (bullet, item string) {
	rest := strings.TrimLeftFunc(strings.TrimLeftFunc(line, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) })
	if bullet, item = line[:len(line)-len(rest)], strings.TrimSpace(rest); strings.HasPrefix(item, "[\u00a0]") {
		item = strings.Replace(item, "\u00a0", " ", 1)
	}
	return bullet, item
}

// Goals returns the goals in order. A list item without a box is open.
func Goals(roadmap string) []Goal {
	goals := []Goal{}
	lines := strings.Split(roadmap, "\n")
	start, end, _ := section(lines, goalsHeading)
	for i := start; i < end; i++ {
		bullet, item := cutBullet(lines[i])
		if !slices.Contains([]string{"-", "*", "+", ".", ")"}, strings.TrimLeft(strings.TrimSpace(bullet), "0123456789")) {
			continue
		}
		goal := Goal{line: i}
		if len(item) >= 3 && slices.Contains([]string{"[ ]", "[x]", "[X]"}, item[:3]) {
			goal.Done, item = item[1] != ' ', strings.TrimSpace(item[3:])
		}
		if goal.Text = text.FromMarkdown(item); goal.Text != "" {
			goals = append(goals, goal)
		}
	}
	return goals
}

// AddGoals adds the goals that the roadmap lacks.
func AddGoals(roadmap string, goals []string) string {
	known := map[string]bool{"": true}
	for _, goal := range Goals(roadmap) {
		known[goal.Text] = true
	}
	var lines []string
	for _, goal := range goals {
		if goal = text.Line(strings.TrimSpace(goal)); !known[goal] {
			known[goal] = true
			lines = append(lines, "- [ ] "+text.MarkdownLine(goal))
		}
	}
	return addUnder(roadmap, goalsHeading, lines)
}

// Complete ticks the goal that has the given text, or the only one that holds it.
func Complete(roadmap, words string) (string, error) {
	words = strings.ToLower(strings.TrimSpace(words))
	var matches []Goal
	for _, goal := range Goals(roadmap) {
		if strings.EqualFold(goal.Text, words) {
			matches = []Goal{goal}
			break
		}
		if strings.Contains(strings.ToLower(goal.Text), words) {
			matches = append(matches, goal)
		}
	}
	if len(matches) != 1 {
		return "", fmt.Errorf("%.80q matches %d goals, and must match one", words, len(matches))
	}
	lines := strings.Split(roadmap, "\n")
	if line := &lines[matches[0].line]; !matches[0].Done {
		bullet, item := cutBullet(*line)
		*line = bullet + " [x] " + strings.TrimSpace(strings.TrimPrefix(item, "[ ]"))
	}
	return strings.Join(lines, "\n"), nil
}

// WithMerges returns the roadmap as it is shown, with notes on the last merges.
func WithMerges(tx *store.Tx, roadmap string) string {
	var notes []string
	for e := range tx.Log(tx.With(store.Marked, store.OnRoadmap), store.Filter{Type: store.TypeMerge}) {
		if tx.Fate(e.ID).Forgotten {
			continue
		}
		note := fmt.Sprintf("[%s] %s -> %s: %s", e.Time, e.Merge.Source.Name(), e.Branch.Name(), e.Merge.Summary)
		if notes = append(notes, "- "+text.MarkdownLine(note)+mergeMark); len(notes) == maxMerges {
			break
		}
	}
	slices.Reverse(notes)
	return addUnder(roadmap, mergesHeading, notes)
}

// Flatten makes the notes on merges ordinary lines of a roadmap that is shown.
func Flatten(shown string) string { return strings.ReplaceAll(shown, mergeMark, "") }

// WithoutMerges returns the text to store for a roadmap that was shown and edited.
func WithoutMerges(shown string) string {
	lines := slices.DeleteFunc(strings.Split(shown, "\n"), func(line string) bool {
		return strings.HasSuffix(strings.TrimRight(line, " "), mergeMark)
	})
	roadmap := strings.TrimRight(strings.Join(lines, "\n"), "\n")
	return strings.TrimSuffix(roadmap, "\n\n## "+mergesHeading) + "\n"
}
