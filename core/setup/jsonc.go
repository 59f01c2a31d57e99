package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// maxDepth is far above any real settings, and far below what would exhaust
// the parser's stack.
const maxDepth = 200

// A document is a parsed JSON file, which may hold comments and trailing commas.
// An edit splices its text at the offsets of the tree.
type document struct {
	text []byte
	root *hujson.Value // nil if there is only white space and comments
}

func parseJSON(text []byte) (*document, error) {
	if nestsTooDeep(text) {
		return nil, fmt.Errorf("nested more than %d levels deep", maxDepth)
	}
	// The parser wants a last comment to end in a line feed.
	terminated := slices.Concat(text, []byte("\n"))
	if hujson.Extra(terminated).IsValid() {
		return &document{text: text}, nil
	}
	root, err := hujson.Parse(terminated)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("the settings are not a JSON object")
	}
	return &document{text, &root}, nil
}

func nestsTooDeep(text []byte) bool {
	depth := 0
	skipTo := func(i int, end string) int {
		if n := bytes.Index(text[i:], []byte(end)); n >= 0 {
			return i + n + len(end) - 1
		}
		return len(text)
	}
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(text[i:], []byte("//")):
			i = skipTo(i, "\n")
		case bytes.HasPrefix(text[i:], []byte("/*")):
			i = skipTo(i+len("/*"), "*/")
		}
	}
	return depth > maxDepth
}

// pack returns the text of a tree that was changed in place.
func (d *document) pack() []byte { return bytes.TrimSuffix(d.root.Pack(), []byte("\n")) }

// find returns the value at a path of keys, or nil.
func (d *document) find(path ...string) *hujson.Value {
	v := d.root
	for _, key := range path {
		v = member(v, key)
	}
	return v
}

// An item is a member of an object or an element of an array.
type item struct {
	first *hujson.Value // a member's name, or the element
	value *hujson.Value
}

// comma returns the offset of the comma after the item, if one follows.
func (it item) comma() int { return it.value.EndOffset + len(it.value.AfterExtra) }

func items(v *hujson.Value) []item {
	if v == nil {
		return nil
	}
	var list []item
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			list = append(list, item{&container.Members[i].Name, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			list = append(list, item{&container.Elements[i], &container.Elements[i]})
		}
	}
	return list
}

// member returns the value of key in the object v, or nil. Of two with the same
// key it returns the last, as the clients' parsers do.
func member(v *hujson.Value, key string) *hujson.Value {
	for _, it := range slices.Backward(items(v)) {
		if it.first != it.value && stringOf(it.first) == key {
			return it.value
		}
	}
	return nil
}

func stringOf(v *hujson.Value) string {
	if v == nil || v.Value.Kind() != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}

// parent returns the container that holds v, and v's place in it.
func (d *document) parent(v *hujson.Value) (container *hujson.Value, index int) {
	for container = d.root; ; {
		list := items(container)
		index = slices.IndexFunc(list, func(it item) bool { return it.value.EndOffset >= v.EndOffset })
		if list[index].value == v {
			return container, index
		}
		container = list[index].value
	}
}
