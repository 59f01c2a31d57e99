// Package flows holds the operations that take several steps, here and on the chain.
//
// Each finds out which steps are left, checks them all, and has the policy clear
// them as one before it writes anything. So running one again finishes it.
package flows

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{branchOp, publishOp, submitOp, updateOp, bootstrapOp}

// admit applies the dry run, approval and the rate limits to a whole flow. State
// is whatever else than the input decides what the flow publishes.
func admit(ctx context.Context, f *forge.Forge, r tx.Request, state ...string) error {
	input, err := op.Marshal(f.Op.Input)
	if err != nil {
		return err
	}
	r.Identity = append([]proto.Message{wrapperspb.Bytes(input), wrapperspb.String(strings.Join(state, "\n"))}, r.Msgs...)
	return f.Clear(ctx, r)
}

// progress is the steps that a call has taken.
type progress struct {
	Steps []string `json:"steps_done"`
}

func (p *progress) did(step string) { p.Steps = append(p.Steps, step) }

// Text shows nothing, since the error has the steps.
func (*progress) Text(*op.Page) {}

// stopped tells, with the error that ends a call, how far it came.
func (p *progress) stopped(f *forge.Forge, err error) error {
	if err == nil || p.Steps == nil {
		return err
	}
	done := "Done so far: " + strings.Join(p.Steps, "; ") + "."
	if _, held := errors.AsType[*tx.Held](err); held || errors.Is(err, op.ErrAsked) {
		f.Op.Notify("%s", done)
		return err
	}
	e := op.AsError(err)
	e.Message, e.Partial = e.Message+"\n"+done, p
	e.Hint = strings.TrimPrefix(e.Hint+"; the same call then does what is left", "; ")
	return e
}
