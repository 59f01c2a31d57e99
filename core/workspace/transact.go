package workspace

import (
	"errors"
	"os"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/store"
)

// Memory is a transaction on a workspace's store.
type Memory struct {
	*store.Tx
	*Workspace
	writable bool
	// visited is a change of current branch that a read noticed, and cannot save.
	visited event.Ref
}

// Read runs fn on a snapshot of the memory. Unless the call is frozen, it first
// takes in a gcc-mcp store and hand edits, and mends a view that is out of date.
func (w *Workspace) Read(fn func(*Memory) error) error {
	if err := w.attach(); err != nil {
		return err
	}
	if w.store == nil {
		if w.Call.Frozen || len(w.legacyStores()) == 0 {
			return w.errNotFound()
		}
		if err := w.locked(w.takeIn); err != nil {
			return err
		}
	}
	m := &Memory{Workspace: w}
	errBehind := errors.New("upkeep is due")
	read := func(check bool) error {
		return w.store.Read(func(tx *store.Tx) error {
			if m.Tx = tx; check && (w.viewIsBehind(tx) || len(w.newLegacyStores(tx)) > 0 || w.lookIsDue(tx)) {
				return errBehind
			}
			if m.Redacting() {
				tx.Censor = secret.Redact
			}
			return fn(m)
		})
	}
	err := read(!w.Call.Frozen)
	if errors.Is(err, errBehind) {
		w.ifFree(w.upkeep)
		err = read(false)
	}
	if m.visited != "" && !w.Call.Frozen {
		w.ifFree(func() error {
			return w.store.Write(func(tx *store.Tx) error { w.setLastBranch(tx, m.visited); return nil })
		})
	}
	return err
}

// Peek returns a local value without any upkeep, or "" if it cannot be read.
func (w *Workspace) Peek(key string) (value string) {
	if w.attach() == nil && w.store != nil {
		_ = w.store.Read(func(tx *store.Tx) error { value = tx.Local(key); return nil })
	}
	return value
}

// ifFree does upkeep on behalf of a read, which neither waits for it nor fails
// with it. A writer that holds the lock is doing the same work.
func (w *Workspace) ifFree(fn func() error) {
	if lock, held, _ := w.tryLock(); held {
		defer lock.Close()
		if err := fn(); err != nil {
			w.Call.Notify("%v", err)
		}
	}
}

func (w *Workspace) upkeep() error {
	if err := w.takeIn(); err != nil {
		return err
	}
	w.takeInTracked()
	// A read mends a view, but leaves it to a write to make the first one.
	if state := w.loadViewState(); state.Owned {
		w.takeHandEdit(state)
		w.refreshView(state, false)
	}
	return nil
}

// Write runs fn as the only writer, then updates the view. When it returns nil,
// all that fn did is on disk; otherwise none of it is.
func (w *Workspace) Write(fn func(*Memory) error) error {
	if !w.Exists() && len(w.legacyStores()) == 0 {
		return w.errNotFound()
	}
	return w.Init(fn)
}

// Start is Write, but in a repository it creates the store if there is none.
func (w *Workspace) Start(fn func(*Memory) error) error {
	if w.Repo == nil && os.Getenv("GCC_DIR") == "" {
		return w.Write(fn)
	}
	return w.Init(fn)
}

// Init is Write, but it creates the store if there is none, even outside git.
func (w *Workspace) Init(fn func(*Memory) error) error {
	return w.locked(func() error {
		if err := w.takeIn(); err != nil {
			return err
		}
		w.takeInTracked()
		state := &viewState{first: true}
		if w.store != nil {
			state = w.loadViewState()
			w.takeHandEdit(state)
		}
		var intact, track bool
		var erased []*event.Event
		err := w.commit(func(tx *store.Tx) error {
			intact = state.Seq == tx.Seq()
			m := &Memory{Tx: tx, Workspace: w, writable: true}
			err := fn(m)
			erased, track = tx.Erased(), m.filesAreDue()
			m.tellOfCommittedCopies(erased)
			return err
		})
		if err != nil {
			return err
		}
		if w.rebuild {
			state.Seq = 0
		}
		w.refreshView(state, intact)
		if track {
			w.writeEventFiles()
		}
		return w.scrub(erased)
	})
}

// commit writes to the store, which it creates if need be. The lock is held.
func (w *Workspace) commit(fn func(*store.Tx) error) error {
	if err := w.attach(); err != nil {
		return err
	}
	if w.store != nil {
		return w.store.Write(fn)
	}
	if err := store.Create(w.Path(), fn); err != nil {
		return err
	}
	if w.Dir == looseDir(w.Top) {
		w.shieldLooseStore()
	} else if os.Getenv("GCC_DIR") != "" {
		w.hideFromGit()
	}
	w.Call.Notify("created the memory store in %s", w.Dir)
	return w.attach()
}
