package roadmap

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/text"
)

func TestGoalsAsPeopleWriteThem(t *testing.T) {
	var got []string
	for _, goal := range Goals("# P\n```\n## Goals\n- in code\n```\n### goals:\n* [X] one\n\n1. two\n#### Later\n  +\t[ ] three\n-\u00a0[\u00a0]\u00a0four\nprose\n## Other\n- no") {
		got = append(got, map[bool]string{true: "done ", false: "open "}[goal.Done]+goal.Text)
	}
	if !slices.Equal(got, []string{"done one", "open two", "open three", "open four"}) {
		t.Errorf("got %q", got)
	}
}

// Whatever its text, a goal is one item that reads back as it was given.
func FuzzGoal(f *testing.F) {
	for _, goal := range []string{"plain", "## Roadmap", `a\<b> [x](y) \`, "1. one\n- two", "```", "[x] not done" + mergeMark} {
		f.Add(goal)
	}
	f.Fuzz(func(t *testing.T, goal string) {
		want := text.Line(strings.TrimSpace(goal))
		if want == "" || want == "last" || !utf8.ValidString(goal) {
			return
		}
		roadmap := WithoutMerges(AddGoals(Template(event.Project{Name: goal, Description: goal}), []string{goal, "last"}))
		roadmap, err := Complete(roadmap, "last")
		if goals := Goals(roadmap); !strings.EqualFold(want, "last") && (err != nil || len(goals) != 2 || goals[0].Text != want || goals[0].Done || !goals[1].Done) {
			t.Errorf("%q gave %+v, %v in\n%s", goal, goals, err, roadmap)
		}
	})
}
