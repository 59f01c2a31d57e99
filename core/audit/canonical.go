package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxDepth is the deepest nesting that is read.
const maxDepth = 200

// object is a JSON object whose values are in canonical form, the one that is
// hashed: keys sorted, ", " and ": " between the parts, and ASCII only.
type object []member

type member struct {
	key   string
	value []byte
}

func (o object) get(key string) []byte {
	for _, m := range o {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// text returns the member that is a string, or "".
func (o object) text(key string) string {
	s, _ := (&parser{src: o.get(key)}).string()
	return s
}

func (o object) with(key, value string) object {
	return append(o, member{key, appendString(nil, value)})
}

func (o object) sort() {
	slices.SortFunc(o, func(a, b member) int { return strings.Compare(a.key, b.key) })
}

func (o object) appendTo(dst []byte) []byte {
	o.sort()
	size := len("{}")
	for _, m := range o {
		size += len(m.key) + len(m.value) + len(`"": , `)
	}
	dst = append(slices.Grow(dst, size), '{')
	for i, m := range o {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = append(append(appendString(dst, m.key), ": "...), m.value...)
	}
	return append(dst, '}')
}

// parser rewrites JSON in canonical form. It is ours because encoding/json
// hides duplicate keys and replaces lone surrogates, and either would change
// what a signature covers.
type parser struct {
	src    []byte // what is left
	depth  int
	filter *Filter // nil keeps every value as it was read
}

var errSyntax = errors.New("it is not a JSON object")

func parseObject(src []byte, filter *Filter) (object, error) {
	if !utf8.Valid(src) {
		return nil, errors.New("it is not UTF-8 text")
	}
	p := &parser{src: src, filter: filter}
	if !p.take('{') {
		return nil, errSyntax
	}
	o, err := p.members()
	if p.skipSpace(); err == nil && len(p.src) > 0 {
		return nil, errSyntax
	}
	return o, err
}

func (p *parser) skipSpace() {
	for len(p.src) > 0 && (p.src[0] == ' ' || p.src[0] == '\t' || p.src[0] == '\r' || p.src[0] == '\n') {
		p.src = p.src[1:]
	}
}

func (p *parser) peek(c byte) bool {
	p.skipSpace()
	return len(p.src) > 0 && p.src[0] == c
}

func (p *parser) take(c byte) bool {
	found := p.peek(c)
	if found {
		p.src = p.src[1:]
	}
	return found
}

// sequence calls each for every item up to the closing bracket.
func (p *parser) sequence(closing byte, each func(first bool) error) error {
	if p.depth++; p.depth > maxDepth {
		return fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	for first := true; !p.take(closing); first = false {
		if !first && !p.take(',') {
			return errSyntax
		}
		if err := each(first); err != nil {
			return err
		}
	}
	p.depth--
	return nil
}

func (p *parser) members() (object, error) {
	o := make(object, 0, 8)
	err := p.sequence('}', func(bool) error {
		key, ok := p.string()
		if !ok || !p.take(':') {
			return errSyntax
		}
		value, err := p.value(nil)
		o = append(o, member{p.filter.text(key), value})
		return err
	})
	if err != nil {
		return nil, err
	}
	o.sort()
	for i := 1; i < len(o); i++ {
		if o[i].key == o[i-1].key {
			return nil, fmt.Errorf("it has the key %.60q twice", o[i].key)
		}
	}
	p.filter.members(o)
	return o, nil
}

func (p *parser) items(dst []byte) ([]byte, error) {
	var previous []byte
	dst = append(dst, '[')
	err := p.sequence(']', func(first bool) (err error) {
		if !first {
			dst = append(dst, ", "...)
		}
		start := len(dst)
		if dst, err = p.value(dst); err == nil && p.filter.hidesAfter(previous) {
			dst = append(dst[:start], hidden...)
		}
		previous = dst[start:]
		return err
	})
	return append(dst, ']'), err
}

func (p *parser) value(dst []byte) ([]byte, error) {
	switch {
	case p.take('{'):
		o, err := p.members()
		return o.appendTo(dst), err
	case p.take('['):
		return p.items(dst)
	case p.peek('"'):
		s, ok := p.string()
		if !ok {
			return dst, errSyntax
		}
		return appendString(dst, p.filter.text(s)), nil
	}
	end := bytes.IndexAny(p.src, ",]} \t\r\n")
	if end < 0 {
		return dst, errSyntax
	}
	word := p.src[:end]
	p.src = p.src[end:]
	// Python writes the last three, so gcc-mcp's logs can hold them.
	if !json.Valid(word) && !slices.Contains([]string{"NaN", "Infinity", "-Infinity"}, string(word)) {
		return dst, errSyntax
	}
	if p.filter != nil && bytes.ContainsAny(word, ".eE") {
		if f, err := strconv.ParseFloat(string(word), 64); err == nil {
			return appendFloat(dst, f), nil
		}
	}
	return append(dst, word...), nil
}
