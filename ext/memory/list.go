package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var listOp = op.New(op.Spec{
	Command: "list", Tool: "gcc_list",
	Summary:  "List the context branches.",
	Examples: []string{"list --active"},
	Lenient:  true, Paged: true,
}, workspace.Reading(list))

type listInput struct {
	op.Where
	Active   bool     `json:"active_only" cli:"--active" usage:"only active branches"`
	Archived bool     `json:"archived_only" cli:"--archived" usage:"only merged and abandoned branches"`
	Deleted  bool     `json:"deleted_only" cli:"--deleted" unlisted:"true" usage:"only deleted branches"`
	Tags     []string `json:"tags" cli:"--tags," usage:"only those with one of these tags"`
	Limit    *int     `json:"limit" cli:"--limit -n" min:"0" unlisted:"true" usage:"at most this many, those with the latest work"`
	workspace.Redaction
}

// listedToModels is how many branches a model is given unless it asks for more.
const listedToModels = 100

type listOutput struct {
	op.Done
	Current  string         `json:"current_branch"`
	Count    int            `json:"count"`
	Branches []listedBranch `json:"branches"`
	Omitted  int            `json:"omitted,omitempty"`
}

type listedBranch struct {
	recall.BranchItem
	Current bool `json:"current"`
}

func list(_ context.Context, m *workspace.Memory, in *listInput) (*listOutput, error) {
	if in.Active && in.Archived {
		return nil, op.BadField("active_only", "and archived_only exclude each other").Hintf("give one of them, or neither")
	}
	branches := m.Branches(-1)
	if in.Deleted {
		branches = m.BranchesWith(event.Deleted, -1)
	}
	branches = slices.DeleteFunc(branches, func(b *store.Branch) bool {
		active := b.Status() == event.Active
		return in.Active && !active || in.Archived && active || !hasTag(m, b, in.Tags)
	})
	out := &listOutput{Current: m.CurrentName(), Branches: []listedBranch{}}
	limit := 0
	if in.Limit != nil {
		limit = *in.Limit
	} else if m.Call.Terminal == nil {
		limit = listedToModels
	}
	if limit > 0 && len(branches) > limit {
		branches, out.Omitted = branches[:limit], len(branches)-limit
	}
	for _, b := range branches {
		out.Branches = append(out.Branches, listedBranch{recall.NewBranchItem(b), b.Name() == out.Current && !in.Deleted})
	}
	slices.SortStableFunc(out.Branches, func(a, b listedBranch) int { return strings.Compare(a.Name, b.Name) })
	out.Count, out.Message = len(branches), text.Count(len(branches), "branch", "branches")
	if out.Omitted > 0 {
		out.Message += fmt.Sprintf("; %d with older work are left out, and a limit of 0 lists all", out.Omitted)
	}
	return out, nil
}

// hasTag looks in the index too, since a branch lists only its first tags.
func hasTag(m *workspace.Memory, b *store.Branch, tags []string) bool {
	if len(tags) == 0 || store.MatchTags(tags, b.AllTags()) {
		return true
	}
	for range m.Log(m.With(store.OnBranch, string(b.Ref)), store.Filter{Tags: tags}) {
		return true
	}
	return false
}

func (out *listOutput) Text(p *op.Page) {
	width := 0
	for _, b := range out.Branches {
		width = max(width, min(40, utf8.RuneCountInString(b.Name)))
	}
	for _, b := range out.Branches {
		mark, style := " ", op.Name
		if b.Current {
			mark, style = "*", op.Good
		}
		description := text.Clip(text.Line(b.Description), 100) + recall.Bracket(recall.Marks{Source: b.Source}.Words())
		p.Line("%s %s  %-9s %5d  %s", mark, style.Of(fmt.Sprintf("%-*s", width, b.Name)), b.Status, b.CommitCount, description)
	}
	if out.Omitted > 0 || out.Count == 0 {
		out.Done.Text(p)
	}
}
