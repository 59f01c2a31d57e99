// Package store keeps events in one SQLite file, along with the tables derived
// from them. The same set of events gives the same answers, whatever the order
// of their arrival.
package store

import (
	"cmp"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
)

// The codes of the store's errors.
const (
	TooNew         op.Code = "STORE_TOO_NEW"
	BranchNotFound op.Code = "BRANCH_NOT_FOUND"
	EntryNotFound  op.Code = "ENTRY_NOT_FOUND"
)

// File is the database's name in its folder.
const File = "memory.db"

// version is the format of the database.
const version = 1

// The first three tables are the store; the others can be rebuilt from events.
const schema = `
CREATE TABLE events(seq INTEGER PRIMARY KEY, prefix INT, private INT, id BLOB, header TEXT, salt BLOB, body TEXT);
CREATE INDEX events_by_id ON events(prefix);
CREATE INDEX private_events ON events(seq) WHERE private;
CREATE TABLE local(key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE activity(n INTEGER PRIMARY KEY, time INT, action TEXT, branch TEXT, message TEXT);

CREATE TABLE entries(key INTEGER PRIMARY KEY, seq INT, branch TEXT, alias TEXT, brief TEXT);
CREATE INDEX entries_by_alias ON entries(alias) WHERE alias IS NOT NULL;
CREATE TABLE replaced(old BLOB, kind TEXT, seq INT, PRIMARY KEY(old, kind, seq)) WITHOUT ROWID;
CREATE TABLE heads(kind TEXT, branch TEXT, id BLOB, PRIMARY KEY(kind, branch, id)) WITHOUT ROWID;
CREATE TABLE merges(target TEXT, clock INT, source TEXT, total INT, PRIMARY KEY(target, clock, source)) WITHOUT ROWID;
CREATE TABLE branches(ref TEXT PRIMARY KEY, status TEXT, disputed INT, entries INT, clock INT, record TEXT);
CREATE INDEX branches_by_work ON branches(status, clock DESC, ref, entries);
CREATE INDEX disputed_branches ON branches(ref) WHERE disputed;
CREATE TABLE labels(ref TEXT PRIMARY KEY, record TEXT);
` + index.Schema

// Store is an open database, for one goroutine at a time. Any number of
// processes can have it open.
type Store struct {
	db   *sqlite.Conn
	path string
	file fs.FileInfo
	key  ed25519.PrivateKey
	// known is what the last transaction had read, if it succeeded.
	known *known
}

// Create makes a store at path, with first as its first write. It appears whole
// or not at all. The caller keeps others from creating it at the same time.
func Create(path string, first func(*Tx) error) error {
	draft := path + ".new"
	defer Remove(draft) //nolint:errcheck // the next Create removes it
	// SQLite gives its log files the mode of the database.
	if err := cmp.Or(Remove(draft), os.WriteFile(draft, nil, 0o600)); err != nil {
		return err
	}
	db, err := sqlite.Open(draft)
	if err != nil {
		return err
	}
	_, key, _ := ed25519.GenerateKey(nil) // the system's source never fails
	db.Script(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, version))
	if db.Err() != nil {
		return cmp.Or(db.Err(), db.Close())
	}
	err = (&Store{db: db}).Write(func(tx *Tx) error {
		tx.SetLocal(cloneKey, hex.EncodeToString(key))
		tx.changeBranch(event.Main)
		return first(tx)
	})
	db.Script("PRAGMA journal_mode = WAL")
	if err := cmp.Or(err, db.Err(), db.Close()); err != nil {
		return err
	}
	// The log of an earlier database must not be taken for this one's.
	if err := Remove(path); err != nil {
		return err
	}
	return disk.Rename(draft, path)
}

// Files returns the paths that make up the database at path, the main one last.
func Files(path string) []string {
	return []string{path + "-journal", path + "-shm", path + "-wal", path}
}

// Remove deletes the database at path, if there is one.
func Remove(path string) error {
	for _, file := range Files(path) {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Open opens the database at path, and gives fs.ErrNotExist if there is none.
func Open(path string) (*Store, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	db, err := sqlite.Open(path)
	if err != nil {
		return nil, err
	}
	return &Store{db: db, path: path, file: file}, nil
}

// Replaced reports whether the file that was opened is no longer at its path.
func (s *Store) Replaced() bool {
	now, err := os.Stat(s.path)
	return err != nil || !os.SameFile(now, s.file)
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

// Leave is a cheaper Close for a process that is about to exit.
func (s *Store) Leave() error { return s.db.Leave() }
