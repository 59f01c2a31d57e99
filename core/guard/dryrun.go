package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// maxEchoed is how much of each text a dry run shows, in characters.
const maxEchoed = 1000

// rehearsal is the result of a write that a dry run held back.
type rehearsal struct {
	op.Done
	DryRun bool           `json:"dry_run"`
	Tool   string         `json:"tool"`
	Params map[string]any `json:"params"`
}

func (r rehearsal) Text(p *op.Page) {
	r.Done.Text(p)
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		value, _ := op.Marshal(r.Params[name]) // it was decoded from JSON
		p.Line("  %s %s", op.Faint.Of(name+":"), string(value))
	}
}

func rehearse(c *op.Call) (op.Result, error) {
	given := map[string]any{}
	for _, p := range c.Op.Params() {
		label := p.Name
		if len(p.Spellings) > 0 {
			label = cmp.Or(label, p.Spellings[0].Word)
		}
		if value := p.In(c.Input); label != "" && !value.IsZero() {
			given[label] = value.Interface()
		}
	}
	encoded, err := op.Marshal(given)
	if err != nil {
		return nil, err
	}
	r := rehearsal{DryRun: true, Tool: c.Op.Name()}
	if r.Message = "Dry run: " + c.Op.Name(); c.Terminal != nil {
		r.Message = "Dry run: " + c.Op.Command
	}
	r.Message += " was not run, and nothing changed."
	masked := json.NewDecoder(bytes.NewReader((&audit.Filter{Mask: true, MaxChars: maxEchoed}).Apply(encoded)))
	masked.UseNumber()
	err = masked.Decode(&r.Params)
	return r, err
}
