package op

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Param is one field of an input.
type Param struct {
	Name      string // over MCP; empty if it is kept to the command line
	Spellings []Spelling
	Help      string
	Usage     string
	Default   string
	Env       []string
	Enum      []string
	Complete  string
	Required  bool
	// Fields are the members of an object, or of each object in a list.
	Fields Params

	field    reflect.StructField
	min, max float64
}

// Params are the fields of an input, those of embedded structs included.
type Params []*Param

// Spelling is one way to give a parameter on the command line. The cli tag
// lists them, separated by spaces:
//
//	--name, -n   a flag, which a list can repeat
//	--names,     a flag whose value is split at commas
//	--names...   a flag that takes all the words up to the next known flag
//	--file<      a flag that names a file, or - for standard input, with the value
//	!--no-name   a flag that sets a boolean to false
//	NAME         a positional argument
//	NAMES...     all the remaining positional arguments
type Spelling struct {
	Word                               string
	Positional, Split, Rest, Not, File bool
}

// Label returns the spelling as messages name it.
func (s Spelling) Label() string {
	if s.Positional {
		return s.Word
	}
	return "--" + s.Word
}

// ParamsOf describes the fields of a struct type.
func ParamsOf(t reflect.Type) Params {
	var params Params
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() && !field.Anonymous {
			params = append(params, newParam(field))
		}
	}
	return params
}

func newParam(field reflect.StructField) *Param {
	tag := field.Tag
	name, _, _ := strings.Cut(tag.Get("json"), ",")
	p := &Param{
		Name:     strings.TrimPrefix(name, "-"),
		Help:     tag.Get("help"),
		Usage:    cmp.Or(tag.Get("usage"), tag.Get("help")),
		Default:  tag.Get("default"),
		Env:      SplitList(tag.Get("env")),
		Enum:     SplitList(tag.Get("enum")),
		Complete: tag.Get("complete"),
		Required: tag.Get("required") == "true",
		field:    field,
		min:      parseBound(tag.Get("min"), math.Inf(-1)),
		max:      parseBound(tag.Get("max"), math.Inf(+1)),
	}
	if item := itemType(field.Type); item.Kind() == reflect.Struct {
		p.Fields = ParamsOf(item)
	}
	if tag.Get("cli") == "-" || field.Type.Kind() == reflect.Struct {
		return p
	}
	for word := range strings.FieldsSeq(cmp.Or(tag.Get("cli"), "--"+strings.ReplaceAll(name, "_", "-"))) {
		var s Spelling
		word, s.Not = strings.CutPrefix(word, "!")
		word, s.File = strings.CutSuffix(word, "<")
		word, s.Split = strings.CutSuffix(word, ",")
		word, s.Rest = strings.CutSuffix(word, "...")
		s.Word, s.Positional = strings.TrimLeft(word, "-"), !strings.HasPrefix(word, "-")
		p.Spellings = append(p.Spellings, s)
	}
	return p
}

// itemType returns t without its pointers and lists.
func itemType(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// SplitList splits at commas, trims, and drops what is empty.
func SplitList(s string) []string {
	var items []string
	for item := range strings.SplitSeq(s, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// IsBool reports whether the parameter is a switch.
func (p *Param) IsBool() bool { return itemType(p.field.Type).Kind() == reflect.Bool }

// IsList reports whether the parameter takes several values.
func (p *Param) IsList() bool { return p.field.Type.Kind() == reflect.Slice }

// In returns the parameter's field in the struct that input points to.
func (p *Param) In(input any) reflect.Value {
	return reflect.ValueOf(input).Elem().FieldByIndex(p.field.Index)
}

// Respell returns an error's message for the command line. Where that has another
// name for the parameter at fault, such as --head for head_branch, it is used.
func (params Params) Respell(e *Error) string {
	if _, bad := e.Details.(badFields); bad {
		for _, p := range params {
			rest, named := strings.CutPrefix(e.Message, p.Name+" ")
			if named && len(p.Spellings) > 0 && !strings.EqualFold(p.Spellings[0].Word, p.Name) {
				return p.Spellings[0].Label() + " " + rest
			}
		}
	}
	return e.Message
}

func (p *Param) label() string {
	if p.Name == "" && len(p.Spellings) > 0 {
		return p.Spellings[0].Word
	}
	return p.Name
}

// SetDefaults gives input its default values, and those from the environment.
func (params Params) SetDefaults(input any) error {
	for _, p := range params {
		value, from := p.Default, p.label()
		for _, name := range slices.Backward(p.Env) {
			if set := strings.TrimSpace(os.Getenv(name)); set != "" {
				value, from = set, name
			}
		}
		if value == "" {
			continue
		}
		if err := p.Set(input, value, p.IsList()); err != nil {
			return BadField(from, "%v", err)
		}
	}
	return nil
}

// Validate checks input against its tags, and gives enums their listed spelling.
func (params Params) Validate(input any) error {
	for _, p := range params {
		if err := p.validate(reflect.Indirect(p.In(input))); err != nil {
			return err
		}
	}
	return nil
}

func (p *Param) validate(v reflect.Value) error {
	if p.Required && isBlank(v) {
		return BadField(p.label(), "must not be blank").Hintf("give %s: %s", p.label(), cmp.Or(p.Usage, "it is required"))
	}
	switch {
	case v.Kind() == reflect.Struct:
		return p.Fields.Validate(v.Addr().Interface())
	case v.Kind() == reflect.Slice:
		for i := 0; p.Fields != nil && i < v.Len(); i++ {
			if err := p.Fields.Validate(v.Index(i).Addr().Interface()); err != nil {
				return err
			}
		}
		return p.checkBounds(float64(v.Len()), " items")
	case v.Kind() == reflect.String && v.Len() > 0:
		if err := p.checkEnum(v); err != nil {
			return err
		}
		return p.checkBounds(float64(utf8.RuneCountInString(v.String())), " characters")
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return p.checkBounds(v.Convert(reflect.TypeFor[float64]()).Float(), "")
	}
	return nil
}

func isBlank(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		return strings.TrimSpace(v.String()) == ""
	case reflect.Slice:
		return v.Len() == 0
	}
	return !v.IsValid()
}

func (p *Param) checkEnum(v reflect.Value) error {
	for _, choice := range p.Enum {
		if strings.EqualFold(choice, strings.TrimSpace(v.String())) {
			v.SetString(choice)
			return nil
		}
	}
	if p.Enum == nil {
		return nil
	}
	return BadField(p.label(), "cannot be %.40q", v.String()).Hintf("use one of: %s", strings.Join(p.Enum, ", "))
}

func (p *Param) checkBounds(n float64, unit string) error {
	side, bound := "least", p.min
	if n > p.max {
		side, bound = "most", p.max
	} else if n >= p.min {
		return nil
	}
	limit := fmt.Sprintf("at %s %s%s", side, strconv.FormatFloat(bound, 'f', -1, 64), unit)
	return BadField(p.label(), "must be %s, not %s", limit, strconv.FormatFloat(n, 'f', -1, 64)).Hintf("give %s", limit)
}

func parseBound(tag string, none float64) float64 {
	if tag == "" {
		return none
	}
	bound, _ := strconv.ParseFloat(tag, 64) // a mistyped tag gives 0, which no test of the operation survives
	return bound
}
