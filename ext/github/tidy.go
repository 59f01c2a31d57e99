package github

import (
	"context"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
)

var tidyOp = op.New(op.Spec{
	Command: "tidy", Tool: "gh_tidy",
	Summary:  "Merge or archive the context branches of pull requests that have ended.",
	Doc:      handoff.TidyDoc,
	Examples: []string{"tidy", "tidy --dry-run"},
	Effect:   op.LocalWrite, OpenWorld: true, Rehearses: true,
}, tidy)

func tidy(ctx context.Context, c *op.Call, in *where) (*handoff.Tidied, error) {
	p, err := locate(ctx, c, in.Repo, repo{})
	if err != nil {
		return nil, err
	}
	w, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	return handoff.Tidy(c, w, func(branch, address string) (*handoff.Ended, error) { return p.ended(ctx, branch, address) })
}

// ended is the question of [handoff.Tidy].
func (p *place) ended(ctx context.Context, branch, address string) (_ *handoff.Ended, err error) {
	linked, _ := parseRef("pr", address)
	h, there := head{number: linked.number}, *p
	switch {
	case linked.number > 0 && linked.repo.host == p.base.host:
		there.base = linked.repo
	case address != "": // it is on another forge
		return nil, nil
	default:
		if h, err = p.headOf(ctx, branch); err != nil {
			return nil, err
		}
	}
	pr, err := there.pullOf(ctx, h)
	if err == nil && pr != nil && pr.State == "CLOSED" {
		pr, err = there.survivor(ctx, pr)
	}
	if err != nil || pr == nil || pr.State == "OPEN" {
		return nil, err
	}
	return &handoff.Ended{Number: uint64(pr.Number), Address: pr.URL, At: pr.ClosedAt, Merged: pr.State == "MERGED", Commit: pr.MergeCommit.Oid}, nil
}

// survivor returns the pull request in which a closed one's work went on: another
// from its branch that is open, or is later and was merged. Else it is that one.
func (p *place) survivor(ctx context.Context, closed *pull) (*pull, error) {
	from, exists := closed.from(p)
	if !exists {
		return closed, nil
	}
	others, _, err := p.pullsFrom(ctx, head{repo: from, branch: closed.HeadRefName})
	found := closed
	for _, other := range others {
		if other.State == "OPEN" {
			return &other, err
		} else if other.State == "MERGED" && other.Number > closed.Number {
			found = &other
		}
	}
	return found, err
}
