package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// filters are the flags that reshape a JSON result.
type filters struct {
	JQ       string `json:"jq" cli:"--jq -q" help:"filter the JSON result with a jq expression"`
	Template string `json:"template" help:"format the JSON result with a Go template"`

	fields []string // named after --json
	print  func(io.Writer, []byte) error
}

// isFieldList reports whether the word after --json chooses fields, as it does
// in gh, and is not the command's next argument.
func (inv *invocation) isFieldList(word string, positionals int) bool {
	for _, s := range inv.slots {
		if s.Positional {
			if positionals--; s.Rest {
				return false
			}
		}
	}
	return inv.program.JQ != nil && !strings.HasPrefix(word, "-") &&
		(positionals >= 0 || strings.Contains(word, ",") || slices.Contains(fieldsOf(inv.op), word))
}

// fieldsOf returns the names in an operation's JSON result.
func fieldsOf(o *op.Op) (names []string) {
	output := o.Output
	if output.Kind() == reflect.Pointer {
		output = output.Elem()
	}
	if output.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(output) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// compile runs before the command, so that a typing error costs no write.
func (f *filters) compile(p *Program, o *op.Op) (err error) {
	for _, name := range f.fields {
		if known := fieldsOf(o); !slices.Contains(known, name) {
			return fmt.Errorf("--json has no field %q; there are: %s", name, strings.Join(known, ", "))
		}
	}
	switch {
	case f.JQ != "" && f.Template != "":
		err = errors.New("--jq and --template cannot be used together")
	case f.JQ != "":
		f.print, err = p.JQ(f.JQ)
	case f.Template != "":
		f.print, err = p.Template(f.Template)
	case f.fields != nil:
		f.print, err = p.JQ(".")
	}
	return err
}

func (f *filters) apply(result op.Result) error {
	encoded, err := op.Encode(result, nil, op.Meta{})
	if err == nil && f.fields != nil {
		encoded, err = f.choose(encoded)
	}
	if err != nil {
		return err
	}
	if err := f.print(os.Stdout, encoded); err != nil {
		return op.Errorf(op.InvalidInput, "the command succeeded, but its result could not be filtered: %v", err)
	}
	return nil
}

// choose keeps the named fields. One that the result left out is null.
func (f *filters) choose(result []byte) ([]byte, error) {
	var all map[string]json.RawMessage
	if err := json.Unmarshal(result, &all); err != nil {
		return nil, err
	}
	chosen := map[string]json.RawMessage{}
	for _, name := range f.fields {
		chosen[name] = all[name]
	}
	return op.Marshal(chosen)
}
