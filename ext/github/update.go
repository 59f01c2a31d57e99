package github

import (
	"context"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
)

var updateOp = op.New(op.Spec{
	Command: "pr update", Tool: "gh_pr_update",
	Summary:  "Refresh a pull request's generated description, or replace old with new in it.",
	Doc:      publishDoc,
	Examples: []string{"pr update", `pr update --old "- [ ] Docs" --new "- [x] Docs"`},
	Effect:   op.RemoteWrite, OpenWorld: true, Rehearses: true,
}, update)

type updateInput struct {
	whichPull
	publishInput
	Old string `json:"old" usage:"text that occurs once in the description"`
	New string `json:"new" max:"65536" usage:"what takes its place"`
}

func update(ctx context.Context, c *op.Call, in *updateInput) (*publishOutput, error) {
	p, pr, err := openPull(ctx, c, in.whichPull)
	if err != nil {
		return nil, err
	}
	body := pr.Body
	if in.Old != "" || in.New != "" {
		if n := strings.Count(body, in.Old); n != 1 || in.Old == "" {
			return nil, op.BadField("old", "must occur once in the description, not %d times", n).Hintf("copy it from pr view, with enough around it")
		}
		replacement, _ := secret.Mask(in.New)
		body = strings.Replace(body, in.Old, replacement, 1)
	}
	d := &draft{place: p, preview: in.Preview || c.DryRun, Title: handoff.Title(in.Title, maxTitle), Body: body}
	// An edit is only that. A refresh needs the pull request's own memory.
	if in.Old != "" {
		return d.save(ctx, pr)
	}
	if h, err := p.headOf(ctx, ""); err != nil || !h.leadsTo(p, pr) {
		if in.Title != "" {
			return d.save(ctx, pr)
		}
		return nil, op.Errorf(op.InvalidInput, "the branch of #%d is not checked out here", pr.Number).Hintf("run 'gh gcc resume %d' first", pr.Number)
	}
	if d, err = p.newDraft(ctx, in.publishInput); err != nil {
		return nil, err
	}
	defer d.w.Close()
	if err := d.compose(ctx, body, pr); err != nil {
		return nil, err
	}
	return d.save(ctx, pr)
}

func (h head) leadsTo(p *place, pr *pull) bool {
	from, _ := pr.from(p)
	return h.number == pr.Number || h.repo.is(from) && h.branch == pr.HeadRefName
}
