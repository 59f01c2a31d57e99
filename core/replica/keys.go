package replica

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/replica/team"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

// follow moves the pinned keyring along those that a history has gained, the
// oldest first. Each must be proved by the key before it. A clone that has none
// pins the first that it can open, provided that it descends from the oldest.
func (x *exchange) follow(keyrings []git.Blob, reader *batch.Reader) error {
	s := &x.state
	var oldest *team.Sealed
	var locked error // why the latest sound keyring did not open
	for _, file := range keyrings {
		sealed := new(team.Sealed)
		if err := json.Unmarshal(file.Data, sealed); err != nil {
			if reader.Refuse(file.Path, errors.New("it is not a keyring")); s.Team == nil {
				locked = errors.New("its keyring is damaged")
			}
			continue
		}
		oldest = cmp.Or(oldest, sealed)
		if s.Team != nil && !s.Team.Proves(sealed) {
			if !s.Team.Follows(sealed) {
				reader.Refuse(file.Path, errors.New("it is not authenticated by the team's key"))
			}
			continue
		}
		if s.Team != nil && sealed.Revision < s.Team.Revision {
			continue
		}
		ring, err := sealed.Open(x.identities, s.Team, s.Draft)
		switch {
		case err != nil:
			locked = err
		case s.Team == nil && !ring.Follows(oldest):
			reader.Refuse(file.Path, errors.New("it is not authenticated by the team's first key"))
		default:
			x.pin(ring)
			locked = nil
		}
	}
	if locked != nil {
		return op.Errorf(NotARecipient, "the memory on %s is encrypted, and cannot be opened here: %v", x.remote, locked).
			Hintf("have a member run 'git gcc recipients add YOUR-PUBLIC-KEY' and push, or name your private key with --identity FILE")
	}
	return nil
}

// pin adopts a keyring that the remote has.
func (x *exchange) pin(ring *team.Keyring) {
	s := &x.state
	if s.Team == nil || s.Team.Key != ring.Key {
		s.Held = store.Holdings{} // only batches under this key count
	}
	s.Team, s.Keyed = ring, true
	s.Joining = team.Without(s.Joining, ring.Members)
	s.Leaving = team.Without(s.Leaving, team.Without(s.Leaving, ring.Members))
}

// nextKeyring returns the keyring to push under, or nil for none.
func (x *exchange) nextKeyring() (*team.Keyring, error) {
	s := &x.state
	if !s.encrypted() {
		return nil, nil
	}
	members := s.members()
	if s.Team == nil { // whoever starts a team is in it, or its next key would lock them out
		own, err := x.identities.Public()
		if len(own) == 0 {
			return nil, cmp.Or[error](err, op.Errorf(op.InvalidInput, "there is no private key of yours to encrypt to in %s", strings.Join(x.identities.Places(), ", ")).
				Hintf("make one with 'ssh-keygen -t ed25519', or name yours with --identity FILE"))
		}
		if slices.Equal(team.Without(members, own), members) {
			members = append(members, own[0])
		}
	}
	return s.Team.Change(members)
}

func identities(w *workspace.Workspace, r *remote, flag string) *team.Identities {
	ids := &team.Identities{Passphrase: askPassphrase}
	if w.Call.Terminal == nil {
		ids.Passphrase = func(file string) ([]byte, error) {
			return nil, fmt.Errorf("%s has a passphrase, so a person must run 'git gcc pull' once", file)
		}
	}
	for _, file := range filepath.SplitList(cmp.Or(flag, os.Getenv("GCC_IDENTITY"), r.config.Get("gcc.identity"))) {
		ids.Files = append(ids.Files, disk.From(w.Call.Dir, file))
	}
	return ids
}

func askPassphrase(file string) ([]byte, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		return nil, fmt.Errorf("%s has a passphrase, and there is no terminal to ask on", file)
	}
	fmt.Fprintf(os.Stderr, "Enter passphrase for key '%s': ", file)
	defer fmt.Fprintln(os.Stderr)
	return term.ReadPassword(input)
}
