package memory

import (
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// graph lays entries out newest first, with a lane for each branch from its
// merge back to its fork.
type graph struct {
	tx    *store.Tx
	lanes []event.Ref
	// maxLanes, if set, makes the branches that find no room take turns in the
	// last lane.
	maxLanes int
}

// graphRow is what happens to the lanes on the way down to an entry, and past it.
type graphRow struct {
	Forks  []fork      `json:"forks,omitempty"`
	Lanes  []event.Ref `json:"lanes"`
	Branch event.Ref   `json:"branch"`
	Merged event.Ref   `json:"merged,omitempty"`
	Below  []event.Ref `json:"below"`
}

// fork is where a branch's lane gives way to its parent's.
type fork struct {
	Branch event.Ref `json:"branch"`
	Parent event.Ref `json:"parent"`
	// The lane that closes, if any does, and how many there were.
	closes, of int
}

func (g *graph) next(e *store.Entry) graphRow {
	row := graphRow{Branch: e.Branch}
	for i, ref := range slices.Backward(g.lanes) {
		state := g.tx.BranchByRef(ref).State
		if ref == e.Branch || state.Parent == "" || e.Clock > max(state.Fork, int64(state.Created)) {
			continue
		}
		f := fork{Branch: ref, Parent: state.Parent}
		if slices.Contains(g.lanes, state.Parent) && i > 0 {
			f.closes, f.of = i, len(g.lanes)
			g.lanes = slices.Delete(g.lanes, i, i+1)
		} else {
			g.lanes[i] = state.Parent
		}
		row.Forks = append(row.Forks, f)
	}
	g.open(e.Branch, len(g.lanes))
	row.Lanes = slices.Clone(g.lanes)
	if e.Merge != nil {
		row.Merged = e.Merge.Source
		g.open(row.Merged, slices.Index(g.lanes, e.Branch)+1)
	}
	row.Below = slices.Clone(g.lanes)
	return row
}

// open gives a branch a lane, unless it has one.
func (g *graph) open(ref event.Ref, at int) {
	if slices.Contains(g.lanes, ref) {
		return
	}
	if g.maxLanes > 0 && len(g.lanes) >= g.maxLanes {
		g.lanes = g.lanes[:g.maxLanes-1]
	}
	g.lanes = slices.Insert(g.lanes, min(at, len(g.lanes)), ref)
}

// before returns all that a terminal shows of the row before the entry's id.
func (row graphRow) before() string {
	var drawn strings.Builder
	for _, f := range row.Forks {
		if f.closes > 0 {
			drawn.WriteString(strings.Repeat("| ", f.closes-1) + "|" + strings.Repeat("/ ", f.of-f.closes-1) + "/\n")
		}
	}
	for _, ref := range row.Lanes {
		if ref == row.Branch {
			drawn.WriteString("* ")
		} else {
			drawn.WriteString("| ")
		}
	}
	return drawn.String()
}

// after returns the line that opens the lane of a merged branch, or nothing.
func (row graphRow) after() string {
	if len(row.Below) == len(row.Lanes) {
		return ""
	}
	at := slices.Index(row.Lanes, row.Branch)
	return strings.Repeat("| ", at) + "|" + strings.Repeat("\\ ", len(row.Lanes)-at-1) + "\\\n"
}
