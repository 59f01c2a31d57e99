package legacy

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/event"
)

// gcc-mcp wrote users' text into its Markdown unescaped, so a heading or a rule
// proves nothing. A heading opens an entry only if another file knows its time,
// or the entry before it is complete.

const rule = "\n\n---\n"

// What gcc-mcp writes in a field that is empty.
const (
	noDetails     = "No additional details provided."
	noFiles       = "`No files listed.`"
	noNotes       = "None"
	noTags        = "untagged"
	noObservation = "No observation provided."
	noThought     = "No thought provided."
)

// record is an entry of commit.md.
type record struct {
	id         string // empty for a merge or for the making of the branch
	time       event.Time
	checkpoint event.Checkpoint
	merge      *event.Merge
	unlinked   bool // the branch was made without its parent's context
	unfit      bool // its fields could not be told apart, so its text is all notes
}

// headings yields the offset, time and following text of each line that looks
// like the heading of an entry.
func headings(md string) iter.Seq2[int, record] {
	return func(yield func(int, record) bool) {
		offset := 0
		for line := range strings.Lines(md) {
			if rest, ok := strings.CutPrefix(strings.ReplaceAll(line, "\u00a0", " "), "## ["); ok {
				var r record
				stamp, title, found := strings.Cut(rest, "] - ")
				r.checkpoint.Message = strings.TrimSpace(title)
				if found && r.time.UnmarshalText([]byte(stamp)) == nil && !yield(offset, r) {
					return
				}
			}
			offset += len(line)
		}
	}
}

// parseCommits reads commit.md, given the times that the other files know.
func (s *Store) parseCommits(md string, known map[event.Time]bool) (records []record) {
	start := -1
	var open record
	seen := map[event.Time]bool{}
	end := func(at int) {
		if start >= 0 {
			if r, ok := parseRecord(open, s.respaced(md[start:at])); ok {
				records = append(records, r)
			}
		}
	}
	for at, heading := range headings(md) {
		if !seen[heading.time] && (start < 0 || known[heading.time] || isComplete(md[start:at])) {
			end(at)
			start, open, seen[heading.time] = at, heading, true
		}
	}
	end(len(md))
	return records
}

// isComplete reports whether an entry has come to its last list and its rule.
// It looks only at the two ends, so that the cost does not grow with the entry.
func isComplete(entry string) bool {
	const reach = 8 << 10
	last := "\n\n**Details**:\n- "
	if strings.Contains(evenSpaces(entry[:min(len(entry), reach)]), "\n\n**ID**: ") {
		last = "\n\n**Tags**:\n- "
	}
	tail := evenSpaces(entry[max(0, len(entry)-reach):])
	at := strings.LastIndex(tail, last)
	_, after, _ := strings.Cut(tail[at+1:], "\n\n")
	return at >= 0 && strings.HasPrefix(after, "---\n")
}

// fields is the unread part of an entry.
type fields struct {
	rest   string
	broken bool
}

// upTo returns the text before a field's label, and moves past the label.
func (f *fields) upTo(label string) string {
	before, after, found := strings.Cut(f.rest, "\n\n**"+label+"**:")
	if !found {
		f.broken = true
		return ""
	}
	f.rest = after[min(1, len(after)):]
	return before
}

// upToLast is upTo for the last field, whose label the text before it can hold too.
func (f *fields) upToLast(label string) string {
	at := max(0, strings.LastIndex(f.rest, "\n\n**"+label+"**:"))
	before := f.rest[:at]
	f.rest = f.rest[at:]
	return before + f.upTo(label)
}

func items(list string, placeholder string) []string {
	list = strings.TrimPrefix(list, "- ")
	if list == placeholder || list == "" {
		return nil
	}
	return strings.Split(list, "\n- ")
}

func parseRecord(r record, entry string) (record, bool) {
	_, entry, _ = strings.Cut(entry, "] - ")
	f := &fields{rest: entry}
	title := f.upTo("Type")
	message, id, isCommit := strings.Cut(title, "\n\n**ID**: ")
	if f.broken {
		return r, false
	}
	if !isCommit {
		return parseNotice(r, title, f)
	}
	c := &r.checkpoint
	r.id, c.Message = strings.TrimSpace(id), message
	c.Type = f.upTo("Summary")
	f.rest = strings.TrimPrefix(f.rest, message)
	whole := f.rest
	f.upTo("Details")
	c.Details = items(f.upTo("Files Modified"), noDetails)
	for _, path := range items(f.upTo("Tests"), noFiles) {
		c.Files = append(c.Files, event.File{Path: strings.Trim(path, "`")})
	}
	c.TestsFailed = strings.HasPrefix(f.upTo("Notes"), "- [ ]")
	if c.Notes = f.upToLast("Tags"); c.Notes == noNotes {
		c.Notes = ""
	}
	tags, added, _ := strings.Cut(f.rest, rule)
	c.Tags = items(strings.TrimSpace(tags), noTags)
	if r.unfit = f.broken; r.unfit {
		// It was edited by hand or cut short; its text is kept as it is.
		added, c.Details, c.Notes, c.Tags = whole, nil, "", nil
	}
	if added = strings.TrimSpace(added); added != "" {
		c.Notes = strings.TrimSpace(c.Notes + "\n\n" + added)
	}
	return r, true
}

// parseNotice reads the entry of a merge, or of the making of a branch.
func parseNotice(r record, title string, f *fields) (record, bool) {
	f.upTo("Summary")
	summary := f.upToLast("Details")
	details, _, _ := strings.Cut(f.rest, rule)
	lines := items(details, "")
	r.unlinked = slices.Contains(lines, "Context copied: no")
	if source, ok := strings.CutPrefix(title, "Merge '"); ok && len(lines) == 3 {
		source, _, _ = strings.Cut(source, "'")
		count, _ := strconv.Atoi(strings.TrimPrefix(lines[2], "Commits merged: "))
		r.merge = &event.Merge{Source: event.Ref(source), Summary: summary, Commits: count, Total: count}
	}
	return r, !f.broken
}

// parseTraces reads log.md, whose headings are the ids of commits.
func (s *Store) parseTraces(md string, isID func(string) bool) map[string]event.Trace {
	traces := map[string]event.Trace{}
	start, id := 0, ""
	end := func(at int) {
		if id == "" {
			return
		}
		entry := s.respaced(md[start:at])
		f := &fields{rest: entry}
		f.upTo("Observation")
		trace := event.Trace{Observation: f.upTo("Thought"), Thought: f.upTo("Action"), Action: f.upTo("Result"), Result: f.upToLast("Metadata")}
		switch {
		case f.broken:
			_, body, _ := strings.Cut(entry, "\n")
			trace = event.Trace{Observation: strings.TrimSpace(body)}
		case trace.Observation == noObservation && trace.Thought == noThought:
			trace = event.Trace{}
		}
		traces[id] = trace
	}
	for at, heading := range headings(md) {
		title := heading.checkpoint.Message
		if _, seen := traces[title]; !seen && title != id && isID(title) {
			end(at)
			start, id = at, title
		}
	}
	end(len(md))
	return traces
}
