package memory

import (
	"slices"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// sharingStatus is the part of status about other places.
type sharingStatus struct {
	// OnlyHere counts the events that would go if this clone went.
	OnlyHere      int                `json:"only_here"`
	Remotes       []replica.Standing `json:"remotes,omitempty"`
	WaitingFiles  int                `json:"waiting_files,omitempty"`
	WaitingPurges []string           `json:"waiting_purges,omitempty"` // the oldest
	// Waiting says what those wait for.
	Waiting []string `json:"waiting,omitempty"`

	private int
}

func sharingOf(m *workspace.Memory) (s sharingStatus, err error) {
	s.Remotes, s.OnlyHere, err = replica.Standings(m)
	s.private = int(m.Seq()) - m.Shareable()
	s.OnlyHere += s.private
	if s.WaitingFiles = m.WaitingFiles(); s.WaitingFiles > 0 {
		s.Waiting = append(s.Waiting, m.WhyWaiting(s.WaitingFiles))
	}
	if purges := m.AwaitingPurge(); len(purges) > 0 {
		s.Waiting = append(s.Waiting, replica.AwaitingPurge(purges))
		for _, e := range purges[:min(len(purges), 50)] {
			s.WaitingPurges = append(s.WaitingPurges, store.Label(e))
		}
	}
	return s, err
}

func events(n int) string { return text.Count(n, "event", "events") }

func (s *sharingStatus) writeSharing(p *op.Page) {
	for _, r := range s.Remotes {
		name := r.Remote
		if slices.ContainsFunc(s.Remotes, func(other replica.Standing) bool { return other.Remote == name && other.Address != r.Address }) {
			name += " at " + r.Address
		}
		line := name + ": " + events(r.Unsent) + " unsent"
		if r.Encrypted {
			line += ", encrypted"
		}
		if r.RecipientChanges > 0 {
			line += "; the next push changes its recipients"
		}
		if r.KeptHistory {
			line += "; it would not drop old history, which 'git gcc push --rewrite' tries again"
		}
		p.Field("Remote", line)
	}
	switch {
	case s.OnlyHere > s.private:
		p.Field("Only here", events(s.OnlyHere)+", which would go with this clone; 'git gcc push' shares all but private ones")
	case s.OnlyHere > 0:
		p.Field("Only here", text.Count(s.private, "private event", "private events")+", which would go with this clone")
	}
	for _, why := range s.Waiting {
		p.Field("Waiting", why)
	}
}
