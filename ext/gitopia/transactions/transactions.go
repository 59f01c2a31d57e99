// Package transactions holds the operations that work on other operations'
// transactions: joining them in a batch, and deciding on those that are held.
package transactions

import (
	"cmp"
	"context"

	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// catalog is the operations that can be batched, or run again on approval.
type catalog []*op.Op

func (c catalog) find(name string) *op.Op {
	if i := slices.IndexFunc(c, func(o *op.Op) bool { return o.Name() == name }); i >= 0 {
		return c[i]
	}
	return nil
}

// Ops returns the operations, which work on the others that are given. Approving
// the hold of one that is not among them leaves it to the user to run it again.
func Ops(others []*op.Op) []*op.Op {
	batch := catalog(others).batchOp()
	return []*op.Op{batch, append(slices.Clone(catalog(others)), batch).confirmOp(), rejectOp, pendingOp, viewOp}
}

type viewInput struct {
	Hash string `json:"tx_hash" cli:"HASH" required:"true" usage:"the transaction's hash"`
}

type landed struct {
	Hash     string   `json:"tx_hash"`
	Height   int64    `json:"height"`
	Fee      string   `json:"fee"`
	Messages []string `json:"messages"`
	Failure  string   `json:"failure,omitempty"`
}

func (l *landed) Show(p *op.Page, _ forge.Names) {
	p.Field("Outcome", cmp.Or(l.Failure, "succeeded"))
	p.Field("Block", strconv.FormatInt(l.Height, 10))
	p.Field("Fee", l.Fee)
	p.Field("Messages", strings.Join(l.Messages, "\n"))
}

var viewOp = forge.New(op.Spec{
	Command:  "tx view",
	Summary:  "Show what became of a transaction.",
	Examples: []string{`tx view "$HASH"`},
}, func(ctx context.Context, f *forge.Forge, in *viewInput) (op.Result, error) {
	hash := strings.ToUpper(strings.TrimSpace(in.Hash))
	if len(hash) != 64 || strings.Trim(hash, "0123456789ABCDEF") != "" {
		return nil, op.BadField("tx_hash", "must be 64 hex digits, not %.80q", in.Hash)
	}
	r, err := tx.Lookup(ctx, f.Node, hash)
	if node.IsNotFound(err) {
		return nil, op.Errorf(op.NotFound, "this node has no block with transaction %s", hash)
	} else if err != nil {
		return nil, err
	}
	l := &landed{Hash: r.Hash, Height: r.Height, Fee: r.Fee.String(), Messages: msg.AllWords(r.Msgs)}
	if r.Failure != nil {
		l.Failure = r.Failure.Error()
	}
	return forge.One(ctx, f, l, "Transaction %s.", hash), nil
})
