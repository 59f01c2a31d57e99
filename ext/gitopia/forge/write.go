package forge

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

// Plan is a write that is one transaction, and so can join a batch.
type Plan struct {
	// Request has no messages if there is nothing to do.
	tx.Request
	// Converges says that the messages follow from what the chain lacks. An
	// earlier run's transaction is then no answer, and the plan is made again.
	Converges bool
	// Done makes the result. Its receipt is empty if nothing was sent.
	Done func(*tx.Receipt) (op.Result, error)
}

// Sending returns the plan of sending messages.
func Sending(done func(*tx.Receipt) (op.Result, error), msgs ...proto.Message) *Plan {
	return &Plan{Request: tx.Request{Msgs: msgs}, Done: done}
}

// Saying is the [Plan.Done] of a write with nothing to tell but its message.
func Saying(format string, args ...any) func(*tx.Receipt) (op.Result, error) {
	return func(r *tx.Receipt) (op.Result, error) { return Confirmed(r, format, args...), nil }
}

// Planner makes the plan for an operation's input.
type Planner func(ctx context.Context, f *Forge, input any) (*Plan, error)

// Planners has the planner of each tool that was declared by [Write].
var Planners = map[string]Planner{}

// Write declares an operation that is one transaction. Its plan is given the
// address that will sign.
func Write[In any](spec op.Spec, plan func(ctx context.Context, f *Forge, me string, in *In) (*Plan, error)) *op.Op {
	spec.Effect, spec.Overlaps = op.RemoteWrite, true
	planner := func(ctx context.Context, f *Forge, input any) (*Plan, error) {
		me, err := f.Address()
		if err != nil {
			return nil, err
		}
		return plan(ctx, f, me, input.(*In))
	}
	if spec.Tool != "" {
		Planners[spec.Tool] = planner
	}
	return New(spec, func(ctx context.Context, f *Forge, in *In) (op.Result, error) {
		for {
			p, err := planner(ctx, f, in)
			if err != nil {
				return nil, err
			}
			receipt, err := f.Send(ctx, p.Request)
			if err != nil {
				return nil, err
			}
			if !receipt.Resumed || !p.Converges {
				return p.Done(receipt)
			}
		}
	})
}

// Send is [tx.Call.Send], with credentials masked in the messages' prose, since
// nothing can be taken back from a chain. No messages give an empty receipt.
func (f *Forge) Send(ctx context.Context, r tx.Request) (*tx.Receipt, error) {
	if len(r.Msgs) == 0 {
		return &tx.Receipt{}, nil
	}
	f.mask(r.Msgs)
	return f.Call.Send(ctx, r)
}

// prose is the fields that hold what people write.
var prose = []protoreflect.Name{"title", "description", "body", "comment_body", "summary", "metadata", "diff_hunk", "fork_repository_description"}

func (f *Forge) mask(msgs []proto.Message) {
	var masked int
	for _, m := range msgs {
		fields := m.ProtoReflect()
		for _, name := range prose {
			if field := fields.Descriptor().Fields().ByName(name); field != nil {
				clean, n := secret.Mask(fields.Get(field).String())
				fields.Set(field, protoreflect.ValueOfString(clean))
				masked += n
			}
		}
	}
	if masked > 0 {
		f.Op.Notify("Masked %s, as the chain is public and keeps everything.", text.Count(masked, "credential", "credentials"))
	}
}

// Sent is embedded in the result of every write.
type Sent struct {
	op.Done
	Hash string `json:"tx_hash,omitempty"`
	Fee  string `json:"fee,omitempty"`
}

// Confirmed returns the common part of a write's result.
func Confirmed(r *tx.Receipt, format string, args ...any) Sent {
	sent := Sent{Done: op.Done{Message: fmt.Sprintf(format, args...)}, Hash: r.Hash}
	if r.Hash != "" {
		sent.Fee = r.Fee.String()
	}
	return sent
}

// Text shows the message, and the transaction.
func (s Sent) Text(p *op.Page) {
	if s.Done.Text(p); s.Hash != "" {
		p.Line("%s", op.Faint.Of(fmt.Sprintf("transaction %s, fee %s", s.Hash, s.Fee)))
	}
}
