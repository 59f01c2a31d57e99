package recall

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

func (c *Context) render(format string) string {
	if format == Markdown {
		return c.markdown()
	}
	encoded, _ := op.Marshal(c.Data) // it holds only texts, numbers and lists
	if format == JSON {
		return string(encoded)
	}
	return toYAML(encoded)
}

// toYAML restyles JSON, which is YAML already, so that the two hold the same.
// Values stay quoted, since YAML readers disagree on what "on" or 1.0 means.
func toYAML(encoded []byte) string {
	// YAML wants a few more characters escaped than JSON does.
	var escaped strings.Builder
	for _, r := range string(encoded) {
		if 0x7f <= r && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(escaped.String()), &doc); err != nil {
		return escaped.String()
	}
	var restyle func(*yaml.Node)
	restyle = func(node *yaml.Node) {
		node.Style &^= yaml.FlowStyle
		for i, child := range node.Content {
			if restyle(child); node.Kind == yaml.MappingNode && i%2 == 0 {
				child.Style = 0
			}
		}
	}
	restyle(&doc)
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&doc); err != nil {
		return escaped.String()
	}
	return out.String()
}

// markdown starts every line itself, so that no stored text can pass for a
// heading or for another entry.
func (c *Context) markdown() string {
	d := &c.Data
	var b strings.Builder
	fmt.Fprintf(&b, "# %s, on context branch %s\n", text.Line(d.Project), d.Current)
	section := func(title string, count int, item func(i int) string) {
		if count > 0 {
			fmt.Fprintf(&b, "\n## %s\n", title)
		}
		for i := range count {
			b.WriteString(item(i))
		}
	}
	lines := func(title string, lines []string) {
		section(title, len(lines), func(i int) string { return "- " + lines[i] + "\n" })
	}
	notes := func(title string, notes []Note) {
		section(title, len(notes), func(i int) string { return notes[i].markdown(d.Current) })
	}
	section("Goals", len(d.Goals), func(i int) string {
		if d.Goals[i].Done {
			return "- [x] " + text.Line(d.Goals[i].Text) + "\n"
		}
		return "- [ ] " + text.Line(d.Goals[i].Text) + "\n"
	})
	notes("Pinned", d.Pinned)
	lines("Purpose", d.Purpose)
	notes("Next steps", d.Next)
	notes("Failing tests", d.Failing)
	lines("Disagreements", d.Disagreements)
	notes("Before the last compaction", d.Compaction)
	notes("Recent work, newest first", d.Recent)
	notes("Relevant", d.Relevant)
	lines("Abandoned approaches", d.Abandoned)
	section("Branches", len(d.Branches), func(i int) string { return d.Branches[i].markdown() })

	var rest []string
	for _, left := range []struct {
		n         int
		one, many string
	}{{c.Omitted, "entry", "entries"}, {d.Summary.OmittedBranches, "branch", "branches"}, {d.Summary.OmittedGoals, "goal", "goals"}} {
		if left.n > 0 {
			rest = append(rest, text.Count(left.n, left.one, left.many))
		}
	}
	if rest != nil {
		fmt.Fprintf(&b, "\nOmitted: %s. For more: git gcc search, log, show ID, or context --budget N.\n", strings.Join(rest, ", "))
	}
	return b.String()
}

func (n *Note) markdown(current string) string {
	var b strings.Builder
	if n.Next != nil {
		for _, step := range n.Next {
			fmt.Fprintf(&b, "- %s\n", text.Line(step))
		}
		return b.String() + fmt.Sprintf("  (as of %s, %s)\n", n.ID, n.Timestamp.Date())
	}
	item := n.Item
	item.Pinned = false // its section says so
	if item.Branch == current {
		item.Branch = ""
	}
	words := item.Remarks()
	if n.Stale {
		words = append(words, "stale")
	}
	title := n.Title()
	if n.Type != "" {
		title = n.Type + ": " + title
	}
	fmt.Fprintf(&b, "- %s %s%s %s\n", n.ID, n.Timestamp.Date(), text.Line(Bracket(words)), text.Line(title))
	for _, t := range n.Text {
		fmt.Fprintf(&b, "  > %s\n", text.Line(t))
	}
	if len(n.Files) > 0 {
		fmt.Fprintf(&b, "  files: %s\n", text.Clip(text.Line(strings.Join(n.Files, ", ")), 200))
	}
	return b.String()
}

func (d *BranchData) markdown() string {
	words := append(Marks{Source: d.Source}.Words(), text.Count(d.CommitCount, "entry", "entries"))
	if d.Status != event.Active {
		words = append(words, string(d.Status))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "- %s%s %s\n", d.Name, text.Line(Bracket(words)), text.Line(d.Description))
	for _, note := range d.others {
		for line := range strings.Lines(note.markdown(d.Name)) {
			b.WriteString("  " + line)
		}
	}
	return b.String()
}
