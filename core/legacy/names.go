package legacy

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
)

// names are what gcc-mcp calls a memory's branches and entries. They follow
// from the memory alone, so that an import knows an export that comes back.
type names struct {
	branches map[event.Ref]string
	entries  map[event.ID]stamp
	// bumped holds each time that an entry has, and the last one given in its stead.
	bumped map[event.Time]event.Time
}

// stamp is an entry's id and time. No two entries share either, since the files
// are joined by them.
type stamp struct {
	id   string
	time event.Time
}

func idAt(t event.Time) string {
	return idPrefix + strings.Replace(t.UTC().Format("20060102-150405.000000"), ".", "-", 1)
}

func allBranches(tx *store.Tx) []*store.Branch {
	list := slices.Concat(tx.Branches(-1), tx.BranchesWith(event.Deleted, -1))
	if main := tx.BranchByRef(event.Main); !slices.Contains(list, main) {
		list = append(list, main)
	}
	return list
}

func namesIn(tx *store.Tx) *names {
	n := &names{map[event.Ref]string{}, map[event.ID]stamp{}, map[event.Time]event.Time{}}
	branches, uses := allBranches(tx), map[string]int{}
	for _, b := range branches {
		uses[slug(b.Ref)]++
	}
	for _, b := range branches {
		name := slug(b.Ref)
		if rightful := name == b.Name() && b == tx.FindBranch(name); uses[name] > 1 && !rightful {
			hash := sha256.Sum256([]byte(b.Ref))
			name = fmt.Sprintf("%.41s-%x", name, hash[:4])
		}
		n.branches[b.Ref] = name
	}
	// In order of arrival, so that later entries change nothing for earlier ones.
	for _, e := range tx.Events(0) {
		if e.Kind.IsEntry() {
			at := e.Time
			for n.isTaken(at) {
				at = n.bumped[at] + 1
			}
			n.bumped[at], n.bumped[e.Time] = at, at
			if n.entries[e.ID] = (stamp{idAt(at), at}); strings.HasPrefix(e.Origin, idPrefix) {
				n.entries[e.ID] = stamp{e.Origin, at}
			}
		}
	}
	return n
}

func (n *names) isTaken(t event.Time) bool {
	_, taken := n.bumped[t]
	return taken
}

// branch also names one that is only mentioned, as a parent or a merge's source.
func (n *names) branch(ref event.Ref) event.Ref {
	if name, ok := n.branches[ref]; ok || ref == "" {
		return event.Ref(name)
	}
	return event.Ref(slug(ref))
}

// slug fits a name to gcc-mcp's rule: 1 to 50 of a-z, 0-9 and the dash.
func slug(ref event.Ref) string {
	name := fmt.Sprintf("%.50s", strings.TrimLeft(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(ref.Name())), "-"))
	if name == "" {
		return "branch"
	}
	return name
}
