package memory

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

var completions = []op.Completion{
	{Name: "branch", Op: op.New(op.Spec{}, workspace.Reading(completeBranch))},
	{Name: "id", Op: op.New(op.Spec{}, workspace.Reading(completeID))},
}

// offeredIDs is how many of the newest entries a shell is offered.
const offeredIDs = 30

func completeBranch(_ context.Context, m *workspace.Memory, _ *op.Partial) (choices op.Choices, _ error) {
	for _, b := range m.Branches(-1) {
		choices = append(choices, op.Choice{Value: b.Name(), About: b.State.Description})
	}
	return choices, nil
}

// completeID offers the newest entries that the current branch builds on, and
// any other entry that the prefix is enough to name.
func completeID(_ context.Context, m *workspace.Memory, in *op.Partial) (choices op.Choices, _ error) {
	b, err := m.Pick("")
	if err != nil {
		return nil, err
	}
	for e := range m.Log(m.Within(m.Lineage(b)), store.Filter{}) {
		if choices = append(choices, entryChoice(e)); len(choices) == offeredIDs {
			break
		}
	}
	if !slices.ContainsFunc(choices, func(c op.Choice) bool { return strings.HasPrefix(c.Value, in.Prefix) }) {
		if e, err := findEntry(m, in.Prefix); err == nil {
			choices = op.Choices{entryChoice(e)}
		}
	}
	return choices, nil
}

func entryChoice(e *store.Entry) op.Choice { return op.Choice{Value: e.Label(), About: e.Title()} }
