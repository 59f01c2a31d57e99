// Package sqlite is one SQLite connection whose first error sticks: later
// statements do nothing, and the transaction reports it. Code between begin
// and commit then reads as the queries that it makes.
//
// It speaks to the driver directly: database/sql's pool is of no use to one
// connection, and its bookkeeping costs as much as a small query.
package sqlite

import (
	"database/sql/driver"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"gcc-toolkit/core/op"
)

// Damaged is the code for a database that SQLite cannot read.
const Damaged op.Code = "STORE_DAMAGED"

const mendDamage = "run 'git gcc doctor --fix'"

// keptLog is the size up to which [Conn.Leave] leaves the write-ahead log.
const keptLog = 192 << 10

// Conn is a connection for one goroutine at a time.
type Conn struct {
	path  string
	conn  driver.Conn
	stmts map[string]statement
	err   error
	wrote bool
}

// Open opens or creates a database. Commits are synced before they return.
func Open(path string) (*Conn, error) {
	_, _ = sqlite.Fdatasync(true) // where there is none, fsync serves
	c := &Conn{path: path, stmts: map[string]statement{}}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// A log that is folded in early is soon written over in place, which syncs
	// faster than one that grows.
	conn, err := new(sqlite.Driver).Open(uri.String() + "?_pragma=busy_timeout(60000)&_pragma=wal_autocheckpoint(256)")
	if err != nil {
		return nil, c.explain(err)
	}
	c.conn = conn
	// With its log files in place, a database can be read where nothing can be written.
	_, err = conn.(sqlite.FileControl).FileControlPersistWAL("main", 1)
	return c, err
}

// Close folds the log into the database, if no one else has it open.
func (c *Conn) Close() error {
	c.err = nil
	c.Script("PRAGMA journal_size_limit = 0")
	for _, stmt := range c.stmts {
		stmt.Close()
	}
	return c.conn.Close()
}

// Leave is Close for a process about to exit. While the log is short it does
// nothing: folding it would cost this command three more syncs, and what it
// holds is already durable.
func (c *Conn) Leave() error {
	if info, err := os.Stat(c.path + "-wal"); !c.wrote || err == nil && info.Size() < keptLog {
		return nil
	}
	return c.Close()
}

// Err returns the first error since the transaction began.
func (c *Conn) Err() error { return c.err }

// Fail makes err the transaction's error, unless it is nil or there is one.
func (c *Conn) Fail(err error) {
	if c.err == nil && err != nil {
		c.err = c.explain(err)
	}
}

// Read runs fn on one snapshot. It blocks no writer.
func (c *Conn) Read(fn func() error) error { return c.transact("BEGIN", fn) }

// Write runs fn and commits all that it did, or none of it.
func (c *Conn) Write(fn func() error) error {
	c.wrote = true
	return c.transact("BEGIN IMMEDIATE", fn)
}

func (c *Conn) transact(begin string, fn func() error) error {
	c.err = nil
	if c.Exec(begin); c.err != nil {
		return c.err
	}
	committed := false
	defer func() {
		if !committed {
			_ = c.script("ROLLBACK") // SQLite may have done so already
		}
	}()
	// A failed query can make fn fail for a false reason, so it comes first.
	c.Fail(fn())
	c.Exec("COMMIT")
	committed = c.err == nil
	return c.err
}

// explain says what a failure of the disk means for the user.
func (c *Conn) explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return op.Errorf(op.DiskFull, "%s cannot be written, so nothing was changed: the disk is full or failing (%v)", c.path, err).
			Hintf("free some space and try again")
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return op.Errorf(op.PermissionDenied, "%s is read-only or cannot be opened, so nothing was changed", c.path).
			Hintf("make it writable, or set GCC_DIR to a folder that is")
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return op.Errorf(Damaged, "%s is damaged: %v", c.path, err).Hintf(mendDamage)
	case sqlite3.SQLITE_BUSY:
		return op.Errorf(op.Timeout, "another program has kept %s locked for a minute", c.path).Hintf("try again once it has finished")
	}
	return err
}
