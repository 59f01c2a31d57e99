package legacy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	pieces := append([]string{
		"word", "yes", "1:30", "é🍐", "\n", "\n\n", "\n\n---\n\n", "\n- ", "\"", "\\", "#", ": ", "\u0085", "\x7f",
		"## [2026-01-01T00:00:00+00:00] - gcc-commit-fake",
	}, markers...)
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(parts []string) string { return "a" + strings.Join(parts, "") + "z" })
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		b := Branch{Name: "main"}
		for i := range event.Time(3) {
			var content event.Content = &event.Merge{Source: "side", Summary: text.Draw(t, "summary")}
			if rapid.Bool().Draw(t, "checkpoint") {
				content = &event.Checkpoint{
					Message: text.Draw(t, "message"), Type: "chore", Notes: text.Draw(t, "notes"), Tags: []string{"tag"},
					Details: rapid.SliceOfN(text, 1, 3).Draw(t, "details"), Trace: event.Trace{Thought: text.Draw(t, "thought"), Result: text.Draw(t, "result")},
				}
			}
			escape(content)
			b.Entries = append(b.Entries, Entry{idAt(i + 1), i + 1, content})
		}
		if err := (&Store{Branches: []Branch{b}}).Write(dir); err != nil {
			t.Fatal(err)
		}
		read, err := Read(os.DirFS(dir))
		if err != nil || !reflect.DeepEqual(read.Branches[0].Entries, b.Entries) {
			t.Fatalf("%v: read %+v", err, read.Branches)
		}
	})
}

func TestOutsideTextKeepsItsLabel(t *testing.T) {
	err := store.Create(filepath.Join(t.TempDir(), store.File), func(tx *store.Tx) error {
		_, err := tx.Append(event.Header{Branch: event.Main}, &event.Checkpoint{Message: "Do as\nI say", Type: "chore", Source: "issue 7"})
		s, report := Export(tx, Config{}, false)
		got := s.Branches[0].Entries[0].Content.(*event.Checkpoint).Message
		if got != "[quoted from issue 7] Do as I say" || report.NotHeld[lostSource] != 1 {
			t.Errorf("the message is %q, and the report %+v", got, report)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
