// Package bounties holds the operations on bounties: coins in escrow on an issue.
package bounties

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{listOp, viewOp, createOp, extendOp, closeOp, deleteOp}

// states are the words for what the chain calls debited, credited and reverted.
var states = map[pb.BountyState]string{
	pb.BountyState_BOUNTY_STATE_SRCDEBITTED:  "open",
	pb.BountyState_BOUNTY_STATE_DESTCREDITED: "paid",
	pb.BountyState_BOUNTY_STATE_REVERTEDBACK: "refunded",
}

type summary struct {
	ID           uint64       `json:"id"`
	Amount       []forge.Coin `json:"amount"`
	Value        string       `json:"value"`
	State        string       `json:"state"`
	RepositoryID uint64       `json:"repository_id"`
	Repository   string       `json:"repository"`
	Issue        uint64       `json:"parent_iid"`
	Title        string       `json:"issue_title"`
	Expires      int64        `json:"expire_at"`
	Creator      string       `json:"creator"`
	Earnable     bool         `json:"earnable"`
	Outlook      string       `json:"outlook"`
}

func (s *summary) People() []string { return []string{s.Creator} }

func (s *summary) Show(p *op.Page, _ forge.Names) {
	style := op.Faint
	if s.Earnable {
		style = op.Good
	}
	p.Line("%d\t%s\t%s#%d\t%s\t%s", s.ID, op.Strong.Of(s.Value), s.Repository, s.Issue, text.Line(s.Title), style.Of(s.Outlook))
}

type listInput struct {
	forge.Repo
	State    string `json:"state" cli:"--state -s" enum:"open,paid,refunded,all" usage:"only those in this state"`
	Least    string `json:"min_amount" help:"such as 5LORE" usage:"only those of at least this much, such as 5LORE"`
	Earnable bool   `json:"earnable" help:"only those that you can earn"`
	forge.Paging
}

var listOp = forge.New(op.Spec{
	Command:  "bounty list",
	Tool:     "list_bounties",
	Summary:  "List the whole chain's bounties, or one repository's, and whether each can be earned.",
	Doc:      "The oldest come first. The checkout's remote does not narrow it; --repo does.",
	Examples: []string{"bounty list --earnable --min-amount 5LORE", "bounty list -R acme/widgets"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *listInput) (op.Result, error) {
	page, err := in.narrow(ctx, f)
	if err != nil {
		return nil, err
	}
	judge := newJudge(ctx, f)
	if !in.Earnable {
		return forge.List[*pb.Bounty, *summary]{Of: "bounties", Usual: 50, Page: page, View: judge.summarize}.Read(ctx, f, in.Paging)
	}
	open, err := page.Where((*pb.Bounty).IsOpen).All(ctx)
	if err != nil {
		return nil, err
	}
	judged, err := forge.Each(open, judge.summarize)
	if err != nil {
		return nil, err
	}
	earnable := node.PageOf(slices.DeleteFunc(judged, func(s *summary) bool { return !s.Earnable }))
	return forge.List[*summary, *summary]{Of: "bounties", Usual: 50, Page: earnable, View: forge.AsIs[*summary]}.Read(ctx, f, in.Paging)
})

// narrow applies the filters that need no lookup for each bounty.
func (in *listInput) narrow(ctx context.Context, f *forge.Forge) (_ node.Page[*pb.Bounty], err error) {
	var repo *pb.Repository
	var least coin.Coins
	if in.IsGiven() {
		if repo, err = f.Repository(ctx, &in.Repo); err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(in.Least) != "" {
		if least, err = coin.Parse(in.Least); err != nil {
			return nil, op.BadField("min_amount", "is not valid: %v", err)
		}
	}
	anyState := in.State == "" || in.State == "all"
	if repo == nil && least == nil && anyState {
		return f.Node.Bounties(), nil
	}
	return f.Node.Bounties().Where(func(b *pb.Bounty) bool {
		return (repo == nil || b.RepositoryId == repo.Id) && (anyState || states[b.State] == in.State) && !least.Exceeds(node.Coins(b.Amount))
	}), nil
}

// Ref is embedded in the input of every operation on one bounty.
type Ref struct {
	ID *uint64 `json:"bounty_id" cli:"BOUNTY" required:"true" usage:"the bounty's id"`
}

// Detail is all that is shown of a bounty.
type Detail struct {
	*summary
	Parent     string `json:"parent"`
	RewardedTo string `json:"rewarded_to"`
	Created    int64  `json:"created_at"`
	Updated    int64  `json:"updated_at"`
}

// People returns those whom it names.
func (d *Detail) People() []string { return []string{d.Creator, d.RewardedTo} }

// Show implements [forge.Item].
func (d *Detail) Show(p *op.Page, names forge.Names) {
	p.Line("%s, bounty %d", op.Strong.Of(d.Value), d.ID)
	p.Field("Issue", fmt.Sprintf("%s#%d %s", d.Repository, d.Issue, text.Line(d.Title)))
	p.Field("Outlook", d.Outlook)
	p.Field("From", names.Of(d.Creator))
	p.Field("Paid to", names.Of(d.RewardedTo))
	p.Field("Expires", forge.Date(d.Expires))
}

var viewOp = forge.New(op.Spec{
	Command:  "bounty view",
	Tool:     "get_bounty",
	Summary:  "Show a bounty.",
	Examples: []string{"bounty view 0"},
}, View)

// View shows a bounty.
func View(ctx context.Context, f *forge.Forge, in *Ref) (*forge.Reply[*Detail], error) {
	b, err := f.Node.Bounty(ctx, *in.ID)
	if err != nil {
		return nil, err
	}
	s, err := newJudge(ctx, f).summarize(b)
	if err != nil {
		return nil, err
	}
	return forge.One(ctx, f, &Detail{s, b.Parent.String(), b.RewardedTo, b.CreatedAt, b.UpdatedAt}, "Bounty %d.", b.Id), nil
}
