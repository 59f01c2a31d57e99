package github

import (
	"context"
	"fmt"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var tidyOp = op.New(op.Spec{
	Command: "tidy", Tool: "gh_tidy",
	Summary: "Merge or archive the context branches of pull requests that have ended.",
	Doc: "The outcome is recorded, so that 'why' leads from a line to its pull request. Git branches\n" +
		"are left alone.",
	Examples: []string{"tidy", "tidy --dry-run"},
	Effect:   op.LocalWrite, OpenWorld: true, Rehearses: true,
}, tidy)

type tidyOutput struct {
	op.Done
	Branches []ending `json:"branches"`
}

// ending is a context branch, and how its pull request ended.
type ending struct {
	Branch  string `json:"branch"`
	Merged  bool   `json:"merged"`
	Outcome string `json:"outcome"`

	address string
	created time.Time
}

func tidy(ctx context.Context, c *op.Call, in *where) (*tidyOutput, error) {
	p, err := locate(ctx, c, in.Repo, repo{})
	if err != nil {
		return nil, err
	}
	w, err := p.open(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	var active []ending
	err = handoff.ReadIfAny(w, func(m *workspace.Memory) error {
		for _, b := range m.BranchesWith(event.Active, -1) {
			if !m.IsTrunk(b) {
				active = append(active, ending{Branch: b.Name(), address: handoff.Pull.Of(b), created: b.State.Created.UTC()})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// GitHub is asked about them all first, so that a failure changes nothing.
	out := &tidyOutput{Branches: []ending{}}
	for i, e := range active {
		c.Progress(int64(i), int64(len(active)))
		if err := p.learnEnding(ctx, &e); err != nil {
			return nil, err
		}
		if e.Outcome != "" {
			out.Branches = append(out.Branches, e)
		}
	}
	count := text.Count(len(out.Branches), "context branch", "context branches")
	if out.Message = "Closed " + count; c.DryRun {
		out.Message = "Would close " + count
	}
	if c.DryRun || len(out.Branches) == 0 {
		return out, nil
	}
	return out, w.Write(func(m *workspace.Memory) error {
		for _, e := range out.Branches {
			b, err := m.Branch(e.Branch)
			if err == nil {
				err = handoff.Settle(m, b, e.Merged, e.Outcome)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// learnEnding sets the outcome, if the branch's pull request has one. A branch
// without a link is matched by its name, to one that ended after it began.
func (p *place) learnEnding(ctx context.Context, e *ending) error {
	linked, _ := parseRef("pr", e.address)
	h, err := head{number: linked.number}, error(nil)
	if linked.number == 0 {
		h, err = p.headOf(ctx, e.Branch)
	}
	there := *p
	if linked.number > 0 && linked.repo.host == p.base.host {
		there.base = linked.repo
	} else if err != nil || e.address != "" { // it is on another forge
		return err
	}
	pr, err := there.pullOf(ctx, h)
	switch {
	case err != nil && op.AsError(err).Code == op.NotFound && linked.number > 0:
		p.call.Notify("%s is gone, so %s stays as it is", e.address, e.Branch)
	case err != nil:
		return err
	case pr == nil, pr.State == "OPEN", e.address == "" && pr.ClosedAt.Before(e.created.Truncate(time.Second)):
	case pr.State == "MERGED":
		// The title is left out, since it can be a stranger's text.
		e.Merged, e.Outcome = true, fmt.Sprintf("Pull request #%d was merged as %.12s: %s", pr.Number, pr.MergeCommit.Oid, pr.URL)
	default:
		e.Outcome = fmt.Sprintf("Pull request #%d was closed without merging: %s", pr.Number, pr.URL)
	}
	return nil
}

func (out *tidyOutput) Text(p *op.Page) {
	out.Done.Text(p)
	for _, e := range out.Branches {
		p.Line("  %s %s", op.Name.Of(e.Branch), e.Outcome)
	}
}
