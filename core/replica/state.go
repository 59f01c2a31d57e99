package replica

import (
	"encoding/json"
	"maps"
	"slices"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/team"
	"gcc-toolkit/core/sqlite"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// stateKey starts the local keys of the remotes' states.
const stateKey = "remote."

// Choice is how a person has let the memory go to a remote.
type Choice string

// The choices. Plain never turns off encryption that is on.
const (
	Plain     Choice = "plain"
	Encrypted Choice = "encrypted"
)

// state is what this clone knows of a remote.
type state struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Ref     string `json:"ref,omitempty"` // if not the default
	Choice  Choice `json:"choice,omitempty"`
	seen

	// Team is the pinned keyring.
	Team *team.Keyring `json:"team,omitempty"`
	// Draft has a new key, which a push that was cut off may have published.
	Draft *team.Keyring `json:"draft,omitempty"`
	// Joining and Leaving are changes to the team that the next push makes.
	Joining []team.Member `json:"joining,omitempty"`
	Leaving []team.Member `json:"leaving,omitempty"`
}

// seen is what was found in the remote's history.
type seen struct {
	Tip  commit         `json:"tip,omitzero"`
	Held store.Holdings `json:"held,omitzero"`
	// Keyed says that it has the pinned keyring.
	Keyed bool `json:"keyed,omitempty"`
	// Tainted says that it has what it must not, and is to be replaced.
	Tainted bool `json:"tainted,omitempty"`
	// Kept says that the host would not let it be replaced.
	Kept bool `json:"kept,omitempty"`
}

func (s *state) encrypted() bool {
	return s.Choice == Encrypted || s.Team != nil || s.Draft != nil
}

// members returns the team as the next push leaves it.
func (s *state) members() []team.Member {
	var members []team.Member
	if s.Team != nil {
		members = s.Team.Members
	}
	return team.Without(team.With(members, s.Joining), s.Leaving)
}

func (s *state) encode() string {
	data, _ := json.Marshal(s) // it holds nothing that JSON cannot
	return string(data)
}

func decodeState(value string) (s state, err error) {
	if value != "" && json.Unmarshal([]byte(value), &s) != nil {
		// Starting afresh would forget the pinned key.
		return s, op.Errorf(sqlite.Damaged, "what this clone knew of a remote is damaged").
			Hintf("run 'git gcc trust --revoke REMOTE', and then sync again")
	}
	return s, nil
}

// Standing is how a remote stood at the last exchange with it.
type Standing struct {
	Remote    string `json:"remote"`
	Address   string `json:"address"` // the name may since lead elsewhere
	Unsent    int    `json:"unsent"`
	Encrypted bool   `json:"encrypted"`
	// RecipientChanges wait for the next push.
	RecipientChanges int `json:"recipient_changes,omitempty"`
	// KeptHistory says that the host refused to drop purged or re-encrypted text.
	KeptHistory bool `json:"kept_history,omitempty"`
}

// Standings returns the remotes that this clone has exchanged events with, and
// counts the shareable events that are on none of them and in no commit.
// It starts no git.
func Standings(m *workspace.Memory) (remotes []Standing, onlyHere int, err error) {
	anywhere := m.Committed()
	states := m.Locals(stateKey)
	for _, key := range slices.Sorted(maps.Keys(states)) {
		s, err := decodeState(states[key])
		if err != nil {
			return nil, 0, err
		}
		remotes = append(remotes, Standing{s.Name, s.Address, m.CountMissing(s.Held), s.encrypted(), len(s.Joining) + len(s.Leaving), s.Kept})
		if !m.Renumbered(s.Held) {
			m.Hold(&anywhere, s.Held.Runs...)
		}
	}
	return remotes, m.CountMissing(anywhere), nil
}
