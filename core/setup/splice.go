package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Removing an entry must also remove the containers and the file that were made
// for it, and keep those that the user had left empty. Nothing is recorded
// elsewhere, so the layout tells them apart: a container that was there gets a
// blank line before its closing bracket, and a file that was blank gets no
// final line feed.

// appendItem, at the end of a path, stands for a new last element of an array.
const appendItem = "-"

const whitespace = " \t\r\n"

// insert adds value at path, with any containers that are missing on the way.
func (d *document) insert(path []string, value any) ([]byte, error) {
	if d.root == nil {
		return d.insertRoot(nest(path, value)), nil
	}
	container, depth := d.root, 0
	for next := member(container, path[0]); next != nil; next = member(container, path[depth]) {
		container, depth = next, depth+1
		kind, name := hujson.Kind('{'), "an object"
		if path[depth] == appendItem {
			kind, name = '[', "a list"
		}
		if container.Value.Kind() != kind {
			return nil, fmt.Errorf("%q is not %s", strings.Join(path[:depth], "."), name)
		}
	}
	label := ""
	if path[depth] != appendItem {
		label = string(hujson.String(path[depth])) + ": "
	}
	return d.appendTo(container, label, nest(path[depth+1:], value)), nil
}

func nest(path []string, value any) any {
	for _, key := range slices.Backward(path) {
		if key == appendItem {
			value = []any{value}
		} else {
			value = map[string]any{key: value}
		}
	}
	return value
}

func (d *document) insertRoot(value any) []byte {
	root := d.format(value, "", d.indentUnit())
	switch {
	case d.text == nil:
		return []byte(root + "\n")
	case bytes.HasSuffix(d.text, []byte("\n")):
		return splice(d.text, len(d.text), len(d.text), root)
	}
	return splice(d.text, 0, 0, root)
}

// appendTo adds a last item to container, laid out like its neighbours.
func (d *document) appendTo(container *hujson.Value, label string, value any) []byte {
	newline, unit := newlineOf(d.text), d.indentUnit()
	outer := d.indentAt(container.StartOffset)
	indent, closing := outer+unit, container.EndOffset-1

	// The item goes after any comments, and before the closing bracket's line.
	pos := len(bytes.TrimRight(d.text[:closing], whitespace))
	lineEnd := bytes.IndexAny(d.text[pos:closing], "\r\n")
	list := items(container)
	if len(list) == 0 && pos == container.StartOffset+1 {
		tail := markEmpty(string(d.text[pos:closing]), newline, outer)
		return splice(d.text, pos, closing, newline+indent+label+d.format(value, indent, unit)+tail)
	}
	pos += max(lineEnd, 0)
	if len(list) == 0 {
		return splice(d.text, pos, pos, newline+indent+label+d.format(value, indent, unit))
	}

	last := list[len(list)-1]
	if bytes.Contains(last.first.BeforeExtra, []byte("\n")) {
		indent = d.indentAt(last.first.StartOffset)
	} else if lineEnd < 0 { // all on one line
		newline, indent, unit = " ", "", ""
	}
	added := newline + indent + label + d.format(value, indent, unit)
	if d.text[last.comma()] == ',' {
		return splice(d.text, pos, pos, added+",")
	}
	return splice(splice(d.text, pos, pos, added), last.value.EndOffset, last.value.EndOffset, ",")
}

// delete takes v out, with the containers that were made for it.
func (d *document) delete(v *hujson.Value) []byte {
	if v == d.root {
		rest := splice(d.text, v.StartOffset, v.EndOffset, "")
		if v.StartOffset == 0 && string(rest) == newlineOf(rest) {
			return nil
		}
		return rest
	}
	container, i := d.parent(v)
	list := items(container)
	text := d.text
	hasComma := text[list[i].comma()] == ','
	if hasComma {
		text = splice(text, list[i].comma(), list[i].comma()+1, "")
	}
	text = splice(text, leadOf(text, list[i]), v.EndOffset, "")
	if !hasComma && i > 0 {
		text = splice(text, list[i-1].comma(), list[i-1].comma()+1, "")
	}

	opening, closing := container.StartOffset+1, container.EndOffset-1-(len(d.text)-len(text))
	inside := string(text[opening:closing])
	if strings.Trim(inside, whitespace) != "" {
		return text
	}
	if original, marked := unmarkEmpty(inside, newlineOf(d.text)); marked {
		return splice(text, opening, closing, original)
	}
	return d.delete(container)
}

// markEmpty returns what closes a container that held only the white space
// inside: a blank line, with that white space on it or after it.
func markEmpty(inside, newline, indent string) string {
	if strings.ContainsAny(inside, "\r\n") {
		return newline + newline + inside
	}
	return newline + inside + newline + indent
}

// unmarkEmpty undoes markEmpty.
func unmarkEmpty(tail, newline string) (inside string, marked bool) {
	line, rest, marked := strings.Cut(strings.TrimPrefix(tail, newline), newline)
	if strings.ContainsAny(rest, "\r\n") {
		return rest, marked
	}
	return line, marked
}

// leadOf returns where the line break and indentation before an item start. A
// break stays if it ends a comment that would swallow what follows the item.
func leadOf(text []byte, it item) int {
	lead := bytes.TrimRight(text[:it.first.StartOffset], " \t")
	before := bytes.TrimRight(it.first.BeforeExtra, " \t")
	lastLine := before[bytes.LastIndexByte(bytes.TrimSuffix(before, []byte("\n")), '\n')+1:]
	after, _, _ := bytes.Cut(text[it.value.EndOffset:], []byte("\n"))
	endsComment := bytes.Contains(lastLine, []byte("//")) && !bytes.HasSuffix(bytes.TrimSpace(lastLine), []byte("*/"))
	if endsComment && len(bytes.TrimSpace(after)) > 0 {
		return len(lead)
	}
	return len(trimNewline(lead))
}

// format writes value with each level indented by unit, or on one line without.
func (d *document) format(value any, indent, unit string) string {
	return strings.ReplaceAll(encodeJSON(value, indent, unit), "\n", newlineOf(d.text))
}

func (d *document) indentUnit() string {
	if list := items(d.root); len(list) > 0 {
		if indent := d.indentAt(list[0].first.StartOffset); indent != "" {
			return indent
		}
	}
	return "  "
}

// indentAt returns the indentation of the line that holds offset.
func (d *document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// encodeJSON encodes this package's own values, which cannot fail.
func encodeJSON(value any, indent, unit string) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent(indent, unit)
	if err := enc.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// splice returns a copy of text, never nil, with text[start:end] replaced.
func splice(text []byte, start, end int, with string) []byte {
	out := make([]byte, 0, len(text)+len(with))
	return append(append(append(out, text[:start]...), with...), text[end:]...)
}

// newlineOf returns the line ending that text uses.
func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func trimNewline(text []byte) []byte {
	if line, ok := bytes.CutSuffix(text, []byte("\n")); ok {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return text
}
