package store

import (
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"slices"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

// The store's own keys among the local values.
const (
	cloneKey = "clone.key"
	clockKey = "clone.clock"
	// These two are followed by the id of an event.
	scrubKey = "clone.scrub." // it was erased, and its bytes may linger
	askedKey = "purge.asked." // another clone has asked to purge it
)

// Local returns a value that belongs to this clone alone, or "".
func (tx *Tx) Local(key string) string {
	value, ok := tx.locals[key]
	if !ok {
		tx.db.Query(`SELECT value FROM local WHERE key = ?`, key).One(&value)
		tx.locals[key] = value
	}
	return value
}

// SetLocal sets a local value. An empty one removes the key.
func (tx *Tx) SetLocal(key, value string) {
	if tx.locals[key] = value; value == "" {
		tx.db.Exec(`DELETE FROM local WHERE key = ?`, key)
		return
	}
	tx.db.Exec(`INSERT INTO local VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2`, key, value)
}

// Locals returns the local values whose keys start with prefix, by the rest of
// their keys.
func (tx *Tx) Locals(prefix string) map[string]string {
	values := map[string]string{}
	var key, value string
	for range tx.db.Query(`SELECT key, value FROM local WHERE key >= ? AND key < ?`, prefix, prefix+"\xff").Each(&key, &value) {
		values[key[len(prefix):]] = value
	}
	return values
}

// noted returns the events here whose ids follow prefix in a local key.
func (tx *Tx) noted(prefix string) (list []*event.Event) {
	for key := range tx.Locals(prefix) {
		var id event.ID
		if id.UnmarshalText([]byte(key)) == nil {
			if e := tx.Event(id); e != nil {
				list = append(list, e)
			}
		}
	}
	return list
}

// Key returns this clone's signing key.
func (tx *Tx) Key() ed25519.PrivateKey {
	if tx.store.key == nil {
		key, err := hex.DecodeString(tx.Local(cloneKey))
		if err != nil || len(key) != ed25519.PrivateKeySize {
			tx.db.Fail(damaged(errors.New("this clone's key is missing")))
			return make(ed25519.PrivateKey, ed25519.PrivateKeySize)
		}
		tx.store.key = key
	}
	return tx.store.key
}

// Clone returns the name by which headers know this clone.
func (tx *Tx) Clone() string { return event.CloneOf(tx.Key()) }

// Activity is something that was done in this clone. One that quotes an event has
// that event's time, by which a purge finds it.
type Activity struct {
	Time    event.Time `json:"timestamp" yaml:"timestamp"`
	Action  string     `json:"action" yaml:"action"`
	Branch  string     `json:"branch" yaml:"branch"`
	Message string     `json:"message" yaml:"message"`
}

// MaxActivity is how many activities are kept.
const MaxActivity = 100

// Record notes an activity.
func (tx *Tx) Record(a Activity) {
	message, _ := secret.Mask(a.Message)
	tx.db.Exec(`INSERT INTO activity VALUES (NULL, ?, ?, ?, ?)`, int64(a.Time), a.Action, a.Branch, text.Clip(message, 800))
	tx.db.Exec(`DELETE FROM activity WHERE n <= last_insert_rowid() - ?`, MaxActivity)
}

// Activity returns the last n activities, oldest first.
func (tx *Tx) Activity(n int) []Activity {
	list := []Activity{}
	var a Activity
	for range tx.db.Query(`SELECT time, action, branch, message FROM activity ORDER BY n DESC LIMIT ?`, n).
		Each((*int64)(&a.Time), &a.Action, &a.Branch, &a.Message) {
		list = append(list, a)
	}
	slices.Reverse(list)
	return list
}
