package github

import (
	"context"
	"io"
	"strings"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

var diffOp = op.New(op.Spec{
	Command: "pr diff", Tool: "gh_pr_diff",
	Summary:   "Read a pull request's diff, of any size.",
	Doc:       "It is computed by git, and the repository is left as it is.",
	Examples:  []string{"pr diff 7 --path internal/cart"},
	OpenWorld: true, Paged: true,
}, diff)

type diffInput struct {
	whichPull
	Paths []string `json:"paths" cli:"--path" usage:"only this file or folder"`
	Page  string   `json:"page" help:"a next_page"`
}

type diffOutput struct{ runner.Paged }

func diff(ctx context.Context, c *op.Call, in *diffInput) (diffOutput, error) {
	if in.Page != "" {
		page, err := runner.NextPage(in.Page)
		return diffOutput{page}, err
	}
	p, pr, err := openPull(ctx, c, in.whichPull)
	if err != nil {
		return diffOutput{}, err
	}
	if err := p.needCheckout(); err != nil {
		return diffOutput{}, err
	}
	page, err := runner.FirstPage(func(out io.Writer) error {
		return handoff.NewCheckout(c, p.local).Diff(ctx, out, p.reach(p.base), pr.BaseRefOid, pr.HeadRefOid, in.Paths)
	})
	if err == nil && page.Content == "" && len(in.Paths) > 0 {
		c.Notify("#%d changes nothing there; paths start at the top of the repository, as pr view lists them", pr.Number)
	}
	return diffOutput{page}, err
}

func (out diffOutput) Text(p *op.Page) {
	for line := range strings.Lines(out.Content) {
		line = strings.TrimSuffix(line, "\n")
		if style, ok := map[string]op.Style{"+": op.Good, "-": op.Bad, "@": op.Name, "d": op.Strong}[line[:min(1, len(line))]]; ok {
			p.Line("%s", style.Of(line))
		} else {
			p.Line("%s", line)
		}
	}
	if out.NextPage != "" {
		p.Line("%s --page %s (%d bytes)", op.Faint.Of("more:"), out.NextPage, out.BytesLeft)
	}
	if out.BytesLost > 0 {
		p.Line("%s the last %d bytes; narrow it with --path", op.Bad.Of("missing:"), out.BytesLost)
	}
}
