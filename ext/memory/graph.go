package memory

import (
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// graph draws entries newest first, with a lane for each branch from its merge
// back to its fork.
type graph struct {
	tx    *store.Tx
	lanes []event.Ref
	fork  string // the line that opens the lane of the last merge
}

// next returns all that is drawn between the last entry and e's id.
func (g *graph) next(e *store.Entry) string {
	var drawn strings.Builder
	drawn.WriteString(g.fork)
	g.fork = ""
	for i, ref := range slices.Backward(g.lanes) {
		state := g.tx.BranchByRef(ref).State
		switch {
		case ref == e.Branch || state.Parent == "" || e.Clock > max(state.Fork, int64(state.Created)):
		case slices.Contains(g.lanes, state.Parent) && i > 0:
			drawn.WriteString(strings.Repeat("| ", i-1) + "|" + strings.Repeat("/ ", len(g.lanes)-i-1) + "/\n")
			g.lanes = slices.Delete(g.lanes, i, i+1)
		default:
			g.lanes[i] = state.Parent
		}
	}
	if !slices.Contains(g.lanes, e.Branch) {
		g.lanes = append(g.lanes, e.Branch)
	}
	for _, ref := range g.lanes {
		if ref == e.Branch {
			drawn.WriteString("* ")
		} else {
			drawn.WriteString("| ")
		}
	}
	if e.Merge != nil && !slices.Contains(g.lanes, e.Merge.Source) {
		at := slices.Index(g.lanes, e.Branch)
		g.fork = strings.Repeat("| ", at) + "|" + strings.Repeat("\\ ", len(g.lanes)-at-1) + "\\\n"
		g.lanes = slices.Insert(g.lanes, at+1, e.Merge.Source)
	}
	return drawn.String()
}
