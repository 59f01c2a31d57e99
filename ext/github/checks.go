package github

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/github/api"
)

var checksOp = op.New(op.Spec{
	Command: "checks", Tool: "gh_checks",
	Summary:   "Show a pull request's checks, with the failing part of each log.",
	Examples:  []string{"checks", "checks --wait --exit-status"},
	OpenWorld: true,
}, showChecks)

// notPassed is the code that --exit-status gives.
const notPassed op.Code = "CHECKS_NOT_PASSED"

// state is where a check stands.
type state string

const (
	failed  state = "failed"
	pending state = "pending"
	passed  state = "passed"
	skipped state = "skipped"
	none    state = "none" // of a commit without checks
)

// states are in the order of their interest.
var states = []state{failed, pending, passed, skipped}

// stateOf reads a check run's conclusion, or a commit status's state.
func stateOf(word string) state {
	switch strings.ToLower(word) {
	case "success":
		return passed
	case "skipped", "neutral":
		return skipped
	case "", "pending", "expected", "stale":
		return pending
	}
	return failed
}

func (pr *pull) failing() bool {
	return slices.ContainsFunc(pr.checks().Nodes, func(c rollupItem) bool { return stateOf(cmp.Or(c.Conclusion, c.State)) == failed })
}

type checksInput struct {
	whichPull
	Wait       bool   `json:"wait" usage:"wait until none is pending"`
	Timeout    int    `json:"timeout" default:"600" min:"1" max:"86400" usage:"seconds to wait at most"`
	Name       string `json:"name" usage:"only the checks with this in their name"`
	ExitStatus bool   `json:"-" cli:"--exit-status" usage:"fail unless they have all passed"`
}

type checksOutput struct {
	SHA     string  `json:"sha"`
	State   state   `json:"state"`
	Checks  []check `json:"checks"`
	Omitted int     `json:"omitted,omitempty"`
}

type check struct {
	Name    string `json:"name"`
	State   state  `json:"state"`
	Summary string `json:"summary,omitempty"`
	URL     string `json:"url,omitempty"`
	Log     string `json:"log,omitempty"`

	id           int64
	summary, url string // shown only for a failure
	hasLog       bool
}

const (
	maxChecks    = 100 // listed
	maxExplained = 5
	// A commit that was just pushed has no checks until they register.
	registering = 30 * time.Second
)

func showChecks(ctx context.Context, c *op.Call, in *checksInput) (*checksOutput, error) {
	p, pr, err := openPull(ctx, c, in.whichPull)
	if err != nil {
		return nil, err
	}
	if h, err := p.headOf(ctx, ""); err == nil && h.leadsTo(p, pr) {
		if n := handoff.NewCheckout(c, p.local).Ahead(ctx, pr.HeadRefOid); n > 0 {
			c.Notify("these checks leave out %s that #%d does not have yet; run 'git push', and then this again", text.Count(n, "commit", "commits"), pr.Number)
		}
	}
	out, started := &checksOutput{SHA: pr.HeadRefOid}, time.Now()
	for pause := time.Second; ; pause = min(2*pause, 15*time.Second) {
		if out.Checks, err = p.checks(ctx, pr.HeadRefOid); err != nil {
			return nil, err
		}
		out.Checks = slices.DeleteFunc(out.Checks, func(c check) bool { return !strings.Contains(strings.ToLower(c.Name), strings.ToLower(in.Name)) })
		finished := len(slices.DeleteFunc(slices.Clone(out.Checks), func(c check) bool { return c.State == pending }))
		left := time.Duration(in.Timeout)*time.Second - time.Since(started)
		if !in.Wait || left <= 0 || finished == len(out.Checks) && (finished > 0 || time.Since(started) > registering) {
			break
		}
		c.Progress(int64(finished), int64(len(out.Checks)))
		if err := op.Sleep(ctx, min(pause, left)); err != nil {
			return nil, err
		}
	}
	if out.State = none; len(out.Checks) > 0 {
		out.State = out.Checks[0].State
	} else if in.Name != "" {
		c.Notify("no check has %.100q in its name; leave the name out to see them all", in.Name)
	}
	out.Checks, out.Omitted = op.NonNil(out.Checks[:min(len(out.Checks), maxChecks)]), max(0, len(out.Checks)-maxChecks)
	p.explain(ctx, out.Checks)
	if in.ExitStatus && out.State != passed && out.State != skipped {
		return nil, &op.Error{Code: notPassed, Message: "the state of the checks is " + string(out.State), Partial: out}
	}
	return out, nil
}

// checks returns a commit's check runs and statuses, the failed ones first.
// They come over REST, where asking again costs nothing until they change.
func (p *place) checks(ctx context.Context, sha string) (checks []check, err error) {
	type runs struct {
		Runs []struct {
			ID               int64
			Name, Conclusion string
			URL              string `json:"html_url"`
			Output           struct{ Title, Summary string }
			App              struct{ Slug string }
		} `json:"check_runs"`
	}
	type statuses struct {
		Statuses []struct {
			ID                          int64
			Context, State, Description string
			URL                         string `json:"target_url"`
		}
	}
	commit := "repos/" + p.base.path() + "/commits/" + sha
	runPages, moreRuns, err := api.Pages[runs](ctx, p.Client, commit+"/check-runs?per_page=100", maxPages)
	if err != nil {
		return nil, err
	}
	statusPages, moreStatuses, err := api.Pages[statuses](ctx, p.Client, commit+"/status?per_page=100", maxPages)
	if err != nil {
		return nil, err
	}
	if moreRuns || moreStatuses {
		return nil, op.Errorf(op.InvalidInput, "%.12s has more than %d checks", sha, 100*maxPages).Hintf("use 'gh pr checks'")
	}
	for _, page := range runPages {
		for _, r := range page.Runs {
			checks = append(checks, check{
				Name: r.Name, State: stateOf(r.Conclusion), id: r.ID, url: r.URL, hasLog: r.App.Slug == "github-actions",
				summary: cmp.Or(strings.TrimSpace(r.Output.Title+"\n"+r.Output.Summary), r.Conclusion),
			})
		}
	}
	for _, page := range statusPages {
		for _, s := range page.Statuses {
			checks = append(checks, check{Name: s.Context, State: stateOf(s.State), id: s.ID, url: s.URL, summary: s.Description})
		}
	}
	slices.SortStableFunc(checks, func(a, b check) int { return slices.Index(states, a.State) - slices.Index(states, b.State) })
	return checks, nil
}

// explain gives the first failures their summaries and logs.
func (p *place) explain(ctx context.Context, checks []check) {
	for i := range checks {
		c := &checks[i]
		if c.State != failed {
			return
		}
		if i == maxExplained {
			p.call.Notify("only the first %d failures are explained; ask for another by its name", maxExplained)
			return
		}
		summary, _ := secret.Mask(c.summary)
		if c.Summary, c.URL = text.Clip(summary, 600), c.url; !c.hasLog {
			continue
		}
		err := p.Download(ctx, fmt.Sprintf("repos/%s/actions/jobs/%d/logs", p.base.path(), c.id), func(log io.Reader) (err error) {
			c.Log, err = failingPart(log)
			return err
		})
		if err != nil {
			p.call.Notify("the log of %s could not be read: %v", c.Name, err)
		}
	}
}

func (out *checksOutput) Text(p *op.Page) {
	styles := map[state]op.Style{failed: op.Bad, pending: op.Ident, passed: op.Good, skipped: op.Faint}
	for _, c := range out.Checks {
		p.Line("%s %s", styles[c.State].Of(fmt.Sprintf("%-7s", c.State)), strings.TrimSpace(text.Line(c.Name+" "+c.URL)))
		quote(p, cmp.Or(c.Log, c.Summary))
	}
	if out.Omitted > 0 {
		p.Line("and %d more; narrow them with --name", out.Omitted)
	}
	if out.State == none {
		p.Line("No checks are reported for %.12s.", out.SHA)
	}
}
