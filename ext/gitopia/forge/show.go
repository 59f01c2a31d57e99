package forge

import (
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// Preview returns as much of a description as a list shows.
func Preview(description string) string { return text.Clip(description, 200) }

// Date returns one of the chain's times for a person, or "" for never.
func Date(unix int64) string {
	if unix <= 0 {
		return ""
	}
	return time.Unix(unix, 0).UTC().Format("2006-01-02 15:04 UTC")
}

// Numbered returns "#1, #2".
func Numbered(numbers []uint64) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = "#" + strconv.FormatUint(n, 10)
	}
	return strings.Join(words, ", ")
}

// State returns the state of an issue or a pull request, for a person.
func State(state string) op.Styled {
	if state == "OPEN" {
		return op.Good.Of("open")
	}
	return op.Name.Of(strings.ToLower(state))
}

// Body shows prose, indented, so that none of it can pose as the page's own.
func Body(p *op.Page, prose string) {
	if prose != "" {
		p.Line("\n    %s", text.Indent(prose, "    "))
	}
}
