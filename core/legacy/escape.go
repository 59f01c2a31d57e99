package legacy

import (
	"strings"

	"gcc-toolkit/core/event"
)

// markers open the headings and fields of gcc-mcp's Markdown.
var markers = []string{
	"## [", "**ID**:", "**Type**:", "**Summary**:", "**Details**:", "**Files Modified**:", "**Tests**:", "**Notes**:", "**Tags**:",
	"**Observation**:", "**Thought**:", "**Action**:", "**Result**:", "**Metadata**:",
}

// escapeLines puts a backslash before each line of s that starts with a marker.
func escapeLines(s string) string {
	for _, marker := range markers {
		if s = strings.ReplaceAll(s, "\n"+marker, "\n\\"+marker); strings.HasPrefix(s, marker) {
			s = "\\" + s
		}
	}
	return s
}

// escape keeps an entry's texts from passing for the Markdown around them, and
// reports whether that changed any.
func escape(content event.Content) (changed bool) {
	note := func(before, after string) string {
		changed = changed || before != after
		return after
	}
	event.Rewrite(content, func(s string) string { return note(s, escapeLines(s)) })
	if c, ok := content.(*event.Checkpoint); ok {
		for i, detail := range c.Details {
			c.Details[i] = note(detail, strings.ReplaceAll(detail, "\n- ", "\n  - "))
		}
	}
	return changed
}
