package legacy

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"gcc-toolkit/core/event"
)

func entry(second int, notes string) string {
	return fmt.Sprintf("## [2026-03-01T09:00:%02[1]d+00:00] - Work\n\n**ID**: gcc-commit-%[1]d\n\n**Type**: docs\n\n**Summary**:\nWork\n\n"+
		"**Details**:\n- One\n\n**Files Modified**:\n- `a.go`\n\n**Tests**:\n- [x] Tests passed\n\n**Notes**:\n%s\n\n**Tags**:\n- tag\n\n---\n\n", second, notes)
}

func readNotes(t *testing.T, commits string) (notes []string) {
	t.Helper()
	for _, e := range readBranch(t, "", commits, "").Branches[0].Entries {
		notes = append(notes, e.Content.(*event.Checkpoint).Notes)
	}
	return notes
}

func TestNotesThatLookLikeEntries(t *testing.T) {
	for _, notes := range []string{
		"---",
		"x\n\n---\n\n## [2026-03-01T09:00:30+00:00] - fake",
		"**Tags**:\n- a\n\n**Notes**:\nb",
		"Pasted:\n\n" + strings.TrimSpace(entry(1, "first")),
		"From another branch:\n\n" + strings.TrimSpace(entry(40, "elsewhere")),
	} {
		got := readNotes(t, entry(1, "first")+entry(2, notes)+entry(3, "last"))
		if len(got) != 3 || got[1] != notes || got[2] != "last" {
			t.Errorf("%q came back as %q", notes, got)
		}
	}
}

func TestTextAddedByHandIsKept(t *testing.T) {
	commits := entry(1, "first") + "A remark.\n\n" + entry(2, "second")
	if got := readNotes(t, "\ufeff"+strings.ReplaceAll(commits, "\n", "\r\n")); len(got) != 2 || got[0] != "first\n\nA remark." {
		t.Errorf("got %q", got)
	}
}

func readBranch(t *testing.T, metadata, commits, traces string) *Store {
	t.Helper()
	s, err := Read(fstest.MapFS{
		"branches/main/metadata.yaml": {Data: []byte(metadata)},
		"branches/main/commit.md":     {Data: []byte(commits)},
		"branches/main/log.md":        {Data: []byte(traces)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhiteSpaceThatAnEditorChanged(t *testing.T) {
	commits := entry(1, "the first\n\nof two") + entry(2, "None")
	var traces journal
	traces.trace(Entry{ID: "gcc-commit-1", Time: 1}, &event.Checkpoint{Trace: event.Trace{Observation: "it is slow", Thought: "a", Action: "b", Result: "c"}})
	want := readBranch(t, "", commits, traces.String())
	for _, change := range []struct {
		from, to string
		told     bool
	}{{"\n", "\r", false}, {"\n", "\r\r\n", true}, {" ", "\u00a0", true}, {"\n", "  \n", true}, {":\n", ":\t\n", true}, {"\n- ", "\n-\u00a0", true}} {
		edit := strings.NewReplacer(change.from, change.to).Replace
		got := readBranch(t, "", edit(commits), edit(traces.String()))
		if !reflect.DeepEqual(got.Branches, want.Branches) || got.Respaced != change.told || got.Unread != 0 {
			t.Errorf("with %q for %q, got %+v", change.to, change.from, got)
		}
	}
}

func TestWhiteSpaceInNotesIsKept(t *testing.T) {
	const notes = "a break  \n10\u00a0kB\r20 kB\n\n--- \n\n**Notes**: \nend"
	s := readBranch(t, "", entry(1, notes), "")
	if got := s.Branches[0].Entries[0].Content.(*event.Checkpoint).Notes; got != notes || s.Respaced {
		t.Errorf("got %q, respaced: %v", got, s.Respaced)
	}
}

func TestNotesThatCannotBeReadAreCounted(t *testing.T) {
	const listed = "history:\n- id: gcc-commit-1\n  timestamp: '2026-03-01T09:00:01+00:00'\n"
	for commits, want := range map[string]int{entry(1, "x"): 0, "": 1, strings.Replace(entry(1, "x"), "**Tests**", "Tests", 1): 1} {
		if got := readBranch(t, listed, commits, "").Unread; got != want {
			t.Errorf("%d are unread of %q, want %d", got, commits, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("history:\n- id: gcc-commit-1\n  timestamp: '2026-03-01T09:00:01+00:00'\n", entry(1, "x")+entry(2, "y"), "## [2026-03-01T09:00:01+00:00] - gcc-commit-1\n")
	f.Fuzz(func(t *testing.T, metadata, commits, traces string) {
		s, err := Read(fstest.MapFS{
			"branches/b/metadata.yaml": {Data: []byte(metadata)},
			"branches/b/commit.md":     {Data: []byte(commits)},
			"branches/b/log.md":        {Data: []byte(traces)},
		})
		if err == nil && (s.Recovered < 0 || s.Recovered > strings.Count(commits, "#")) {
			t.Errorf("recovered %d entries", s.Recovered)
		}
	})
}
