// Package replica shares a memory through git remotes.
//
// A remote keeps the memory as a chain of commits under one ref, each with the
// batches of events that one push added. Pulling is the union of those events
// with the store's, so nothing conflicts; pushing adds a commit, and a push that
// loses the race for the ref pulls and tries again. Only a purge or a new team
// key replaces the chain. docs/sharing.md has the format.
package replica

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/team"
	"gcc-toolkit/core/workspace"
)

// The codes of this package's errors.
const (
	RemoteNotFound op.Code = "REMOTE_NOT_FOUND"
	NeedsChoice    op.Code = "SHARING_NOT_APPROVED"
	NotARecipient  op.Code = "NOT_A_RECIPIENT"
	NotMemory      op.Code = "REF_IS_NOT_MEMORY"
	Rejected       op.Code = "PUSH_REJECTED"
	TooNew         op.Code = "REMOTE_TOO_NEW"
)

// patience bounds an exchange that no person is there to interrupt.
const patience = 10 * time.Minute

// Options say which remote to use, and how. The zero value is the usual remote,
// as a person has set it up.
type Options struct {
	// Remote is a remote's name or, on the command line, a URL or a path.
	Remote string
	// Ref holds the memory on the remote. It is remembered.
	Ref string
	// Choice is a person's leave to push there. It is remembered.
	Choice Choice
	// Identity is a file with the user's private key.
	Identity string
	// Rewrite replaces the remote's history even if nothing calls for that.
	Rewrite bool
}

// Result is what an exchange did.
type Result struct {
	Remote    string `json:"remote"`
	Sent      int    `json:"sent"`
	Received  int    `json:"received"`
	Refused   int    `json:"refused,omitempty"` // files and events; notices name them
	Encrypted bool   `json:"encrypted"`
	// Branch is where a stranger's entries are quoted.
	Branch string `json:"branch,omitempty"`
}

// Pull takes in a remote's events. Those of a remote that is not trusted are
// quoted, as by [Quote].
func Pull(ctx context.Context, w *workspace.Workspace, o Options) (Result, error) {
	return run(ctx, w, o, func(ctx context.Context, x *exchange) error {
		if !x.trusted {
			w.Call.Notify("%[1]s is not trusted, so its memory is only quoted; if it is your team's, a person runs 'git gcc trust %[1]s' and pulls again", x.remote)
			return x.quote(ctx, "", "")
		}
		err := x.pull(ctx)
		if err == nil && x.state.Tip.ID == "" {
			w.Call.Notify("%s has no memory at %s; 'git gcc push' in a clone that has one puts it there", x.remote, x.ref())
		}
		return err
	})
}

// Push sends the events that a remote lacks. If the remote has moved, it takes
// in the remote's events first.
func Push(ctx context.Context, w *workspace.Workspace, o Options) (Result, error) {
	if err := w.Read(func(*workspace.Memory) error { return nil }); err != nil {
		return Result{}, err
	}
	return run(ctx, w, o, func(ctx context.Context, x *exchange) error { return x.push(ctx) })
}

// Sync pulls from a trusted remote, and then pushes. Where no person has
// approved a push, the pull stands and the error is [NeedsChoice].
func Sync(ctx context.Context, w *workspace.Workspace, o Options) (Result, error) {
	return run(ctx, w, o, func(ctx context.Context, x *exchange) error {
		if x.trusted {
			if err := x.pull(ctx); err != nil {
				return err
			}
		}
		return x.push(ctx)
	})
}

// exchange is one use of a remote, during which no other process uses it.
type exchange struct {
	w          *workspace.Workspace
	options    Options
	remote     *remote
	mirror     *mirror
	lock       io.Closer
	identities *team.Identities

	state   state
	saved   string // the state as the store has it
	trusted bool
	current bool // the state shows the remote as it was a moment ago
	result  Result
}

func run(ctx context.Context, w *workspace.Workspace, o Options, fn func(context.Context, *exchange) error) (Result, error) {
	r, err := findRemote(ctx, w, o.Remote, w.Call.Terminal != nil)
	if err != nil {
		return Result{}, err
	}
	return r.exchange(ctx, w, o, fn)
}

func (r *remote) exchange(ctx context.Context, w *workspace.Workspace, o Options, fn func(context.Context, *exchange) error) (Result, error) {
	if w.Call.Terminal == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	x, err := begin(w, r, o)
	if err != nil {
		return Result{}, err
	}
	defer x.lock.Close()
	// The mirror is not synced to disk, since it can be fetched again.
	if err = fn(ctx, x); err != nil && op.AsError(err).Code == git.Failed && x.mirror.damaged(ctx) {
		if err = errors.Join(x.mirror.reset(), x.load()); err == nil {
			err = fn(ctx, x)
		}
	}
	if err == nil {
		err = x.mirror.tidy(ctx)
	}
	x.result.Remote, x.result.Encrypted = r.String(), x.state.Team != nil
	return x.result, err
}

func begin(w *workspace.Workspace, r *remote, o Options) (*exchange, error) {
	if w.Repo == nil && !w.Exists() { // which fails, before any folder is made, unless GCC_DIR names one
		if err := w.Start(func(*workspace.Memory) error { return nil }); err != nil {
			return nil, err
		}
	}
	dir, lock, err := w.LockMirror(r.Remote)
	if err != nil {
		return nil, err
	}
	x := &exchange{w: w, options: o, remote: r, lock: lock, identities: identities(w, r, o.Identity)}
	if x.mirror, err = openMirror(dir, w.Top, r, w.Call.Terminal != nil); err == nil {
		err = x.load()
	}
	if err != nil {
		lock.Close()
		return nil, err
	}
	return x, nil
}

// load reads the remote's state, and applies the options to it.
func (x *exchange) load() error {
	x.trusted, x.current = workspace.TrustedByDefault(x.remote.Remote), false
	err := x.w.Read(func(m *workspace.Memory) (err error) {
		x.trusted, x.saved = m.Trusts(x.remote.Remote), m.Local(x.remote.stateKey())
		if x.state, err = decodeState(x.saved); m.Renumbered(x.state.Held) {
			x.state.seen = seen{}
		}
		return err
	})
	if err != nil && op.AsError(err).Code != workspace.NotFound {
		return err
	}
	s := &x.state
	s.Name, s.Address = x.remote.String(), x.remote.Address()
	if choice := x.options.Choice; choice != "" {
		if x.trusted = true; choice == Encrypted || len(s.Joining) == 0 {
			s.Choice = choice
		}
	}
	ref, err := x.remote.chosenRef(x.options.Ref)
	if ref != "" && ref != x.ref() {
		s.seen = seen{}
	}
	s.Ref = cmp.Or(ref, s.Ref)
	return err
}

func (x *exchange) ref() string { return cmp.Or(x.state.Ref, x.remote.defaultRef()) }

// write runs fn, and saves the state in the same transaction.
func (x *exchange) write(fn func(*workspace.Memory) error) error {
	return x.w.Start(func(m *workspace.Memory) error {
		if err := fn(m); err != nil {
			return err
		}
		if x.state.Choice != "" {
			m.TrustRemote(x.remote.Remote, true)
		}
		x.saved = x.state.encode()
		m.SetLocal(x.remote.stateKey(), x.saved)
		return nil
	})
}

// save saves the state, if it has changed.
func (x *exchange) save() error {
	if x.state.encode() == x.saved {
		return nil
	}
	return x.write(func(*workspace.Memory) error { return nil })
}

// Follow pushes or pulls on behalf of a git hook. It creates no store, and does
// nothing with a remote that no person has set up for it.
func Follow(ctx context.Context, w *workspace.Workspace, remote string, push bool) (Result, error) {
	if !w.Exists() {
		return Result{}, nil
	}
	result, err := run(ctx, w, Options{Remote: remote}, func(ctx context.Context, x *exchange) error {
		switch {
		case push && x.state.Choice != "":
			return x.push(ctx)
		case !push && x.trusted:
			return x.pull(ctx)
		}
		return nil
	})
	if err != nil && op.AsError(err).Code == RemoteNotFound {
		return result, nil
	}
	return result, err
}
