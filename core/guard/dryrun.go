package guard

import (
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
	r := rehearsal{DryRun: true, Tool: c.Op.Name()}
	if r.Message = "Dry run: " + c.Op.Name(); c.Terminal != nil {
		r.Message = "Dry run: " + c.Op.Command
	}
	r.Message += " was not run, and nothing changed."
	err := json.Unmarshal(Echo(c), &r.Params)
	return r, err
}

// Echo returns the parameters that a call sets, as a JSON object, with
// credentials masked and long texts cut.
func Echo(c *op.Call) json.RawMessage {
	given := map[string]json.RawMessage{}
	for _, p := range c.Op.Params() {
		label := p.Name
		if len(p.Spellings) > 0 {
			label = cmp.Or(label, p.Spellings[0].Word)
		}
		if value := p.In(c.Input); label != "" && !value.IsZero() {
			given[label], _ = op.Marshal(value.Interface()) // an input is plain data
		}
	}
	encoded, _ := op.Marshal(given)
	return (&audit.Filter{Mask: true, MaxChars: maxEchoed}).Apply(encoded)
}
