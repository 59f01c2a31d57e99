package op

import (
	"fmt"
	"io"
	"strings"

	"gcc-toolkit/core/text"
)

// Page is where a result writes its readable form. Whatever is formatted into
// it stays text: only a [Style] can send the terminal an escape.
type Page struct {
	Out   io.Writer
	Color bool
}

// Style is an ANSI graphic rendition.
type Style string

// The styles, named for what git uses them for.
const (
	Strong Style = "1"
	Faint  Style = "2"
	Bad    Style = "31"
	Good   Style = "32"
	Ident  Style = "33"
	Name   Style = "36"
)

// Styled is text in a style, for use as a %s argument.
type Styled struct {
	style Style
	text  string
}

// Of returns s in the style.
func (style Style) Of(s string) Styled { return Styled{style, s} }

func (s Styled) String() string { return s.text }

// Line writes a formatted line.
func (p *Page) Line(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Styled:
			safe[i] = text.Visible(arg.text)
			if p.Color && arg.text != "" {
				safe[i] = fmt.Sprintf("\x1b[%sm%s\x1b[m", arg.style, safe[i])
			}
		case int, int64, uint64, float64, bool:
			safe[i] = arg
		default:
			safe[i] = text.Visible(fmt.Sprint(arg))
		}
	}
	fmt.Fprintln(p.Out, fmt.Sprintf(format, safe...))
}

// Field writes a labelled value, unless it is empty.
func (p *Page) Field(label, value string) {
	const width = 13
	if value != "" {
		p.Line("%s%s", Faint.Of(fmt.Sprintf("%-*s", width, label+": ")), text.Indent(value, strings.Repeat(" ", width)))
	}
}

// Plain returns a result's readable form, without colour.
func Plain(result Result) string {
	var b strings.Builder
	result.Text(&Page{Out: &b})
	return b.String()
}
