// Package audit keeps a log of calls in which no line can be changed, moved or
// removed unnoticed, and verifies such a log.
//
// Each line is a JSON object that holds the hash of the line before it, its own
// hash and, given a key, an HMAC. The form is gcc-mcp's, so that each program
// verifies the other's logs; docs/audit.md describes it.
package audit

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// The members that make a chain of the lines.
const (
	previousKey  = "prev_event_sha256"
	hashKey      = "event_sha256"
	signatureKey = "event_signature_hmac_sha256"
	keyIDKey     = "event_signing_key_id"
)

// formatVersion is in every line that this program writes.
const formatVersion = "1"

// Kind is what a line records.
type Kind string

// The kinds of line.
const (
	Call    Kind = "mcp_tool_call"       // a call and its outcome
	Intent  Kind = "mcp_tool_intent"     // a write that is about to start
	Refusal Kind = "mcp_request_refused" // a message that never became a call
	repair  Kind = "audit_log_repaired"  // what a crash left of a line
)

// Event is the content of a line.
type Event struct {
	Kind         Kind
	Tool, Client string
	Status       string
	// Request and Response should be JSON objects; anything else is kept as text.
	Request, Response []byte
	// Context is a JSON object whose members replace those of Request.
	Context []byte
}

// Log appends to one file, which other processes may share. It holds the file
// only while it writes, so the file can be moved aside at any time.
type Log struct {
	path   string
	filter Filter
	key    []byte // nil for an unsigned log
	keyID  string

	queuing sync.Mutex
	queue   []*entry

	writing sync.Mutex
	end     tail // as this process last saw it
	failed  time.Time
}

type entry struct {
	object
	durable, written bool
	err              error
	// sync waits until a durable entry is on the disk. It runs outside the lock,
	// so that the lines of reads never wait for the disk.
	sync func() error
}

// Open makes the file if it is missing, keeps it private and checks that its
// chain can be continued.
func (l *Log) Open() error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	if err := l.write(nil); err != nil {
		return err
	}
	if l.end.file.Mode().Perm() == 0o600 {
		return nil
	}
	return os.Chmod(l.path, 0o600)
}

// Append adds a line. An [Intent] is on the disk when it returns. Calls that
// overlap share one write and one sync.
func (l *Log) Append(e Event) error {
	mine := &entry{object: l.describe(e), durable: e.Kind == Intent}
	l.queuing.Lock()
	l.queue = append(l.queue, mine)
	l.queuing.Unlock()
	if err := l.flush(mine); err != nil || !mine.durable {
		return err
	}
	return mine.sync()
}

// flush writes all that is queued, unless another call has written mine.
func (l *Log) flush(mine *entry) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	if !mine.written {
		l.queuing.Lock()
		batch := l.queue
		l.queue = nil
		l.queuing.Unlock()
		err := l.write(batch)
		for _, each := range batch {
			each.written, each.err = true, err
		}
		if l.failed = (time.Time{}); err != nil {
			l.failed = time.Now()
		}
	}
	return mine.err
}

// Failing reports whether the last line, within the last minute, was not written.
func (l *Log) Failing() bool {
	l.writing.Lock()
	defer l.writing.Unlock()
	return time.Since(l.failed) < time.Minute
}

// Head returns the hash of the last line that this process has seen.
func (l *Log) Head() string {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.end.hash
}

func (l *Log) describe(e Event) object {
	context := l.filter.object(e.Context)
	request := slices.DeleteFunc(l.filter.object(e.Request), func(m member) bool { return context.get(m.key) != nil })
	o := append(make(object, 0, 12), member{"event_version", []byte(formatVersion)}, member{"request", append(request, context...).appendTo(nil)}).
		with("timestamp", time.Now().UTC().Format("2006-01-02T15:04:05.000000-07:00")).
		with("event_type", string(e.Kind)).with("tool_name", l.filter.untrusted(e.Tool)).with("status", e.Status)
	if e.Response != nil {
		o = append(o, member{"response", l.filter.Apply(e.Response)})
	}
	if e.Client != "" {
		o = o.with("client", l.filter.untrusted(e.Client))
	}
	return o
}

// write adds all of a batch or none of it.
func (l *Log) write(batch []*entry) error {
	f, err := lockedfile.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	end, err := l.findEnd(f.File)
	if err != nil {
		return &fs.PathError{Op: "continue", Path: l.path, Err: err}
	}
	var lines []byte
	if end.unterminated {
		lines = append(lines, '\n')
	}
	if end.torn != nil {
		batch = slices.Insert(slices.Clone(batch), 0, &entry{object: l.describe(Event{Kind: repair, Status: "error", Request: end.torn})})
		if err := f.Truncate(end.size); err != nil {
			return err
		}
	}
	durable := false
	for _, e := range batch {
		lines, end.hash = l.seal(lines, e.object, end.hash)
		durable = durable || e.durable
	}
	if _, err = f.WriteAt(lines, end.size); err == nil && durable {
		err = l.prepareSync(batch)
	}
	if err != nil {
		return errors.Join(err, f.Truncate(end.size))
	}
	end.size += int64(len(lines))
	end.torn, end.unterminated = nil, false
	l.end = end
	return nil
}

// prepareSync gives a batch one sync to share, on a handle that holds no lock.
func (l *Log) prepareSync(batch []*entry) error {
	f, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	once := sync.OnceValue(func() error { return errors.Join(f.Sync(), f.Close()) })
	for _, e := range batch {
		e.sync = once
	}
	return nil
}

// seal appends the line for o, which follows the line whose hash is previous.
func (l *Log) seal(dst []byte, o object, previous string) (_ []byte, hash string) {
	if previous == "" {
		o = append(o, member{previousKey, []byte("null")})
	} else {
		o = o.with(previousKey, previous)
	}
	if l.keyID != "" {
		o = o.with(keyIDKey, l.keyID)
	}
	start := len(dst)
	dst = o.appendTo(dst)
	hash = digest(dst[start:])
	if o = o.with(hashKey, hash); l.key != nil {
		o = o.with(signatureKey, sign(l.key, dst[start:]))
	}
	return append(o.appendTo(dst[:start]), '\n'), hash
}

func digest(canonical []byte) string {
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}

func sign(key, canonical []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(canonical)
	return hex.EncodeToString(mac.Sum(nil))
}
