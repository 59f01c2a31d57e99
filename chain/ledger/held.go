package ledger

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/sqlite"
)

// maxHeld is more than a person would read.
const maxHeld = 100

// Hold is a request that waits for approval. Nothing of it is signed: it is
// made again from its origin, and goes out if it is still what was approved.
type Hold struct {
	ID string `json:"pending_id"`
	Signer
	Digest  string    `json:"digest"`
	Terms   string    `json:"terms,omitempty"` // what was asked for that the digest leaves out
	Expires time.Time `json:"expires_at"`
	Origin  Origin    `json:"origin"`

	Risks    []string `json:"risks"`    // why only a person can approve it
	Messages []string `json:"messages"` // in words
	Fee      string   `json:"fee"`      // as simulated; empty if it was not
	Locked   bool     `json:"locked"`   // the wallet needs a passphrase

	Approved bool `json:"-"`
}

// Origin is the call that made a request.
type Origin struct {
	Operation string          `json:"operation"`
	Input     json.RawMessage `json:"input"`
	Dir       string          `json:"directory"`
	Client    string          `json:"client"` // who it was over HTTP
	Shell     bool            `json:"shell"`  // it came from the command line
}

// Hold keeps h, and gives it an id. If the same request is held already, h
// becomes that one, or replaces it if its terms differ. The caller holds the lock.
func (l *Ledger) Hold(h *Hold) error {
	held, err := l.Held()
	if err != nil {
		return err
	}
	var replaced string
	for _, other := range held {
		if other.Signer == h.Signer && other.Digest == h.Digest && slices.Equal(other.Risks, h.Risks) && other.Origin.Client == h.Origin.Client {
			if other.Terms == h.Terms {
				*h = *other
				return nil
			}
			replaced = other.ID
		}
	}
	if len(held) >= maxHeld {
		return op.Errorf(op.Conflict, "%d transactions are held already", maxHeld).Hintf("confirm or reject some: 'git gitopia tx list'")
	}
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	h.ID = hex.EncodeToString(id[:])
	record, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return l.write(func(db *sqlite.Conn) error {
		db.Exec(`DELETE FROM held WHERE expires <= ? OR id = ?`, since(0), replaced)
		db.Exec(`INSERT INTO held VALUES (?, ?, ?, ?, ?, 0, ?)`, h.ID, h.Chain, h.Wallet, h.Digest, h.Expires.UnixMilli(), string(record))
		return nil
	})
}

// Held returns the holds that have not expired, oldest first.
func (l *Ledger) Held() (held []*Hold, err error) {
	err = l.read(func(db *sqlite.Conn) error {
		var record []byte
		var approved bool
		for range db.Query(`SELECT record, approved FROM held WHERE expires > ? ORDER BY rowid`, since(0)).Each(&record, &approved) {
			h := &Hold{Approved: approved}
			db.Fail(json.Unmarshal(record, h))
			held = append(held, h)
		}
		return nil
	})
	return held, err
}

// Find returns the hold with an id, or with the only one that starts so.
func (l *Ledger) Find(id string) (*Hold, error) {
	const shortest = 6
	held, err := l.Held()
	id = strings.ToLower(strings.TrimSpace(id))
	held = slices.DeleteFunc(held, func(h *Hold) bool { return len(id) < shortest || !strings.HasPrefix(h.ID, id) })
	switch {
	case err != nil:
		return nil, err
	case len(held) == 1:
		return held[0], nil
	}
	return nil, l.notHeld(id)
}

func (l *Ledger) notHeld(id string) error {
	var hash string
	err := l.read(func(db *sqlite.Conn) error {
		db.Query(`SELECT hash FROM sent WHERE hold <> '' AND length(?1) > 5 AND instr(hold, ?1) = 1`, id).One(&hash)
		return nil
	})
	switch {
	case err != nil:
		return err
	case hash != "":
		return op.Errorf(op.NotFound, "%s is no longer held: it was sent as %s", id, hash).Hintf("'git gitopia tx view %s' shows the outcome", hash)
	}
	return op.Errorf(op.NotFound, "no transaction is held as %.64q; it may have expired, or been confirmed or rejected", id).
		Hintf("'git gitopia tx list' shows those that are")
}

// Approve marks a hold as approved, for the next run of its request to use.
func (l *Ledger) Approve(h *Hold) error {
	return l.change(h.ID, `UPDATE held SET approved = 1 WHERE id = ? AND expires > ?`)
}

// Take removes a hold. Of all who try, one succeeds.
func (l *Ledger) Take(h *Hold) error {
	return l.change(h.ID, `DELETE FROM held WHERE id = ? AND expires > ?`)
}

func (l *Ledger) change(id, statement string) error {
	var changed int
	err := l.write(func(db *sqlite.Conn) error {
		changed = db.Exec(statement, id, since(0))
		return nil
	})
	if err == nil && changed == 0 {
		return l.notHeld(id)
	}
	return err
}
