package memory

import (
	"context"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// timelineOp is the graph of the log, a page at a time. Only the web page calls it.
var timelineOp = op.New(op.Spec{}, workspace.Reading(timeline))

const timelineRows, timelineLanes = 60, 7

type timelineInput struct {
	Branch string `json:"branch"` // empty for all
	// Before and Lanes are the last row's id and the lanes below it.
	Before string   `json:"before"`
	Lanes  []string `json:"lanes" max:"100"`
}

type timelineOutput struct {
	op.Done
	Rows []timelineRow `json:"rows"`
	More bool          `json:"more"`
}

type timelineRow struct {
	result
	Type        string   `json:"type"`
	TestsFailed bool     `json:"tests_failed,omitempty"`
	Graph       graphRow `json:"graph"`
}

func timeline(_ context.Context, m *workspace.Memory, in *timelineInput) (*timelineOutput, error) {
	set := m.All().Without(func(key index.Key) bool { return m.Hidden(m.BranchOf(key)) })
	first := m.Default()
	if in.Branch != "" {
		var err error
		if first, err = m.Branch(in.Branch); err != nil {
			return nil, err
		}
		set = m.Within(m.Lineage(first))
	}
	set, err := olderThan(m, set, in.Before)
	if err != nil {
		return nil, err
	}
	drawing := graph{tx: m.Tx, maxLanes: timelineLanes}
	for _, lane := range in.Lanes {
		drawing.lanes = append(drawing.lanes, event.Ref(lane))
	}
	if in.Before == "" {
		drawing.lanes = []event.Ref{first.Ref}
	}
	out := &timelineOutput{Rows: []timelineRow{}}
	tree := codelink.NewTree(m.Call, m.Top)
	for e := range m.Log(set, store.Filter{}) {
		if out.More = len(out.Rows) == timelineRows; out.More {
			break
		}
		out.Rows = append(out.Rows, timelineRow{newResult(m, tree, e, ""), e.Type, e.TestsFailed, drawing.next(e)})
	}
	out.Message = entries(len(out.Rows))
	return out, nil
}
