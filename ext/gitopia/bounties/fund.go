package bounties

import (
	"context"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/issues"
)

// Term is embedded in the inputs that set an expiry.
type Term struct {
	Expiry string `json:"expiry" type:"integer,string" help:"Unix seconds, a date, or days as 30d (the default)"`
}

// settle returns the expiry in Unix seconds. It writes that into the input, so
// that a held request means the same when it is released.
func (e *Term) settle() (at int64, err error) {
	digits, isSpan := strings.CutSuffix(strings.ToLower(strings.TrimSpace(e.Expiry)), "d")
	days, notDays := strconv.ParseUint(digits, 10, 16)
	if !isSpan || notDays != nil {
		days = 30
		at, err = forge.Moment("expiry", e.Expiry)
	}
	if at == 0 {
		at = time.Now().AddDate(0, 0, int(days)).Unix()
	}
	if err == nil && at <= time.Now().Unix() {
		err = op.BadField("expiry", "must be in the future, not %s", time.Unix(at, 0).UTC().Format(time.RFC3339))
	}
	e.Expiry = time.Unix(at, 0).UTC().Format(time.RFC3339)
	return at, err
}

type changed struct {
	forge.Sent
	ID uint64 `json:"bounty_id"`
}

type createInput struct {
	issues.Ref
	Amount []forge.Coin `json:"amount" cli:"AMOUNT... --amount" required:"true" items:"object,string" help:"such as [\"5LORE\"] or [{denom, amount}]" usage:"such as 5LORE or 5000000ulore"`
	Term
}

var createOp = forge.Write(op.Spec{
	Command: "bounty create",
	Tool:    "create_bounty",
	Summary: "Put coins in escrow on an issue. Needs approval.",
	Doc: "They are paid when a linked pull request is merged whose author is the issue's only assignee. Once any pull request\n" +
		"is linked, even one that was closed since, only closing the issue brings them back.",
	Examples: []string{"bounty create 1 5LORE --expiry 60d"},
}, func(ctx context.Context, f *forge.Forge, me string, in *createInput) (*forge.Plan, error) {
	amount, err := forge.Amount(in.Amount)
	if err != nil {
		return nil, err
	}
	repo, issue, err := in.Find(ctx, f)
	switch {
	case err != nil:
		return nil, err
	case issue.State != pb.Issue_OPEN:
		return nil, op.Errorf(op.Conflict, "issue %d is closed, so no merge would pay a bounty on it", issue.Iid).Hintf("reopen it first")
	}
	m := &pb.MsgCreateBounty{Creator: me, Amount: amount, RepositoryId: repo.Id, ParentIid: issue.Iid}
	plan := forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreateBountyResponse
		err := r.Decode(&made)
		return &changed{forge.Confirmed(r, "Bounty %d holds %s for issue %d of %s.", made.Id, node.Coins(amount), issue.Iid, &in.Repo), made.Id}, err
	}, m)
	// A second try comes later, and so has another expiry. It must not pay again.
	plan.Identity, plan.Terms = []proto.Message{proto.Clone(m)}, in.Expiry
	m.Expiry, err = in.settle()
	return plan, err
})

func changing(id uint64, m proto.Message, format string, args ...any) *forge.Plan {
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) { return &changed{forge.Confirmed(r, format, args...), id}, nil }, m)
}

type extendInput struct {
	Ref
	Term
}

var extendOp = forge.Write(op.Spec{
	Command:  "bounty edit",
	Tool:     "update_bounty",
	Summary:  "Change your bounty's expiry.",
	Doc:      "Once a pull request is linked to the issue, it can only be put off.",
	Examples: []string{"bounty edit 0 --expiry 90d"},
}, func(_ context.Context, _ *forge.Forge, me string, in *extendInput) (*forge.Plan, error) {
	at, err := in.settle()
	return changing(*in.ID, &pb.MsgUpdateBountyExpiry{Creator: me, Id: *in.ID, Expiry: at}, "Bounty %d expires on %s.", *in.ID, forge.Date(at)), err
})

const whileLinked = "It is refused once any pull request is linked to the issue."

var closeOp = forge.Write(op.Spec{
	Command:     "bounty close",
	Tool:        "close_bounty",
	Summary:     "Take your bounty back. Needs approval.",
	Doc:         whileLinked,
	Examples:    []string{"bounty close 0"},
	Destructive: true,
}, func(_ context.Context, _ *forge.Forge, me string, in *Ref) (*forge.Plan, error) {
	return changing(*in.ID, &pb.MsgCloseBounty{Creator: me, Id: *in.ID}, "Bounty %d is closed, and refunded.", *in.ID), nil
})

var deleteOp = forge.Write(op.Spec{
	Command:     "bounty delete",
	Tool:        "delete_bounty",
	Summary:     "Take your bounty back and erase it. Needs approval.",
	Doc:         whileLinked,
	Examples:    []string{"bounty delete 0"},
	Destructive: true,
}, func(_ context.Context, _ *forge.Forge, me string, in *Ref) (*forge.Plan, error) {
	return changing(*in.ID, &pb.MsgDeleteBounty{Creator: me, Id: *in.ID}, "Bounty %d is deleted.", *in.ID), nil
})
