package legacy

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"gcc-toolkit/core/event"
)

// Write writes a store that [Export] made into an empty folder.
func (s *Store) Write(dir string) error {
	config, err := yaml.Marshal(s.Config.file())
	err = cmp.Or(err, writeFile(dir, ConfigFile, config), writeFile(dir, roadmapFile, []byte(s.Roadmap)))
	for i := 0; i < len(s.Branches) && err == nil; i++ {
		err = s.Branches[i].write(filepath.Join(dir, "branches", s.Branches[i].Name), s.names)
	}
	return err
}

func (b *Branch) write(dir string, n *names) error {
	metadata, err := b.metadata()
	commits, traces := b.journals(n)
	return cmp.Or(err, os.MkdirAll(dir, 0o700),
		writeFile(dir, "metadata.yaml", metadata), writeFile(dir, "commit.md", commits), writeFile(dir, "log.md", traces))
}

func writeFile(dir, name string, data []byte) error {
	return os.WriteFile(filepath.Join(dir, name), data, 0o600)
}

// journal is commit.md or log.md being written.
type journal struct{ bytes.Buffer }

func (j *journal) open(at event.Time, title string) { fmt.Fprintf(j, "## [%s] - %s\n\n", at, title) }
func (j *journal) inline(label, value string)       { fmt.Fprintf(j, "**%s**: %s\n\n", label, value) }
func (j *journal) block(label, value string)        { fmt.Fprintf(j, "**%s**:\n%s\n\n", label, value) }
func (j *journal) close()                           { j.WriteString("---\n\n") }

func (j *journal) list(label, placeholder string, items ...string) {
	j.block(label, "- "+cmp.Or(strings.Join(items, "\n- "), placeholder))
}

// notice writes the entry of a merge, or of the making of a branch.
func (j *journal) notice(at event.Time, title, summary string, details ...string) {
	j.open(at, title)
	j.inline("Type", "chore")
	j.block("Summary", summary)
	j.list("Details", "", details...)
	j.close()
}

func (b *Branch) journals(n *names) (commitFile, logFile []byte) {
	var commits, traces journal
	fmt.Fprintf(&commits, "# Commit History: %s\n\n", b.Name)
	fmt.Fprintf(&traces, "# Execution Log: %s\n\n", b.Name)
	if parent := string(b.State.Parent); parent != "" {
		at, copied := b.State.Created, "yes"
		for n.isTaken(at) {
			at--
		}
		if b.State.Fork == 0 {
			copied = "no"
		}
		commits.notice(at, "Branch created from '"+parent+"'", "Created branch '"+b.Name+"' for: "+escapeLines(b.State.Description),
			"Parent branch: "+parent, "Context copied: "+copied)
	}
	for _, e := range b.Entries {
		switch c := e.Content.(type) {
		case *event.Merge:
			commits.notice(e.Time, fmt.Sprintf("Merge '%s' into '%s'", c.Source, b.Name), c.Summary,
				"Source branch: "+string(c.Source), "Target branch: "+b.Name, fmt.Sprint("Commits merged: ", c.Commits))
		case *event.Checkpoint:
			commits.commit(e, c)
			traces.trace(e, c)
		}
	}
	return commits.Bytes(), traces.Bytes()
}

func (j *journal) commit(e Entry, c *event.Checkpoint) {
	j.open(e.Time, c.Message)
	j.inline("ID", e.ID)
	j.inline("Type", c.Type)
	j.block("Summary", c.Message)
	j.list("Details", noDetails, c.Details...)
	files := c.Paths()
	for i, path := range files {
		files[i] = "`" + path + "`"
	}
	j.list("Files Modified", noFiles, files...)
	if c.TestsFailed {
		j.block("Tests", "- [ ] Tests failed")
	} else {
		j.block("Tests", "- [x] Tests passed")
	}
	j.block("Notes", cmp.Or(c.Notes, noNotes))
	j.list("Tags", noTags, c.Tags...)
	j.close()
}

func (j *journal) trace(e Entry, c *event.Checkpoint) {
	j.open(e.Time, e.ID)
	for label, part := range cmp.Or(c.Trace, event.Trace{Observation: noObservation, Thought: noThought, Action: c.Message, Result: "Milestone recorded."}).Parts {
		j.block(label, part)
	}
	failures := "0"
	if c.TestsFailed {
		failures = "1+"
	}
	j.list("Metadata", "", "Duration: n/a", "Files touched: "+cmp.Or(strings.Join(c.Paths(), ", "), "None listed"), "Error count: "+failures)
	j.close()
}
