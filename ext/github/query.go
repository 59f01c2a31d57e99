package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/github/api"
)

// pullFields asks for a pull request and, for each list that is switched on, a
// page of it. All the lists advance together, so a small one takes one request.
const pullFields = `
fragment pull on PullRequest {
	id number url title body state isDraft viewerDidAuthor author { login } closedAt mergeCommit { oid }
	baseRefName baseRefOid headRefName headRefOid baseRepository { nameWithOwner } headRepository { nameWithOwner }
	mergeable mergeStateStatus reviewDecision
	comments(first: 100, after: $commentsAfter) @include(if: $comments) { pageInfo { ...more } nodes { ...post } }
	reviews(first: 100, after: $reviewsAfter) @include(if: $reviews) { pageInfo { ...more } nodes { ...post state } }
	files(first: 100, after: $filesAfter) @include(if: $files) { pageInfo { ...more } nodes { path additions deletions } }
	reviewThreads(first: 100, after: $threadsAfter) @include(if: $threads) {
		pageInfo { ...more }
		nodes {
			id path line originalLine isResolved isOutdated
			opening: comments(first: 1) { nodes { diffHunk } }
			comments(first: 100) { pageInfo { ...more } nodes { ...post } }
		}
	}
	commits(last: 1) @include(if: $checks) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $checksAfter) {
		pageInfo { ...more }
		nodes { ... on CheckRun { name conclusion } ... on StatusContext { name: context state } }
	} } } } }
}` + postFields

const postFields = `
fragment post on Comment { id author { login } body createdAt viewerDidAuthor }
fragment more on PageInfo { hasNextPage endCursor }`

const (
	pullVariables = `$owner: String!, $name: String!, $comments: Boolean = false, $reviews: Boolean = false, $files: Boolean = false,
		$threads: Boolean = false, $checks: Boolean = false,
		$commentsAfter: String, $reviewsAfter: String, $filesAfter: String, $threadsAfter: String, $checksAfter: String`
	pullByNumber = `query($number: Int!, ` + pullVariables + `) {
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...pull } } }` + pullFields
	pullsByBranch = `query($branch: String!, $first: Int!, ` + pullVariables + `) { repository(owner: $owner, name: $name) {
		pullRequests(headRefName: $branch, first: $first, orderBy: {field: CREATED_AT, direction: DESC}) { pageInfo { ...more } nodes { ...pull } }
	} }` + pullFields
)

// The lists of a pull request, by the names of their variables.
var allLists = []string{"comments", "reviews", "files", "threads", "checks"}

// maxPages bounds each list at 100 times as many items.
const maxPages = 30

// unread returns the variables that ask for the next page of each list that has one.
func (pr *pull) unread() (lists []string, variables api.Variables) {
	variables = api.Variables{"number": pr.Number}
	for i, page := range []pageInfo{pr.Comments.PageInfo, pr.Reviews.PageInfo, pr.Files.PageInfo, pr.ReviewThreads.PageInfo, pr.checks().PageInfo} {
		if name := allLists[i]; page.HasNextPage {
			lists, variables[name], variables[name+"After"] = append(lists, name), true, page.EndCursor
		}
	}
	return lists, variables
}

// openPull locates a pull request, and reads it with the lists that are named.
func openPull(ctx context.Context, c *op.Call, in whichPull, lists ...string) (*place, *pull, error) {
	r, err := parseRef("pr", in.PR)
	if err != nil {
		return nil, nil, err
	}
	p, err := locate(ctx, c, in.Repo, r.repo)
	if err != nil {
		return nil, nil, err
	}
	h := head{number: r.number}
	if r.number == 0 {
		if h, err = p.headOf(ctx, r.branch); err != nil {
			return nil, nil, err
		}
	}
	pr, err := p.pullOf(ctx, h, lists...)
	if err == nil && pr == nil {
		absent := op.Errorf(op.NotFound, "%s has no pull request from %s:%s", p.base.path(), h.repo.owner, h.branch).Hintf("give its number, or run 'gh gcc pr create'")
		err = cmp.Or[error](p.checkRenamed(ctx, h), absent)
	}
	return p, pr, err
}

func switchOn(lists []string, variables api.Variables) api.Variables {
	for _, name := range lists {
		variables[name] = true
	}
	return variables
}

// pullOf returns the open pull request from a head, else the latest, else nil.
func (p *place) pullOf(ctx context.Context, h head, lists ...string) (*pull, error) {
	if h.number > 0 {
		return p.pull(ctx, h.number, lists...)
	}
	ours, more, err := p.pullsFrom(ctx, h, lists...)
	switch {
	case len(ours) > 0:
		pr := &ours[max(0, slices.IndexFunc(ours, func(pr pull) bool { return pr.State == "OPEN" }))]
		return pr, p.complete(ctx, pr, err)
	case err == nil && lists != nil && more:
		pr, err := p.pullOf(ctx, h)
		if pr == nil {
			return nil, err
		}
		return p.pull(ctx, pr.Number, lists...)
	}
	return nil, err
}

// pullsFrom returns the latest pull requests from a head, newest first, and
// whether there may be more.
func (p *place) pullsFrom(ctx context.Context, h head, lists ...string) (ours []pull, more bool, err error) {
	// Many forks can have a branch of one name, and reading them all in full would be costly.
	first := 100
	if lists != nil {
		first = 3
	}
	var data struct {
		Repository struct{ PullRequests list[pull] }
	}
	err = p.GraphQL(ctx, pullsByBranch, p.base.variables(switchOn(lists, api.Variables{"branch": h.branch, "first": first})), &data)
	candidates := data.Repository.PullRequests
	ours = slices.DeleteFunc(candidates.Nodes, func(pr pull) bool {
		from, _ := pr.from(p)
		return !from.is(h.repo)
	})
	return ours, candidates.PageInfo.HasNextPage, err
}

func (p *place) pull(ctx context.Context, number int, lists ...string) (*pull, error) {
	pr, err := p.pullPage(ctx, switchOn(lists, api.Variables{"number": number}))
	if pr == nil {
		return nil, err
	}
	return pr, p.complete(ctx, pr, err)
}

// pullPage can return both a pull request and the errors in some of its fields.
func (p *place) pullPage(ctx context.Context, variables api.Variables) (*pull, error) {
	var data struct{ Repository struct{ PullRequest *pull } }
	err := p.GraphQL(ctx, pullByNumber, p.base.variables(variables), &data)
	if err == nil && data.Repository.PullRequest == nil {
		err = op.Errorf(op.NotFound, "%s returned no pull request %v", p.base.host, variables["number"])
	}
	return data.Repository.PullRequest, err
}

// complete reads the rest of each list, and notes what is missing even so.
func (p *place) complete(ctx context.Context, pr *pull, partial error) error {
	for page := 1; ; page++ {
		if partial != nil {
			pr.missing = append(pr.missing, partial.Error())
		}
		lists, variables := pr.unread()
		if lists == nil {
			break
		}
		if page == maxPages || partial != nil && page > 1 {
			pr.missing = append(pr.missing, fmt.Sprintf("%s after the first %d", strings.Join(lists, " and "), 100*page))
			break
		}
		var next *pull
		if next, partial = p.pullPage(ctx, variables); next == nil {
			return partial
		}
		pr.Comments.extend(next.Comments)
		pr.Reviews.extend(next.Reviews)
		pr.Files.extend(next.Files)
		pr.ReviewThreads.extend(next.ReviewThreads)
		pr.checks().extend(*next.checks())
	}
	for _, t := range pr.ReviewThreads.Nodes {
		if t.Comments.PageInfo.HasNextPage {
			pr.missing = append(pr.missing, "replies after the first 100 on "+t.location())
		}
	}
	return nil
}

// wholePull is for telling that something is absent, which partial data cannot.
func (p *place) wholePull(ctx context.Context, number int, lists ...string) (*pull, error) {
	pr, err := p.pull(ctx, number, lists...)
	if err == nil && pr.missing != nil {
		err = fmt.Errorf("missing: %s", pr.missing[0])
	}
	return pr, err
}
