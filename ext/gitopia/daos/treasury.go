package daos

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

type spendInput struct {
	Dao       string       `json:"dao" cli:"DAO" required:"true" usage:"its name or address"`
	Recipient string       `json:"recipient" cli:"RECIPIENT" required:"true" usage:"a user, a DAO or an address"`
	Amount    []forge.Coin `json:"amount" cli:"AMOUNT..." required:"true" items:"object,string" help:"such as [\"5LORE\"]" usage:"such as 5LORE"`
}

var spendOp = forge.Write(op.Spec{
	Command:  "dao spend",
	Tool:     "dao_treasury_spend",
	Summary:  "Propose a payment from a DAO's treasury, and vote for it. Needs approval.",
	Examples: []string{"dao spend acme newcomer 5LORE"},
}, func(ctx context.Context, f *forge.Forge, me string, in *spendInput) (*forge.Plan, error) {
	amount, amountErr := forge.Amount(in.Amount)
	recipient, recipientErr := f.Person(ctx, in.Recipient)
	dao, err := f.Node.Dao(ctx, strings.TrimSpace(in.Dao))
	if err := cmp.Or(amountErr, recipientErr, err); err != nil {
		return nil, err
	}
	policy, err := f.Node.Admin(ctx, dao.GroupId)
	if err != nil {
		return nil, err
	}
	return f.Propose(ctx, me, policy, fmt.Sprintf("Pay %s to %s", node.Coins(amount), f.Node.Name(ctx, recipient)),
		&pb.MsgDaoTreasurySpend{Admin: policy, Id: dao.Address, Recipient: recipient, Amount: amount})
})
