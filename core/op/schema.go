package op

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

// Schema returns the JSON Schema of an input, with its properties in the order
// declared. It is written directly because a server builds every tool's schema
// before its first answer, and a model pays for every byte.
func (params Params) Schema() json.RawMessage {
	return append(params.appendObject([]byte{'{'}), '}')
}

func (params Params) appendObject(b []byte) []byte {
	var required []string
	b = append(b, `"type":"object","properties":{`...)
	for _, p := range params {
		if p.Name == "" || p.field.Tag.Get("unlisted") == "true" {
			continue
		}
		if b[len(b)-1] != '{' {
			b = append(b, ',')
		}
		b = append(strconv.AppendQuote(b, p.Name), ":{"...)
		b = append(p.appendProperty(b), '}')
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return appendList(append(b, '}'), `,"required":`, required)
}

func (p *Param) appendProperty(b []byte) []byte {
	if types := SplitList(p.field.Tag.Get("type")); types != nil {
		if b = appendList(b, `"type":`, types); p.IsList() {
			b = p.appendItems(b, p.field.Type)
		}
	} else {
		b = p.appendType(b, p.field.Type)
	}
	b = appendList(b, `,"enum":`, p.Enum)
	if p.Default != "" {
		b = append(b, `,"default":`...)
		if itemType(p.field.Type).Kind() == reflect.String {
			b = strconv.AppendQuote(b, p.Default)
		} else {
			b = append(b, p.Default...)
		}
	}
	if p.Help != "" {
		b = strconv.AppendQuote(append(b, `,"description":`...), p.Help)
	}
	return b
}

func (p *Param) appendType(b []byte, t reflect.Type) []byte {
	switch t.Kind() {
	case reflect.Pointer:
		return p.appendType(b, t.Elem())
	case reflect.Slice:
		if t == reflect.TypeFor[json.RawMessage]() {
			return append(b, `"type":"object"`...)
		}
		return p.appendItems(append(b, `"type":"array"`...), t)
	case reflect.Struct:
		return p.Fields.appendObject(b)
	case reflect.String:
		return append(b, `"type":"string"`...)
	case reflect.Bool:
		return append(b, `"type":"boolean"`...)
	case reflect.Float64:
		return append(b, `"type":"number"`...)
	}
	return append(b, `"type":"integer"`...)
}

func (p *Param) appendItems(b []byte, list reflect.Type) []byte {
	b = append(b, `,"items":{`...)
	if types := SplitList(p.field.Tag.Get("items")); types != nil {
		return append(appendList(b, `"type":`, types), '}')
	}
	return append(p.appendType(b, list.Elem()), '}')
}

func appendList(b []byte, key string, words []string) []byte {
	if len(words) == 0 {
		return b
	}
	return append(b, key+`["`+strings.Join(words, `","`)+`"]`...)
}
