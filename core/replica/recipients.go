package replica

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/team"
	"gcc-toolkit/core/workspace"
)

// Recipient is someone to whom a remote's memory is encrypted.
type Recipient struct {
	team.Member
	// Pending is "add" or "remove" until the next push makes the change.
	Pending string `json:"pending,omitempty"`
}

// Roster is the recipients of a remote, as this clone last saw them.
type Roster struct {
	Remote     string      `json:"remote"`
	Recipients []Recipient `json:"recipients"`
}

func (s *state) roster() Roster {
	r := Roster{s.Name, []Recipient{}}
	list := func(members []team.Member, pending string) {
		for _, m := range members {
			r.Recipients = append(r.Recipients, Recipient{m, pending})
		}
	}
	list(team.Without(s.members(), s.Joining), "")
	list(s.Joining, "add")
	list(s.Leaving, "remove")
	return r
}

// Recipients returns a remote's roster, without reaching the remote.
func Recipients(ctx context.Context, w *workspace.Workspace, remote string) (roster Roster, err error) {
	r, err := findRemote(ctx, w, remote, true)
	if err != nil {
		return roster, err
	}
	err = w.Read(func(m *workspace.Memory) error {
		s, err := decodeState(m.Local(r.stateKey()))
		s.Name = r.String()
		roster = s.roster()
		return err
	})
	return roster, err
}

// AddRecipients has the next push encrypt to more public keys, each given as
// text or as a file. It counts as a person's choice to encrypt.
func AddRecipients(ctx context.Context, w *workspace.Workspace, remote string, keys []string) (Roster, error) {
	return changeTeam(ctx, w, Options{Remote: remote, Choice: Encrypted}, func(s *state) error {
		for _, key := range keys {
			members, err := readMembers(w, key)
			if err != nil {
				return err
			}
			s.Leaving = team.Without(s.Leaving, members)
			s.Joining = team.With(s.Joining, team.Without(members, s.members()))
		}
		return nil
	})
}

// RemoveRecipients has the next push change the team key, and withhold the new
// one from recipients, each given by its name, its key or a file.
func RemoveRecipients(ctx context.Context, w *workspace.Workspace, remote string, keys []string) (Roster, error) {
	return changeTeam(ctx, w, Options{Remote: remote}, func(s *state) (err error) {
		for _, key := range keys {
			named := slices.DeleteFunc(s.members(), func(m team.Member) bool { return !m.Answers(key) })
			if len(named) == 0 {
				named, _ = readMembers(w, key) // reported below, as no match
			}
			leaving := team.Without(s.members(), team.Without(s.members(), named))
			if len(leaving) == 0 {
				return op.BadField("key", "matches no recipient of %s", s.Name).
					Hintf("run 'git gcc pull', then give a name or a key as 'git gcc recipients list' shows it")
			}
			s.Leaving = team.With(s.Leaving, team.Without(leaving, s.Joining))
			s.Joining = team.Without(s.Joining, leaving)
		}
		if s.Team != nil {
			_, err = s.Team.Change(s.members())
		}
		return err
	})
}

func changeTeam(ctx context.Context, w *workspace.Workspace, o Options, change func(*state) error) (roster Roster, err error) {
	_, err = run(ctx, w, o, func(_ context.Context, x *exchange) error {
		if err := change(&x.state); err != nil {
			return err
		}
		roster = x.state.roster()
		return x.save()
	})
	return roster, err
}

// readMembers reads a public key, or the file of keys that arg names.
func readMembers(w *workspace.Workspace, arg string) ([]team.Member, error) {
	members, err := team.ParseMembers(arg)
	if err == nil {
		return members, nil
	}
	content, readErr := team.ReadFile(disk.From(w.Call.Dir, arg))
	switch {
	case readErr == nil:
		if members, err = team.ParseMembers(content); err == nil {
			return members, nil
		}
		err = fmt.Errorf("%s: %w", arg, err)
	case errors.Is(readErr, fs.ErrNotExist), len(arg) > 255:
		err = fmt.Errorf("it names no file, and %w", err)
	default:
		err = readErr
	}
	return nil, op.BadField("key", "cannot be used: %v", err).Hintf("give a public key in quotes, or a file such as ~/.ssh/id_ed25519.pub")
}

// Trust records a person's word that a remote is the team's. Taking it back also
// forgets the leave to push there, and the pinned key. It returns the remote's name.
func Trust(ctx context.Context, w *workspace.Workspace, remote string, trusted bool) (string, error) {
	r, err := findRemote(ctx, w, remote, true)
	if err != nil {
		return "", err
	}
	_, lock, err := w.LockMirror(r.Remote)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	return r.String(), w.Start(func(m *workspace.Memory) error {
		if m.TrustRemote(r.Remote, trusted); !trusted {
			m.SetLocal(r.stateKey(), "")
		}
		return nil
	})
}
