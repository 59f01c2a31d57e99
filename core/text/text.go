// Package text reads text as people save it, and keeps it plain text wherever
// it is written.
package text

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding reports bytes that are not Unicode text.
var ErrEncoding = errors.New("it is not UTF-8 text")

// NewReader decodes r as its byte order mark says. Without one, bytes pass
// through unchanged.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// Read returns all of r with LF line ends. It refuses more than limit bytes,
// and text that is not Unicode.
func Read(r io.Reader, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(NewReader(r), int64(limit)+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > limit:
		return "", fmt.Errorf("it is longer than the limit of %d bytes", limit)
	case !utf8.Valid(data):
		return "", ErrEncoding
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// LF ends every line with a newline, where it had CRLF or a carriage return alone.
func LF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// Visible spells out the characters that a terminal would obey instead of
// show. Newlines and tabs stay.
func Visible(s string) string {
	if !strings.ContainsFunc(s, isControl) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case !isControl(r):
			b.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r == utf8.RuneError:
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == 0x7f
	}
	reorders := 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
	return reorders || r == utf8.RuneError || unicode.IsControl(r)
}

// Line returns s as one visible line.
func Line(s string) string {
	if strings.ContainsAny(s, "\n\r\t") {
		s = strings.Join(strings.Fields(s), " ")
	}
	return Visible(s)
}

// Subject returns the first line of s.
func Subject(s string) string {
	subject, _, _ := strings.Cut(s, "\n")
	return strings.TrimSpace(subject)
}

// Clip shortens s to at most limit bytes, on a character boundary, and marks
// the cut with an ellipsis where there is room for one.
func Clip(s string, limit int) string {
	const mark = "…"
	if len(s) <= limit {
		return s
	}
	if limit < len(mark) {
		return ""
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + mark
}

// Indent puts prefix before every line of s but the first.
func Indent(s, prefix string) string {
	return strings.ReplaceAll(s, "\n", "\n"+prefix)
}

// Count returns "1 branch" or "2 branches".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, limit int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Read(f, limit)
}
