// Package forge is what Gitopia's operations stand on: their access to the
// chain, the repository that they mean, and the shapes of their replies.
package forge

import (
	"context"
	"errors"
	"sync"

	"gcc-toolkit/chain/config"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// Forge is one call's access to Gitopia.
type Forge struct {
	*tx.Call
	// Again says that the call is a held one, run from the input that it recorded.
	Again bool
	// Scope lasts as long as the call.
	Scope op.Scope
}

// process is what all calls share.
type process struct {
	once   sync.Once
	sender *tx.Sender
	err    error
}

func (p *process) Close() error {
	if p.sender == nil {
		return nil
	}
	return p.sender.Close()
}

// Sender returns the process's sender, and with it the settings, read once.
func Sender(ctx context.Context, scope *op.Scope) (*tx.Sender, error) {
	p := op.Kept[process](scope)
	p.once.Do(func() {
		var cfg *config.Config
		if cfg, p.err = config.Load(context.WithoutCancel(ctx)); p.err == nil {
			p.sender = tx.NewSender(cfg)
		}
	})
	return p.sender, p.err
}

// Codes are the names that clients of the Gitopia MCP Server know for ours.
var Codes = map[op.Code]op.Code{
	op.InvalidInput: "VALIDATION_ERROR", op.InvalidDirectory: "VALIDATION_ERROR", op.PermissionDenied: node.Denied, op.DiskFull: "FS_ERROR",
	tx.Unfunded: node.Failed, tx.OverCap: node.Failed, tx.Unsettled: node.Failed,
}

// New declares an operation on Gitopia. One that writes to the chain also runs
// under a dry run, where it must change nothing itself, and returns the error of
// [Forge.Send] as it is: a rehearsal or a hold becomes the call's result.
func New[In any, Out op.Result](spec op.Spec, run func(context.Context, *Forge, *In) (Out, error)) *op.Op {
	spec.Codes, spec.OpenWorld = Codes, true
	spec.Rehearses = spec.Rehearses || spec.Effect == op.RemoteWrite
	return op.New(spec, func(ctx context.Context, c *op.Call, in *In) (op.Result, error) {
		sender, err := Sender(ctx, c.Process)
		if err != nil {
			return nil, err
		}
		c.Meta.Requested, c.Meta.Resolved = "", "" // here a folder only supplies defaults
		f := &Forge{Call: &tx.Call{Sender: sender, Op: c, AtTerminal: c.Terminal != nil}}
		defer f.Scope.Close()
		if r, ok := ctx.Value(releaseKey{}).(release); ok {
			f.Releasing, f.AtTerminal, f.Again = r.hold, r.person, true
		}
		out, err := run(ctx, f, in)
		if held, ok := errors.AsType[*tx.Held](err); ok {
			return newHeld(held.Hold), nil
		}
		if rehearsal, ok := errors.AsType[*tx.Rehearsal](err); ok {
			return newRehearsed(c, rehearsal), nil
		}
		return out, err
	})
}

// Me returns the wallet's address for a read, which makes no wallet.
func (f *Forge) Me() (string, error) {
	w, err := f.Wallet()
	if errors.Is(err, wallet.ErrNone) {
		return "", op.Errorf(node.Denied, "%v", err).Hintf("'git gitopia user create NAME' (create_user) makes one")
	}
	if err != nil {
		return "", err
	}
	return w.Address, nil
}

type releaseKey struct{}

type release struct {
	hold   *ledger.Hold
	person bool
}

// Release runs the call that a hold came from again, this time with approval.
// It has the reach that it had then, whoever releases it.
func (f *Forge) Release(ctx context.Context, h *ledger.Hold, o *op.Op) (op.Result, error) {
	again := *f.Op
	again.Op, again.Input, again.Dir = o, o.NewInput(), h.Origin.Dir
	if !h.Origin.Shell {
		again.Terminal = nil
	}
	if err := o.Params().Decode(h.Origin.Input, again.Input, nil); err != nil {
		return nil, err
	}
	if again.Dir != "" {
		if err := again.Allowed(again.Dir); err != nil {
			return nil, err
		}
	}
	defer func() { f.Op.Meta = again.Meta }()
	return op.Run(context.WithValue(ctx, releaseKey{}, release{h, f.AtTerminal}), &again)
}
