package store

import (
	"cmp"
	"strconv"

	"github.com/segmentio/encoding/json"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/sqlite"
)

// Branch is a context branch: what was declared about it, and what its entries
// add up to.
type Branch struct {
	Ref   event.Ref         `json:"-"`
	State event.BranchState `json:"state"`
	// Rivals are the statuses that other clones gave it at the same time.
	Rivals []event.Status `json:"rivals,omitempty"`
	// Entries counts those that can be read. Shared counts those that are not
	// private, purged ones too, and so is the same in every clone.
	Entries int        `json:"entries"`
	Shared  int        `json:"shared"`
	Clock   int64      `json:"clock"` // of the last entry
	Last    event.Time `json:"last"`

	db      *sqlite.Conn
	changed bool
	labels  *labels // nil until they are needed
}

// Name returns the name that people use.
func (b *Branch) Name() string { return b.Ref.Name() }

// Numbered returns NAME~N, which tells the branch from others of its name.
func (b *Branch) Numbered() string {
	name, n := b.Ref.Split()
	return name + "~" + strconv.Itoa(n)
}

// Status returns the declared status, unless work has arrived that its writer
// had not seen.
func (b *Branch) Status() event.Status {
	if b.Shared > b.State.Entries || b.Ref == event.Main {
		return event.Active
	}
	return b.State.Status
}

// Hidden reports whether the branch's entries are left out of search: it was
// deleted, and its work lives on in no other.
func (b *Branch) Hidden() bool { return b.Status() == event.Deleted && b.State.MergedInto == "" }

// Integration returns "merged" if the branch was ever merged, and else "open".
func (b *Branch) Integration() string {
	if b.State.MergedInto != "" {
		return "merged"
	}
	return "open"
}

func (b *Branch) count(e *Entry) {
	b.Entries++
	if cmp.Or(cmp.Compare(e.Clock, b.Clock), cmp.Compare(e.Time, b.Last)) > 0 {
		b.Clock, b.Last = e.Clock, e.Time
	}
	if !e.Private {
		b.loadLabels().add(e)
	}
}

// BranchByRef returns a branch, deleted or not. One that no event has named
// comes back empty.
func (tx *Tx) BranchByRef(ref event.Ref) *Branch {
	if b, ok := tx.branches[ref]; ok {
		return b
	}
	var record []byte
	tx.db.Query(`SELECT record FROM branches WHERE ref = ?`, string(ref)).One(&record)
	return tx.decodeBranch(ref, record)
}

func (tx *Tx) decodeBranch(ref event.Ref, record []byte) *Branch {
	if b, ok := tx.branches[ref]; ok {
		return b
	}
	b := &Branch{Ref: ref, db: tx.db}
	if record == nil {
		b.State = undeclared(ref)
	} else if err := json.Unmarshal(record, b); err != nil {
		tx.db.Fail(damaged(err))
	}
	tx.branches[ref] = b
	return b
}

func undeclared(ref event.Ref) event.BranchState {
	if ref == event.Main {
		return event.BranchState{Status: event.Active, Description: "Main development branch"}
	}
	return event.BranchState{Status: event.Active}
}

func (tx *Tx) changeBranch(ref event.Ref) *Branch {
	b := tx.BranchByRef(ref)
	b.changed = true
	return b
}

// settleBranch puts a branch's newest state in force.
func (tx *Tx) settleBranch(ref event.Ref) {
	b := tx.changeBranch(ref)
	b.State, b.Rivals = undeclared(ref), nil
	for i, e := range tx.Heads(event.KindBranch, ref) {
		switch state := content[*event.BranchState](tx, e); {
		case state == nil:
		case i == 0:
			b.State = *state
		case b.disputes(state):
			b.Rivals = append(b.Rivals, state.Status)
		}
	}
}

func (b *Branch) disputes(state *event.BranchState) bool {
	return state.Status != b.State.Status || state.Description != b.State.Description
}

// RivalStates returns the states that [Branch.Rivals] has the statuses of.
func (tx *Tx) RivalStates(b *Branch) (rivals []*event.BranchState) {
	for _, e := range tx.Heads(event.KindBranch, b.Ref) {
		if state := content[*event.BranchState](tx, e); state != nil && b.disputes(state) {
			rivals = append(rivals, state)
		}
	}
	return rivals
}

func (tx *Tx) saveBranches() {
	for _, b := range tx.branches {
		if b.changed {
			record, err := json.Marshal(b)
			tx.db.Fail(err)
			tx.db.Exec(`INSERT INTO branches VALUES (?1, ?2, ?3, ?4, ?5, ?6)
				ON CONFLICT DO UPDATE SET status = ?2, disputed = ?3, entries = ?4, clock = ?5, record = ?6`,
				string(b.Ref), string(b.Status()), len(b.Rivals) > 0, b.Entries, b.Clock, string(record))
			b.changed = false
			b.saveLabels()
		}
	}
}

// SetBranch changes a branch's state, and settles any dispute about it.
func (tx *Tx) SetBranch(ref event.Ref, state event.BranchState) (*event.Event, error) {
	state.Entries = tx.BranchByRef(ref).Shared
	return tx.Append(event.Header{Branch: ref, Replaces: tx.Heads(event.KindBranch, ref).IDs()}, &state)
}
