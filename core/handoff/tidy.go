package handoff

import (
	"fmt"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// TidyDoc describes a command that runs [Tidy].
const TidyDoc = "The outcome is recorded, so that 'why' leads from a line to its pull request. Git branches\nare left alone."

// Ended is a pull request that was merged or closed. It has no title, since
// that can be a stranger's text.
type Ended struct {
	Number  uint64
	Address string
	At      time.Time
	Merged  bool
	Commit  string // of the merge
}

func (e *Ended) String() string {
	if e.Merged {
		return fmt.Sprintf("Pull request #%d was merged as %.12s: %s", e.Number, e.Commit, e.Address)
	}
	return fmt.Sprintf("Pull request #%d was closed without merging: %s", e.Number, e.Address)
}

// Tidied is the context branches that [Tidy] closed.
type Tidied struct {
	op.Done
	Branches []closing `json:"branches"`
}

type closing struct {
	Branch  string `json:"branch"`
	Merged  bool   `json:"merged"`
	Outcome string `json:"outcome"`
}

// Text lists the branches.
func (t *Tidied) Text(p *op.Page) {
	t.Done.Text(p)
	for _, c := range t.Branches {
		p.Line("  %s %s", op.Name.Of(c.Branch), c.Outcome)
	}
}

// Tidy closes the context branches whose pull requests have ended. Ask finds
// the one at an address or, with none, the last from a git branch of that name.
// It returns nil if that is open, or is not the forge's.
func Tidy(call *op.Call, w *workspace.Workspace, ask func(branch, address string) (*Ended, error)) (*Tidied, error) {
	type work struct {
		branch, address string
		began           time.Time
	}
	var active []work
	err := ReadIfAny(w, func(m *workspace.Memory) error {
		for _, b := range m.BranchesWith(event.Active, -1) {
			if !m.IsTrunk(b) {
				active = append(active, work{b.Name(), Pull.Of(b), b.State.Created.UTC().Truncate(time.Second)})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// The forge is asked about them all first, so that a failure changes nothing.
	out := &Tidied{Branches: []closing{}}
	for i, one := range active {
		call.Progress(int64(i), int64(len(active)))
		switch ended, err := ask(one.branch, one.address); {
		case err != nil && op.AsError(err).Code == op.NotFound && one.address != "":
			call.Notify("%s is gone, so %s stays as it is", one.address, one.branch)
		case err != nil:
			return nil, err
		case ended == nil, one.address == "" && ended.At.Before(one.began): // earlier work had the name
		default:
			out.Branches = append(out.Branches, closing{one.branch, ended.Merged, ended.String()})
		}
	}
	count := text.Count(len(out.Branches), "context branch", "context branches")
	if out.Message = "Closed " + count; call.DryRun {
		out.Message = "Would close " + count
	}
	if call.DryRun || len(out.Branches) == 0 {
		return out, nil
	}
	return out, w.Write(func(m *workspace.Memory) error {
		for _, c := range out.Branches {
			b, err := m.Branch(c.Branch)
			if err == nil {
				err = c.settle(m, b)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// settle has a merged branch join the default one, where the outcome then
// answers for each of its entries. Any other is archived, with that as the reason.
func (c closing) settle(m *workspace.Memory, b *store.Branch) error {
	if c.Merged {
		_, err := m.Merge(b, m.Default(), workspace.Merging{Summary: c.Outcome})
		return err
	}
	if m.CurrentName() == b.Name() {
		m.Switch(m.Default())
	}
	return m.Archive(b, event.Abandoned, c.Outcome)
}
