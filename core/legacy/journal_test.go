package legacy

import (
	"fmt"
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
	s, err := Read(fstest.MapFS{"branches/main/commit.md": {Data: []byte(commits)}})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range s.Branches[0].Entries {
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
