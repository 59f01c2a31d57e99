package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/github/api"
)

var mergeOp = op.New(op.Spec{
	Command: "pr merge", Tool: "gh_pr_merge",
	Summary:  "Merge a pull request, if its head is still the expected one.",
	Examples: []string{"pr merge --method squash", "pr merge 7 --sha 1a2b3c4"},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, merge)

type mergeInput struct {
	whichPull
	SHA    string `json:"sha" help:"default: the commit checked out"`
	Method string `json:"method" enum:"merge,squash,rebase" usage:"by default as GitHub would offer"`
}

type mergeOutput struct {
	op.Done
	Commit     string `json:"commit"`
	Idempotent bool   `json:"idempotent,omitempty"`
}

func merge(ctx context.Context, c *op.Call, in *mergeInput) (*mergeOutput, error) {
	p, pr, err := openPull(ctx, c, in.whichPull)
	if err != nil {
		return nil, err
	}
	expected := in.SHA
	if h, err := p.headOf(ctx, ""); expected == "" && err == nil && h.leadsTo(p, pr) {
		expected = p.local.Head(ctx)
	}
	if err := expectHead(pr, expected); err != nil {
		return nil, err
	}
	if pr.State == "MERGED" {
		return &mergeOutput{op.Done{Message: pr.URL + " was merged already"}, pr.MergeCommit.Oid, true}, nil
	}
	var facts repoFacts
	if in.Method == "" {
		if facts, err = p.facts(ctx); err != nil {
			return nil, err
		}
	}
	request := struct {
		SHA    string `json:"sha"`
		Method string `json:"merge_method"`
	}{pr.HeadRefOid, cmp.Or(in.Method, strings.ToLower(facts.ViewerDefaultMergeMethod))}
	var merged struct{ SHA string }
	err = api.Once(ctx, func() error { return p.REST(ctx, http.MethodPut, p.pullPath(pr)+"/merge", request, &merged) }, func() (bool, error) {
		again, err := p.wholePull(ctx, pr.Number)
		if err == nil && again.State == "MERGED" {
			merged.SHA = again.MergeCommit.Oid
		}
		return merged.SHA != "", err
	})
	message := fmt.Sprintf("Merged %s as %.12s; 'gh gcc tidy' closes its memory", pr.URL, merged.SHA)
	return &mergeOutput{Done: op.Done{Message: message}, Commit: merged.SHA}, err
}

// expectHead refuses to act on commits that the caller has not seen.
func expectHead(pr *pull, sha string) error {
	switch sha = strings.ToLower(strings.TrimSpace(sha)); {
	case len(sha) < 7:
		return op.BadField("sha", "must give at least 7 digits of the head that you have read").Hintf("'gh gcc pr view %d' shows it", pr.Number)
	case !strings.HasPrefix(pr.HeadRefOid, sha):
		return op.Errorf(op.Conflict, "the head of #%d is %.12s, not %.12s", pr.Number, pr.HeadRefOid, sha).
			Hintf("push your commits, or read the new ones with 'gh gcc resume %d'", pr.Number)
	}
	return nil
}
