package op

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"
)

// Set gives the parameter a value that was typed as text. A list grows by it,
// or by its comma-separated parts if split is set. A list of objects can also be
// given whole, as JSON.
func (p *Param) Set(input any, value string, split bool) error {
	v := p.In(input)
	if !p.IsList() {
		return p.setText(v, value)
	}
	if p.Fields != nil && v.IsNil() && isJSONList(value) {
		return p.setText(v, value)
	}
	items := []string{value}
	if split {
		items = SplitList(value)
	}
	if v.IsNil() {
		v.Set(reflect.MakeSlice(v.Type(), 0, len(items)))
	}
	for _, item := range items {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if err := p.setText(v.Index(v.Len()-1), item); err != nil {
			return err
		}
	}
	return nil
}

// ParseBool reads a truth value as people and models write one.
func ParseBool(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %.40q", s)
}

func (p *Param) setText(v reflect.Value, s string) error {
	v = allocate(v)
	number := strings.TrimSpace(s)
	switch {
	case v.Kind() == reflect.String:
		v.SetString(s)
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		if v.SetBytes([]byte(number)); !json.Valid(v.Bytes()) || number[0] != '{' {
			return errors.New("must be a JSON object")
		}
	case v.Kind() == reflect.Bool:
		b, err := ParseBool(s)
		v.SetBool(b)
		return err
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(number)
		if err != nil {
			return fmt.Errorf("must be a duration such as 90s or 5m, not %.40q", s)
		}
		v.SetInt(int64(d))
	case v.CanInt():
		n, err := strconv.ParseInt(strings.TrimSuffix(number, ".0"), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("must be a whole number, not %.40q", s)
		}
		v.SetInt(n)
	case v.CanUint():
		number = strings.TrimPrefix(number, "#") // as forges write an issue's
		n, err := strconv.ParseUint(strings.TrimSuffix(number, ".0"), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("must be a whole number from 0 up, not %.40q", s)
		}
		v.SetUint(n)
	case v.CanFloat():
		n, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return fmt.Errorf("must be a number, not %.40q", s)
		}
		v.SetFloat(n)
	case v.Addr().Type().Implements(textual) && !strings.HasPrefix(number, "{"):
		return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(s))
	default:
		// An object or a list that was sent as JSON text.
		if !json.Valid([]byte(s)) || !strings.ContainsAny(number[:1], "[{") {
			return errShape(v)
		}
		return p.setJSON(v, []byte(number), nil)
	}
	return nil
}

// textual is what an object implements to have a short form as text.
var textual = reflect.TypeFor[encoding.TextUnmarshaler]()

func allocate(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return reflect.Indirect(v)
}

func errShape(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Slice:
		return errors.New(`must be a list, such as ["a", "b"]`)
	case reflect.Struct:
		return errors.New("must be an object")
	}
	return errors.New("must be a single value, not a list or an object")
}

// Decode fills input from JSON arguments and validates it. It takes what models
// really send: null for absent, numbers and booleans as text, lists as JSON
// text, and keys in any case. Unknown keys are added to ignored, or refused if
// that is nil.
func (params Params) Decode(args []byte, input any, ignored *[]string) error {
	if !utf8.Valid(args) {
		return BadField("arguments", "are not UTF-8 text").Hintf("convert the text to UTF-8")
	}
	if len(args) == 0 {
		args = []byte("{}")
	}
	// The standard decoder bounds nesting and names a fault; the rest can then be quick.
	if !json.Valid(args) {
		return BadField("arguments", "are not valid JSON: %v", json.Unmarshal(args, new(json.RawMessage)))
	}
	if err := params.decode(args, input, ignored); err != nil {
		return err
	}
	return params.Validate(input)
}

func (params Params) decode(object []byte, input any, ignored *[]string) error {
	var members map[string]json.RawMessage
	if err := fastjson.Unmarshal(object, &members); err != nil {
		return BadField("arguments", "must be a JSON object, not a list or a single value")
	}
	if err := params.SetDefaults(input); err != nil {
		return err
	}
	given := make([]*Param, 0, len(members))
	keys := slices.Sorted(maps.Keys(members))
	if at := slices.Index(keys, "directory"); at > 0 {
		keys[0], keys[at] = keys[at], keys[0] // so that a refusal can say where it was for
	}
	for _, key := range keys {
		p := params.find(key)
		switch {
		case p == nil && ignored != nil:
			*ignored = append(*ignored, key)
			continue
		case p == nil:
			return BadField(key, "is not a parameter").Hintf("the keys are: %s", params.names())
		case string(members[key]) == "null":
			continue
		case slices.Contains(given, p):
			return BadField(p.Name, "is given twice").Hintf("remove %q", key)
		}
		given = append(given, p)
		if err := p.setJSON(p.In(input), members[key], ignored); err != nil {
			if _, named := errors.AsType[*Error](err); named {
				return err
			}
			return BadField(p.Name, "%v", err).Hintf("correct %s and call again", p.Name)
		}
	}
	for _, p := range params {
		if p.Required && p.Name != "" && !slices.Contains(given, p) {
			return BadField(p.Name, "is missing").Hintf("give %s: %s", p.Name, cmp.Or(p.Usage, "it is required"))
		}
	}
	return nil
}

func (p *Param) setJSON(v reflect.Value, raw []byte, ignored *[]string) error {
	v = allocate(v)
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(raw)
		return nil
	case raw[0] == '"':
		s := string(raw[1 : len(raw)-1])
		if strings.Contains(s, `\`) {
			if err := fastjson.Unmarshal(raw, &s); err != nil {
				return err
			}
		}
		if s == "" && p.Enum != nil {
			return nil // as good as absent: the default stays
		}
		if v.Kind() == reflect.Slice && p.takesLoneItem() && !isJSONList(s) {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			v = v.Index(0)
		}
		return p.setText(v, s)
	case raw[0] == '{' && v.Kind() == reflect.Struct:
		return p.Fields.decode(raw, v.Addr().Interface(), ignored)
	case raw[0] == '[' && v.Kind() == reflect.Slice:
		var items []json.RawMessage
		if err := fastjson.Unmarshal(raw, &items); err != nil {
			return err
		}
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			if err := p.setJSON(v.Index(i), item, ignored); err != nil {
				return fmt.Errorf("item %d %w", i+1, err)
			}
		}
		return nil
	case raw[0] == '{', raw[0] == '[', raw[0] == 'n':
		return errShape(v)
	}
	return p.setText(v, string(raw))
}

// takesLoneItem reports whether one text in place of the list can only mean one
// item, as it does for a flag that is repeated and never split, and for an
// object's short form.
func (p *Param) takesLoneItem() bool {
	repeated := len(p.Spellings) > 0 && p.Spellings[0] == Spelling{Word: p.Spellings[0].Word}
	return repeated || reflect.PointerTo(itemType(p.field.Type)).Implements(textual)
}

func isJSONList(s string) bool {
	return strings.HasPrefix(strings.TrimSpace(s), "[") && json.Valid([]byte(s))
}

func (params Params) find(key string) *Param {
	for _, p := range params {
		if p.Name == key && key != "" {
			return p
		}
	}
	bare := strings.NewReplacer("_", "", "-", "").Replace
	for _, p := range params {
		if p.Name != "" && strings.EqualFold(bare(p.Name), bare(key)) {
			return p
		}
	}
	return nil
}

func (params Params) names() string {
	var names []string
	for _, p := range params {
		if p.Name != "" {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, ", ")
}
