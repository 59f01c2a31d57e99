package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/github/api"
)

var reviewOp = op.New(op.Spec{
	Command: "pr review", Tool: "gh_pr_review",
	Summary:  "Review a pull request.",
	Examples: []string{"pr review 7 --verdict approve", `pr review 7 --comment '{"path":"cart.go","line":12,"body":"Can this be nil?"}'`},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, review)

type reviewInput struct {
	whichPull
	Verdict  string        `json:"verdict" enum:"comment,approve,request_changes" default:"comment" usage:"the verdict"`
	Body     string        `json:"body" cli:"--body -b" max:"65536" usage:"the summary"`
	Comments []lineComment `json:"comments" cli:"--comment" max:"100" usage:"a comment on a line, as JSON with path, line and body"`
	SHA      string        `json:"sha" help:"the head that you read"`
}

type lineComment struct {
	Path string `json:"path" required:"true"`
	Line int    `json:"line" min:"1"`
	Body string `json:"body" required:"true" max:"65536"`
}

func review(ctx context.Context, c *op.Call, in *reviewInput) (op.Done, error) {
	if in.Verdict != "approve" && strings.TrimSpace(in.Body) == "" && len(in.Comments) == 0 {
		return op.Done{}, op.BadField("body", "or comments must be given").Hintf("say what should change")
	}
	p, pr, err := openPull(ctx, c, in.whichPull, "reviews")
	if err != nil {
		return op.Done{}, err
	}
	if in.SHA != "" {
		if err := expectHead(pr, in.SHA); err != nil {
			return op.Done{}, err
		}
	}
	request := struct {
		Commit   string        `json:"commit_id"`
		Event    string        `json:"event"`
		Body     string        `json:"body,omitempty"`
		Comments []lineComment `json:"comments,omitempty"`
	}{pr.HeadRefOid, strings.ToUpper(in.Verdict), masked(c, in.Body), slices.Clone(in.Comments)}
	for i := range request.Comments {
		request.Comments[i].Body = masked(c, request.Comments[i].Body)
	}
	write := func() error { return p.REST(ctx, http.MethodPost, p.pullPath(pr)+"/reviews", request, new(struct{})) }
	return op.Done{Message: "Reviewed " + pr.URL}, api.Once(ctx, write, func() (bool, error) {
		again, err := p.wholePull(ctx, pr.Number, "reviews")
		return err == nil && wrote(again.Reviews.Nodes, pr.Reviews.Nodes, request.Body), err
	})
}
