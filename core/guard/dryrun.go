package guard

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
)

// rehearsal is the result of a write that a dry run held back.
type rehearsal struct {
	op.Done
	DryRun bool                       `json:"dry_run"`
	Tool   string                     `json:"tool"`
	Params map[string]json.RawMessage `json:"params"`
}

func (r rehearsal) Text(p *op.Page) {
	r.Done.Text(p)
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		p.Line("  %s %s", op.Faint.Of(name+":"), string(r.Params[name]))
	}
}

func rehearse(c *op.Call) (op.Result, error) {
	name := c.Op.Name()
	if c.Terminal != nil {
		name = c.Op.Command
	}
	r := rehearsal{op.Done{Message: "Dry run: " + name + " was not run, and nothing changed."}, true, c.Op.Name(), map[string]json.RawMessage{}}
	for _, p := range c.Op.Params() {
		value := p.In(c.Input)
		if value.IsZero() {
			continue
		}
		encoded, err := op.Marshal(value.Interface())
		if err != nil {
			return nil, err
		}
		label := p.Name
		if len(p.Spellings) > 0 {
			label = cmp.Or(label, p.Spellings[0].Word)
		}
		if secret.SensitiveKey(label) {
			encoded = []byte(`"` + secret.Marker + `"`)
		}
		r.Params[label] = encoded
	}
	return r, nil
}
