package manual

import (
	"regexp"
	"strings"

	"gcc-toolkit/core/text"
)

// Left alone, roff would turn these into typographer's marks, which a shell
// does not take.
var roffMarks = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, `"`, `\(dq`)

var leadingDot = regexp.MustCompile(`(?m)^\.`)

// roff returns s as text in a man page.
func roff(s string) string { return leadingDot.ReplaceAllString(roffMarks.Replace(s), `\&.`) }

// prose is roff for paragraphs. Lines that are indented keep their breaks.
func prose(s string) string { return strings.ReplaceAll(roff(s), "\n\n", "\n.PP\n") }

// markdown returns s as one line that can stand in a table.
func markdown(s string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "$", `\$`).Replace(text.MarkdownLine(s))
}

// anchor returns the fragment that leads to a heading.
func anchor(heading string) string { return "#" + strings.ReplaceAll(heading, " ", "-") }
