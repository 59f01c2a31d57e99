package forge

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/chain/wallet"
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
	// Sets names the state that it was asked to leave, if any. A batch sets each once.
	Sets string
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

// Add adds a message, if it is needed.
func (p *Plan) Add(needed bool, m proto.Message) {
	if needed {
		p.Msgs = append(p.Msgs, m)
	}
}

// ByInput has a plan known again by the input that it was made from. It is for
// one whose messages change once it has landed, and that must not land twice.
func (p *Plan) ByInput(input any) (*Plan, error) {
	encoded, err := op.Marshal(input)
	p.Identity = []proto.Message{wrapperspb.Bytes(encoded)}
	return p, err
}

// Planner makes a plan, given the address that will sign it.
type Planner func(me string) (*Plan, error)

// planners has, for each operation that [Write] declared, how to plan an input.
var planners = map[*op.Op]func(context.Context, *Forge, any) Planner{}

// Write declares an operation that is one transaction.
func Write[In any](spec op.Spec, plan func(ctx context.Context, f *Forge, me string, in *In) (*Plan, error)) *op.Op {
	spec.Effect, spec.Overlaps = op.RemoteWrite, true
	planner := func(ctx context.Context, f *Forge, in any) Planner {
		return func(me string) (*Plan, error) { return plan(ctx, f, me, in.(*In)) }
	}
	o := New(spec, func(ctx context.Context, f *Forge, in *In) (op.Result, error) {
		return f.Carry(ctx, planner(ctx, f, in))
	})
	planners[o] = planner
	return o
}

// PlannerOf returns the planner for an input of o, or nil if o is not one transaction.
func (f *Forge) PlannerOf(ctx context.Context, o *op.Op, input any) Planner {
	if planner := planners[o]; planner != nil {
		return planner(ctx, f, input)
	}
	return nil
}

// Carry makes a plan, sends it, and returns its result.
func (f *Forge) Carry(ctx context.Context, plan Planner) (op.Result, error) {
	me, err := f.signer(plan)
	for err == nil {
		var p *Plan
		var receipt *tx.Receipt
		if p, err = plan(me); err != nil {
			break
		}
		if receipt, err = f.Send(ctx, p.Request); err == nil && (!receipt.Resumed || !p.Converges) {
			return p.Done(receipt)
		}
	}
	return nil, err
}

// signer makes no wallet for a plan that fails without one, or sends nothing.
func (f *Forge) signer(plan Planner) (string, error) {
	if _, err := f.Wallet(); errors.Is(err, wallet.ErrNone) {
		notices := f.Op.Meta.Notices
		p, err := plan(tx.Nobody)
		if f.Op.Meta.Notices = notices; err != nil || len(p.Msgs) == 0 {
			return tx.Nobody, err
		}
		for _, m := range p.Msgs {
			if err := msg.Check(m); err != nil {
				return "", err
			}
		}
	}
	return f.Address()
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

// Clear is [tx.Call.Clear], for the messages as Send will send them.
func (f *Forge) Clear(ctx context.Context, r tx.Request) error {
	f.mask(r.Msgs)
	return f.Call.Clear(ctx, r)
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
	f.tellMasked(masked)
}

// Mask returns other prose that is to be published, with its credentials masked.
func (f *Forge) Mask(s string) string {
	clean, masked := secret.Mask(s)
	f.tellMasked(masked)
	return clean
}

func (f *Forge) tellMasked(masked int) {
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
