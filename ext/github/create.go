package github

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/ext/github/api"
)

var createOp = op.New(op.Spec{
	Command: "pr create", Tool: "gh_pr_create",
	Summary:  "Push this branch and open its pull request, described from its checkpoints.",
	Doc:      publishDoc + "\nIf the pull request is open already, it is updated.",
	Examples: []string{"pr create --preview", "pr create --draft"},
	Effect:   op.RemoteWrite, OpenWorld: true, Rehearses: true,
}, create)

type createInput struct {
	where
	publishInput
	Body  string `json:"body" cli:"--body -b" max:"65536" help:"your own text, in place of the template"`
	Base  string `json:"base" cli:"--base -B" complete:"git-branch" usage:"the branch to merge into, if not the default one"`
	Draft bool   `json:"draft" usage:"open it as a draft"`
}

func create(ctx context.Context, c *op.Call, in *createInput) (*publishOutput, error) {
	p, err := locate(ctx, c, in.Repo, repo{})
	if err != nil {
		return nil, err
	}
	d, err := p.newDraft(ctx, in.publishInput)
	if err != nil {
		return nil, err
	}
	defer d.w.Close()
	pr, err := p.pullOf(ctx, d.head)
	if err != nil {
		return nil, err
	}
	// After a squash, GitHub would take the same commits again.
	if pr != nil && pr.State == "MERGED" && pr.HeadRefOid == p.local.Head(ctx) && cmp.Or(in.Base, pr.BaseRefName) == pr.BaseRefName {
		return &publishOutput{Done: op.Done{Message: pr.URL + " was merged, and the branch has no commit since"}, Number: pr.Number, URL: pr.URL}, nil
	}
	if pr == nil || pr.State != "OPEN" {
		return d.open(ctx, in)
	}
	if in.Body != "" && !strings.Contains(pr.Body, in.Body) || in.Base != "" && in.Base != pr.BaseRefName || in.Draft && !pr.IsDraft {
		c.Notify("#%d was open already, so body, base and draft were not applied", pr.Number)
	}
	if err := d.compose(ctx, pr.Body, pr); err != nil {
		return nil, err
	}
	if err := d.push(ctx); err != nil {
		return nil, err
	}
	return d.save(ctx, pr)
}

func (d *draft) open(ctx context.Context, in *createInput) (*publishOutput, error) {
	if err := d.checkRenamed(ctx, d.head); err != nil {
		return nil, err
	}
	facts, err := d.facts(ctx)
	base := cmp.Or(strings.TrimSpace(in.Base), facts.DefaultBranchRef.Name)
	switch {
	case err != nil:
		return nil, err
	case facts.Parent.URL != "" && !d.chosen:
		return nil, op.Errorf(ambiguousRemote, "%s is a fork, and no remote says where its pull requests go", d.base.path()).
			Hintf("run 'git remote add upstream %s', or give --repo", facts.Parent.URL)
	case d.head.repo.is(d.base) && (d.head.branch == base || d.head.branch == facts.DefaultBranchRef.Name):
		return nil, op.Errorf(op.InvalidInput, "the work is on %s itself", d.head.branch).Hintf("move it to a branch with 'git switch -c NAME'")
	}
	checkout := handoff.NewCheckout(d.call, d.local)
	start, _ := secret.Mask(in.Body)
	if start == "" {
		const name = "pull_request_template.md"
		if start, err = checkout.Template(ctx, ".github/"+name, name, "docs/"+name); err != nil {
			return nil, err
		}
	}
	if err := d.compose(ctx, start, &pull{}); err != nil {
		return nil, err
	}
	d.Title = cmp.Or(d.Title, handoff.Title(cmp.Or(d.story.Goal, checkout.Subject(ctx, "HEAD")), maxTitle))
	if d.preview {
		return &publishOutput{Done: op.Done{Message: "A preview; nothing was changed."}, Title: d.Title, Body: d.Body}, nil
	}
	if err := d.push(ctx); err != nil {
		return nil, err
	}

	request := struct {
		Title string `json:"title"`
		Body  string `json:"body"`
		Head  string `json:"head"`
		Repo  string `json:"head_repo,omitempty"` // tells apart the forks of one owner
		Base  string `json:"base"`
		Draft bool   `json:"draft"`
	}{Title: d.Title, Body: d.Body, Head: d.head.branch, Base: base, Draft: in.Draft}
	if !d.head.repo.is(d.base) {
		if request.Head = d.head.repo.owner + ":" + d.head.branch; strings.EqualFold(d.head.repo.owner, d.base.owner) {
			request.Repo = d.head.repo.path()
		}
	}
	var made struct {
		Number int
		URL    string `json:"html_url"`
	}
	exists := func() (bool, error) {
		pr, err := d.pullOf(ctx, d.head)
		if pr != nil && pr.State == "OPEN" {
			made.Number, made.URL = pr.Number, pr.URL
		}
		return made.Number > 0, err
	}
	err = api.Once(ctx, func() error { return d.REST(ctx, http.MethodPost, "repos/"+d.base.path()+"/pulls", request, &made) }, exists)
	if err != nil && op.AsError(err).Code == api.Rejected {
		// A slow first attempt, or another agent, may have won.
		if found, _ := exists(); found {
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	out := &publishOutput{Done: op.Done{Message: "Opened " + made.URL}, Number: made.Number, URL: made.URL, Created: true, Changed: true}
	out.Shared = d.share(ctx, made.URL, true)
	return out, nil
}
