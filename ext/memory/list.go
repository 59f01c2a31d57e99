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
	limit := -1
	if in.Limit == nil && m.Call.Terminal == nil {
		limit = listedToModels
	} else if in.Limit != nil && *in.Limit > 0 {
		limit = *in.Limit
	}
	branches, all := in.selected(m, limit)
	out := &listOutput{Current: m.CurrentName(), Branches: []listedBranch{}, Omitted: all - len(branches)}
	current, _ := m.Current() // nil if GCC_BRANCH names none
	uses := map[string]int{}
	for _, b := range branches {
		uses[b.Name()]++
	}
	for _, b := range branches {
		item := listedBranch{recall.NewBranchItem(b), b == current}
		if uses[b.Name()] > 1 {
			item.Name = b.Numbered()
		}
		out.Branches = append(out.Branches, item)
	}
	slices.SortStableFunc(out.Branches, func(a, b listedBranch) int { return strings.Compare(a.Name, b.Name) })
	out.Count, out.Message = len(branches), text.Count(len(branches), "branch", "branches")
	if out.Omitted > 0 {
		out.Message += fmt.Sprintf("; %d with older work are left out, and a limit of 0 lists all", out.Omitted)
	}
	return out, nil
}

// selected returns up to limit of the branches asked for, and how many there are.
func (in *listInput) selected(m *workspace.Memory, limit int) (branches []*store.Branch, all int) {
	read := limit
	if in.Deleted || len(in.Tags) > 0 {
		read = -1 // the totals do not count these
	}
	switch totals := m.Totals(); {
	case in.Deleted && in.Active:
	case in.Deleted:
		branches = m.BranchesWith(event.Deleted, read)
	case in.Active:
		branches, all = m.BranchesWith(event.Active, read), totals.Active
	case in.Archived:
		branches, all = m.ArchivedBranches(read), totals.Archived
	default:
		branches, all = m.Branches(read), totals.Active+totals.Archived
	}
	if len(in.Tags) > 0 {
		tagged := m.HasPassing(store.Filter{Tags: in.Tags}, len(branches))
		branches = slices.DeleteFunc(branches, func(b *store.Branch) bool { return !store.MatchTags(in.Tags, b.State.Tags) && !tagged(b) })
	}
	if read < 0 {
		all = len(branches)
	}
	if limit >= 0 && limit < len(branches) {
		branches = branches[:limit]
	}
	return branches, all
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
