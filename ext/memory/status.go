package memory

import (
	"context"
	"fmt"
	"slices"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var statusOp = op.New(op.Spec{
	Command: "status", Tool: "gcc_status",
	Summary:  "Show the current context branch, last checkpoint and recent activity.",
	Examples: []string{"status"},
	Lenient:  true,
}, workspace.Reading(status))

// placeInput is the input of a read that takes nothing else.
type placeInput struct {
	op.Where
	workspace.Redaction
}

type statusOutput struct {
	op.Done
	noError
	Project     string           `json:"project_name"`
	Current     string           `json:"current_branch"`
	LastID      string           `json:"last_commit_id"`
	LastMessage string           `json:"last_commit_message"`
	Active      int              `json:"active_branches"`
	Archived    int              `json:"archived_branches"`
	Activity    []store.Activity `json:"recent_activity"`
	Entries     int              `json:"entries"`
	Store       string           `json:"store"`
	sharingStatus
}

func status(_ context.Context, m *workspace.Memory, _ *placeInput) (*statusOutput, error) {
	b, err := m.Current()
	if err != nil {
		return nil, err
	}
	totals := m.Totals()
	out := &statusOutput{
		Done:    op.Done{Message: "On context branch " + b.Name()},
		Project: m.Project().Name, Current: b.Name(), Active: totals.Active, Archived: totals.Archived,
		Activity: m.Activity(5), Entries: totals.Entries, Store: m.Dir,
	}
	if out.sharingStatus, err = sharingOf(m); err != nil {
		return nil, err
	}
	slices.Reverse(out.Activity)
	if last := m.Latest(b.Ref); last != nil {
		out.LastID, out.LastMessage = last.Label(), last.Message
		if last.Source != "" {
			out.LastMessage = "[quoted from " + last.Source + "] " + last.Message
		}
	}
	return out, nil
}

func (out *statusOutput) Text(p *op.Page) {
	p.Line("On context branch %s of %s", op.Good.Of(out.Current), text.Line(out.Project))
	if out.LastID != "" {
		p.Field("Last entry", out.LastID+" "+text.Clip(text.Subject(out.LastMessage), 100))
	}
	p.Field("Memory", fmt.Sprintf("%s; branches: %d active, %d archived", entries(out.Entries), out.Active, out.Archived))
	p.Field("Store", out.Store)
	out.writeSharing(p)
	if len(out.Activity) > 0 {
		p.Line("\nRecent activity:")
	}
	for _, a := range out.Activity {
		p.Line("  %s %-8s %s  %s", op.Faint.Of(minute(a.Time)), a.Action, op.Name.Of(a.Branch), text.Clip(text.Subject(a.Message), 80))
	}
}
