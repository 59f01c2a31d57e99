// Package users holds the operations on who the user is, and what they can pay.
package users

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{contextOp, refreshOp, activateOp, createOp, grantOp, balanceOp}

type createInput struct {
	Username string `json:"username" cli:"NAME" required:"true" usage:"3 to 39 letters, digits and hyphens"`
}

type created struct {
	forge.Sent
	Username string `json:"username"`
	Address  string `json:"address"`
}

var createOp = forge.Write(op.Spec{
	Command: "user create",
	Tool:    "create_user",
	Summary: "Register a username, which other writes need first.",
	Doc: "It is all that a newcomer needs: if there is no wallet it makes one, and if that has no coins it asks the faucet\n" +
		"to pay its fees.",
	Examples: []string{"user create newcomer"},
}, func(ctx context.Context, f *forge.Forge, me string, in *createInput) (*forge.Plan, error) {
	done := func(r *tx.Receipt) (op.Result, error) {
		return &created{forge.Confirmed(r, "%s is registered as %s.", me, in.Username), in.Username, me}, nil
	}
	switch user, err := f.Node.User(ctx, me); {
	case node.IsNotFound(err):
		return forge.Sending(done, &pb.MsgCreateUser{Creator: me, Username: in.Username}), nil
	case err != nil:
		return nil, err
	case !strings.EqualFold(user.Username, in.Username):
		return nil, op.Errorf(node.Conflict, "this wallet is registered already, as %s", user.Username)
	}
	return forge.Sending(done), nil
})

type grantInput struct {
	Address string `json:"address" cli:"ADDRESS" usage:"whose fees; default: your own"`
}

type granted struct {
	op.Done
	Address string `json:"address"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

var grantOp = forge.New(op.Spec{
	Command:  "user grant",
	Tool:     "claim_fee_grant",
	Summary:  "Have the faucet pay a wallet's fees.",
	Doc:      "A write from a wallet with no coins does this by itself. It returns once the grant is on the chain.",
	Examples: []string{"user grant"},
	Effect:   op.RemoteWrite,
}, func(ctx context.Context, f *forge.Forge, in *grantInput) (*granted, error) {
	addr, err := f.Person(ctx, in.Address)
	if addr == "" && err == nil {
		addr, err = f.Address()
	}
	switch {
	case err != nil:
		return nil, err
	case f.Op.DryRun:
		return &granted{op.Done{Message: "Dry run: the faucet was not asked."}, addr, true}, nil
	}
	return &granted{Done: op.Done{Message: "The fees of " + addr + " are granted."}, Address: addr}, f.ClaimGrant(ctx, addr)
})

type balanceInput struct {
	Who string `json:"who" cli:"WHO" usage:"a user, a DAO or an address; default: you"`
}

type balance struct {
	Address string       `json:"address"`
	Coins   []forge.Coin `json:"coins"`
	Balance string       `json:"balance"`
}

func (b *balance) Show(p *op.Page, _ forge.Names) { p.Line("%s", b.Balance) }

var balanceOp = forge.New(op.Spec{
	Command:  "balance",
	Tool:     "get_balance",
	Summary:  "Show what a user, or a DAO's treasury, can spend.",
	Examples: []string{"balance", "balance acme"},
}, func(ctx context.Context, f *forge.Forge, in *balanceInput) (op.Result, error) {
	addr, err := f.Person(ctx, cmp.Or(strings.TrimSpace(in.Who), "@me"))
	if err != nil {
		return nil, err
	}
	coins, err := f.Node.Balance(ctx, addr)
	return forge.One(ctx, f, &balance{addr, forge.Coins(coins), coins.String()}, "%s has %s.", addr, coins), err
})
