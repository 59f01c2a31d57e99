package transactions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ref is embedded in the input of every operation on one held transaction.
type Ref struct {
	ID string `json:"pending_id" cli:"ID" required:"true" usage:"its id, or the first six digits or more"`
}

// mayHandle keeps the clients of a shared server from each other's holds.
func mayHandle(f *forge.Forge, h *ledger.Hold) bool {
	return !f.Op.Shared || h.Origin.Client == f.Op.Client
}

func (r *Ref) find(f *forge.Forge) (*ledger.Hold, error) {
	h, err := f.Ledger.Find(r.ID)
	if err == nil && !mayHandle(f, h) {
		return nil, op.Errorf(node.Denied, "%s is held for another client", h.ID)
	}
	return h, err
}

// about is what every decision says of its hold.
type about struct {
	Tool   string `json:"tool"`
	Detail string `json:"detail"`
}

type decided struct {
	op.Done
	about
}

func newDecided(h *ledger.Hold, format string, args ...any) *decided {
	return &decided{op.Done{Message: fmt.Sprintf(format, args...)}, about{h.Origin.Operation, tx.Detail(h)}}
}

// released is the result of the call that was held.
type released struct {
	op.Result
	about about
}

func (r *released) MarshalJSON() ([]byte, error) { return op.Join(r.Result, r.about) }

type confirmInput struct {
	Ref
	Yes bool `json:"-" cli:"--yes -y" usage:"do not ask first"`
}

func (c catalog) confirmOp() *op.Op {
	return forge.New(op.Spec{
		Command: "tx confirm",
		Tool:    "confirm_transaction",
		Summary: "Send a held transaction. The tool can release only those that cost just a fee.",
		Doc: "On a terminal it shows what will be signed, and asks. The held call is then made again, and goes out only if it is\n" +
			"still what was shown. It is sent at most once.",
		Examples: []string{`tx confirm "$ID"`},
		Effect:   op.RemoteWrite,
	}, c.confirm)
}

func (c catalog) confirm(ctx context.Context, f *forge.Forge, in *confirmInput) (op.Result, error) {
	h, err := in.find(f)
	if err != nil {
		return nil, err
	}
	o := c.find(h.Origin.Operation)
	if o != nil { // else the command that was held sends it
		if err := f.CanSend(ctx, h); err != nil {
			return nil, err
		}
	}
	if err := approve(f, h, in.Yes); err != nil {
		return nil, err
	}
	switch {
	case o == nil && f.Op.DryRun:
		return newDecided(h, "Dry run: it was not approved."), nil
	case o == nil:
		return newDecided(h, "Approved. Now run the command that was held again, in the next %s.", time.Until(h.Expires).Round(time.Second)), nil
	}
	result, err := f.Release(ctx, h, o)
	if _, heldAnew := result.(*forge.Held); err != nil || heldAnew || f.Op.DryRun {
		return result, err
	}
	// It is still there if the call found nothing left to send.
	if err := f.Ledger.Take(h); err != nil && !node.IsNotFound(err) {
		return nil, err
	}
	return &released{result, about{h.Origin.Operation, tx.Detail(h)}}, nil
}

func approve(f *forge.Forge, h *ledger.Hold, unasked bool) error {
	switch {
	case !f.AtTerminal && tx.NeedsPerson(h) && !h.Approved:
		return op.Errorf(tx.NotApproved, "only a person can approve this:\n%s", tx.Detail(h)).
			Hintf("ask the user to run: git gitopia tx confirm %s", h.ID)
	case f.Op.DryRun:
		return nil
	case f.AtTerminal && !unasked && prompt.IsTerminal(f.Op.Terminal.In):
		// Even if it is approved: an agent can do that much for a wallet that it cannot unlock.
		if err := (prompt.Asker{}).Confirm(tx.Question(h)); err != nil {
			return err
		}
	}
	if h.Approved {
		return nil
	}
	return f.Approve(h)
}

var rejectOp = forge.New(op.Spec{
	Command:  "tx reject",
	Tool:     "reject_transaction",
	Summary:  "Drop a held transaction.",
	Examples: []string{`tx reject "$ID"`},
	Effect:   op.RemoteWrite,
}, func(_ context.Context, f *forge.Forge, in *Ref) (*decided, error) {
	switch h, err := in.find(f); {
	case err != nil:
		return nil, err
	case f.Op.DryRun:
		return newDecided(h, "Dry run: it is still held."), nil
	default:
		return newDecided(h, "Rejected %s. Nothing was sent.", h.ID), f.Reject(h)
	}
})

type pending struct{ forge.Pending }

func (h pending) Show(p *op.Page, _ forge.Names) {
	p.Line("%s %s, until %s", op.Ident.Of(h.ID), h.Tool, h.Expires)
	forge.Body(p, h.Detail)
	p.Line("")
}

var pendingOp = forge.New(op.Spec{
	Command:  "tx list",
	Tool:     "list_pending_transactions",
	Summary:  "List the transactions that are held for approval.",
	Examples: []string{"tx list"},
}, func(ctx context.Context, f *forge.Forge, in *forge.Paging) (op.Result, error) {
	held, err := f.Ledger.Held()
	if err != nil {
		return nil, err
	}
	held = slices.DeleteFunc(held, func(h *ledger.Hold) bool { return !mayHandle(f, h) })
	return forge.List[*ledger.Hold, pending]{Of: "held transactions", Usual: 100, Prose: true, Page: node.PageOf(held), View: func(h *ledger.Hold) (pending, error) {
		return pending{forge.NewPending(h)}, nil
	}}.Read(ctx, f, *in)
})
