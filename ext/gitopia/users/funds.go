package users

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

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
