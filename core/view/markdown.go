package view

import (
	"fmt"
	"strings"

	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
)

// Journal is one of the two Markdown files of a branch.
type Journal struct {
	file, title string
	// Entry returns what the file says of an entry, which may be nothing.
	Entry func(*store.Entry) string
}

// The journals.
var (
	Commits = Journal{"commit.md", "Commit History", commitEntry}
	Traces  = Journal{"log.md", "Execution Log", traceEntry}
)

// Heading returns the start of a branch's file.
func (j Journal) Heading(branch string) string {
	return fmt.Sprintf("# %s: %s\n\n", j.title, text.MarkdownLine(branch))
}

// section is an entry being written. Fields with nothing in them are left out.
type section struct{ strings.Builder }

func newSection(e *store.Entry, title string) *section {
	s := new(section)
	fmt.Fprintf(s, "## [%s] - %s\n\n", e.Time, text.MarkdownLine(title))
	return s
}

func (s *section) inline(label, value string) {
	if value != "" {
		fmt.Fprintf(s, "**%s**: %s\n\n", label, text.MarkdownLine(value))
	}
}

func (s *section) block(label, value string) {
	if value != "" {
		fmt.Fprintf(s, "**%s**:\n%s\n\n", label, text.MarkdownBlock(value))
	}
}

func (s *section) list(label string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(s, "**%s**:\n", label)
	for _, item := range items {
		fmt.Fprintf(s, "- %s\n", text.MarkdownLine(item))
	}
	s.WriteByte('\n')
}

func (s *section) end() string { return s.String() + "---\n\n" }

func commitEntry(e *store.Entry) string {
	s := newSection(e, text.Clip(text.Subject(e.Message), 400))
	s.inline("ID", e.Label())
	s.inline("Type", e.Type)
	s.inline("Author", e.Author)
	s.inline("Quoted from", e.Source)
	for _, old := range e.Replaces {
		s.inline("Supersedes", old.Short())
	}
	if e.Merge != nil {
		s.block("Summary", e.Merge.Summary)
		s.inline("Commits merged", fmt.Sprint(e.Merge.Commits))
		return s.end()
	}
	s.block("Summary", e.Message)
	s.list("Details", e.Details)
	s.list("Files Modified", e.Paths())
	if e.TestsFailed {
		s.WriteString("**Tests**:\n- [ ] Tests failed\n\n")
	} else {
		s.WriteString("**Tests**:\n- [x] Tests passed\n\n")
	}
	s.block("Notes", e.Notes)
	s.list("Next", e.Next)
	s.list("Tags", e.Tags)
	return s.end()
}

func traceEntry(e *store.Entry) string {
	if e.Merge != nil {
		return ""
	}
	trace := e.Trace
	if trace.IsZero() {
		trace.Action = e.Message
	}
	s := newSection(e, e.Label())
	s.inline("Quoted from", e.Source)
	for label, value := range trace.Parts {
		s.block(label, value)
	}
	return s.end()
}
