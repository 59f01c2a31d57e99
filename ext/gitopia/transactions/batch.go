package transactions

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type step struct {
	Tool   string          `json:"tool" required:"true"`
	Params json.RawMessage `json:"params"`
}

type batchInput struct {
	Steps []step `json:"operations" cli:"--operations --file< -F" required:"true" max:"10" usage:"a JSON list of {\"tool\": ..., \"params\": {...}}"`
	forge.Here
}

type batched struct {
	forge.Sent
	Count   int         `json:"operations_count"`
	Results []op.Result `json:"results"`
}

func (b *batched) Text(p *op.Page) {
	for _, result := range b.Results {
		result.Text(p)
	}
	b.Sent.Text(p)
}

func (c catalog) batchOp() *op.Op {
	return forge.Write(op.Spec{
		Command: "batch",
		Tool:    "batch_execute",
		Summary: "Send up to 10 chain writes as one transaction: all or nothing. No pushes or merges.",
		Doc: "Each is a tool's name and its parameters. They are planned against the chain as it is before the batch, so one\n" +
			"cannot name an issue, a label or a proposal that an earlier one makes, nor close or reopen the same issue.",
		Examples: []string{`batch --operations '[{"tool":"create_label","params":{"label_name":"bug"}},{"tool":"create_issue","params":{"title":"The total is wrong"}}]'`},
	}, c.plan)
}

func (c catalog) plan(ctx context.Context, f *forge.Forge, me string, in *batchInput) (*forge.Plan, error) {
	whole := forge.Plan{Converges: true}
	parts := make([]*forge.Plan, len(in.Steps))
	for i := range in.Steps {
		var err error
		if parts[i], err = c.planStep(ctx, f, me, &in.Steps[i]); err == nil {
			err = checkSets(parts[i], parts[:i])
		}
		if err != nil {
			return nil, fmt.Errorf("operation %d, %.60s: %w", i+1, in.Steps[i].Tool, err)
		}
		whole.Msgs, whole.Identity = append(whole.Msgs, parts[i].Msgs...), append(whole.Identity, parts[i].Known()...)
		whole.Converges, whole.Terms = whole.Converges && parts[i].Converges, whole.Terms+parts[i].Terms+"\n"
	}
	whole.Done = func(r *tx.Receipt) (op.Result, error) {
		out := &batched{Sent: forge.Confirmed(r, "Did all %d in one transaction.", len(parts)), Count: len(parts)}
		// An earlier run's messages may differ from this plan's, so they cannot be told apart.
		for i, from := 0, 0; i < len(parts) && !r.Resumed; i++ {
			result, err := parts[i].Done(r.Part(from, len(parts[i].Msgs)))
			if err != nil {
				return nil, fmt.Errorf("transaction %s succeeded, but in operation %d: %w", r.Hash, i+1, err)
			}
			out.Results, from = append(out.Results, result), from+len(parts[i].Msgs)
		}
		return out, nil
	}
	return &whole, nil
}

// checkSets refuses to set one thing twice: the later plan would not know of the
// earlier, and the chain's toggles would cancel out.
func checkSets(p *forge.Plan, earlier []*forge.Plan) error {
	if i := slices.IndexFunc(earlier, func(e *forge.Plan) bool { return p.Sets != "" && e.Sets == p.Sets }); i >= 0 {
		return op.Errorf(op.InvalidInput, "operation %d sets %s too", i+1, p.Sets).Hintf("set it in only one of them")
	}
	return nil
}

// planStep leaves in the step the parameters as its plan settled them.
func (c catalog) planStep(ctx context.Context, f *forge.Forge, me string, s *step) (*forge.Plan, error) {
	o := c.find(s.Tool)
	if o == nil || o.Tool == "" {
		return nil, op.BadField("tool", "is not known")
	}
	input := o.NewInput()
	plan := f.PlannerOf(ctx, o, input)
	if plan == nil {
		return nil, op.BadField("tool", "is not a write of one transaction, so it cannot be in a batch")
	}
	if err := o.Params().Decode(s.Params, input, nil); err != nil {
		return nil, err
	}
	if in, ok := input.(interface{ Folder() string }); ok && in.Folder() != "" {
		return nil, op.BadField("directory", "belongs to the batch, not to one operation")
	}
	p, err := plan(me)
	if err != nil {
		return nil, err
	}
	if s.Params, err = op.Marshal(input); err == nil && p.Converges {
		// On a second try its messages are gone, and the rest must not go again.
		return p.ByInput([]string{s.Tool, string(s.Params), f.Op.Dir})
	}
	return p, err
}
