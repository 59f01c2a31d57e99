package store

import (
	"fmt"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
)

// Tx is a transaction. Its methods return no errors of the database: the first
// one sticks, makes later calls do nothing, and fails the transaction. Check
// [Tx.Err] before acting on what was read in any way that cannot be undone.
type Tx struct {
	// Index finds entries by their words and labels.
	Index *index.Index
	// Masked counts the credentials removed from the events that were appended.
	Masked int
	// Censor, in a read, rewrites the texts of each entry as it is loaded, before
	// anything can cut one in the middle of what should be hidden.
	Censor func(string) string

	store *Store
	db    *sqlite.Conn
	*known
	clock    int64
	analyzer analyzer
	erased   []*event.Event
	// noForgets spares a bulk write from looking for a purge of each event.
	noForgets bool
}

// known is the small things that most transactions read. They hold for as long
// as no other connection writes, which SQLite tells by its data version.
type known struct {
	dataVersion int64
	seq         int64
	locals      map[string]string
	branches    map[event.Ref]*Branch
}

// maxKnown bounds the branches and local values that outlast a transaction.
const maxKnown = 256

// Read runs fn on a snapshot of the store. It never makes a writer wait.
func (s *Store) Read(fn func(*Tx) error) error {
	return s.transact(s.db.Read, fn)
}

// Write runs fn. When it returns nil, all that fn did is on disk; otherwise
// none of it is.
func (s *Store) Write(fn func(*Tx) error) error {
	return s.transact(s.db.Write, flushed(fn))
}

func flushed(fn func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		if err := fn(tx); err != nil {
			return err
		}
		tx.Index.Flush()
		tx.saveBranches()
		if tx.clock > 0 {
			tx.SetLocal(clockKey, fmt.Sprint(tx.clock))
		}
		return nil
	}
}

func (s *Store) transact(inside func(func() error) error, fn func(*Tx) error) error {
	tx := &Tx{store: s, db: s.db, Index: index.New(s.db), known: s.known}
	s.known = nil
	err := inside(func() error {
		if now := s.db.Query(`PRAGMA data_version`).Int(); tx.known == nil || tx.dataVersion != now {
			tx.known = &known{dataVersion: now, locals: map[string]string{}, branches: map[event.Ref]*Branch{}}
			if err := s.checkVersion(); err != nil {
				return err
			}
		}
		return fn(tx)
	})
	if err == nil && len(tx.branches)+len(tx.locals) <= maxKnown {
		s.known = tx.known
	}
	return err
}

func (s *Store) checkVersion() error {
	switch found := s.db.Query(`PRAGMA user_version`).Int(); {
	case found > version:
		return op.Errorf(TooNew, "%s has format %d, and this program reads up to %d", s.path, found, version).
			Hintf("upgrade git-gcc; the store was not changed")
	case found < 1:
		return op.Errorf(sqlite.Damaged, "%s is empty, or is not a memory store", s.path).Hintf("run 'git gcc doctor --fix'")
	}
	return nil
}

// Err returns the error that has failed the transaction, if any.
func (tx *Tx) Err() error { return tx.db.Err() }
