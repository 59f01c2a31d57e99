// Package users holds the operations on who the user is, and what they can pay.
package users

import (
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
		return nil, op.Errorf(op.Conflict, "this wallet is registered already, as %s", user.Username)
	}
	return forge.Sending(done), nil
})
