// Package ledger remembers, for all of a user's processes and across restarts,
// which transactions were sent and which are held.
package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
)

const version = 1

const schema = `
CREATE TABLE sent (
	hash TEXT PRIMARY KEY, chain TEXT NOT NULL, wallet TEXT NOT NULL, at INTEGER NOT NULL,
	state TEXT NOT NULL, digest TEXT NOT NULL, sequence INTEGER NOT NULL, last_block INTEGER NOT NULL,
	fee TEXT NOT NULL, spent TEXT NOT NULL, hold TEXT NOT NULL, raw BLOB);
CREATE INDEX sent_by_time ON sent (wallet, chain, at);
CREATE INDEX sent_pending ON sent (digest) WHERE state = 'pending';
CREATE TABLE held (
	id TEXT PRIMARY KEY, chain TEXT NOT NULL, wallet TEXT NOT NULL, digest TEXT NOT NULL,
	expires INTEGER NOT NULL, approved INTEGER NOT NULL, record TEXT NOT NULL);`

// Signer is a wallet on one chain.
type Signer struct {
	Chain  string `json:"chain_id"`
	Wallet string `json:"wallet"`
}

// Ledger is a database in a folder. It is safe for concurrent use, and reading
// it makes no file.
type Ledger struct {
	dir  string
	turn chan struct{} // this process's queue for [Ledger.Lock]

	mu sync.Mutex
	db *sqlite.Conn
}

// New returns the ledger in a folder.
func New(dir string) *Ledger { return &Ledger{dir: dir, turn: make(chan struct{}, 1)} }

// Close closes the database.
func (l *Ledger) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.db == nil {
		return nil
	}
	return l.db.Leave()
}

func (l *Ledger) path() string { return filepath.Join(l.dir, "ledger.db") }

// read runs fn on a snapshot, unless there is no ledger yet.
func (l *Ledger) read(fn func(db *sqlite.Conn) error) error {
	if _, err := os.Stat(l.path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return l.use((*sqlite.Conn).Read, fn)
}

func (l *Ledger) write(fn func(db *sqlite.Conn) error) error { return l.use((*sqlite.Conn).Write, fn) }

func (l *Ledger) use(transact func(*sqlite.Conn, func() error) error, fn func(*sqlite.Conn) error) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.db == nil {
		l.db, err = l.open()
	}
	if err == nil {
		err = transact(l.db, func() error { return fn(l.db) })
	}
	// The hints of core/sqlite are about the memory.
	switch failure, _ := errors.AsType[*op.Error](err); {
	case failure == nil:
	case failure.Code == sqlite.Damaged:
		return failure.Hintf("move it aside; that forgets only what is held, and today's count of fees")
	case failure.Code == op.PermissionDenied:
		return failure.Hintf("make %s writable", l.dir)
	}
	return err
}

func (l *Ledger) open() (*sqlite.Conn, error) {
	// Two that make the database at once would refuse each other.
	unlock, err := l.acquire(context.Background(), "open")
	if err != nil {
		return nil, err
	}
	defer unlock()
	db, err := sqlite.Open(l.path())
	if err != nil {
		return nil, err
	}
	switch found := db.Query(`PRAGMA user_version`).Int(); {
	case found == 0:
		db.Script(fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, version))
	case found > version:
		db.Fail(op.Errorf(op.Internal, "%s has format %d, which a later release wrote", l.path(), found).Hintf("upgrade git-gitopia"))
	}
	if db.Err() != nil {
		return nil, cmp.Or(db.Err(), db.Close())
	}
	return db, nil
}
