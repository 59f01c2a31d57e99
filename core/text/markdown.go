package text

import "strings"

// escapable is what a backslash may be put before.
const escapable = "\\<]#>-+=|`~*_.)"

// MarkdownLine returns s as one line that opens no block, link or HTML when it
// is placed in a Markdown file. Emphasis and code spans are harmless, and stay
// as typed so that the file can be searched.
func MarkdownLine(s string) string {
	s = Line(strings.TrimSpace(s))
	var b strings.Builder
	for i := range len(s) {
		if opensMarkup(s, i) {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

func opensMarkup(s string, i int) bool {
	rest := s[i+1:]
	switch s[i] {
	case '<':
		return rest != "" && rest[0] != ' '
	case ']':
		return strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, ":")
	case '\\':
		return rest == "" || strings.IndexByte(escapable, rest[0]) >= 0
	case '#', '>', '-', '+', '=', '|':
		return i == 0
	case '`', '~', '*', '_':
		return i == 0 && (s[i] == '*' || strings.HasPrefix(rest, s[:1]) || strings.HasPrefix(rest, " "))
	case '.', ')':
		return i > 0 && i < 10 && strings.Trim(s[:i], "0123456789") == "" && strings.HasPrefix(rest+" ", " ")
	}
	return false
}

// MarkdownBlock returns s as a Markdown block that shows it as text: a line as
// a paragraph, and several as an indented block, which nothing inside can end.
func MarkdownBlock(s string) string {
	if !strings.Contains(s, "\n") {
		return MarkdownLine(s)
	}
	return "\n    " + Indent(Visible(s), "    ")
}

// FromMarkdown undoes the escapes of [MarkdownLine].
func FromMarkdown(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(escapable, s[i+1]) >= 0 {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
