package store

import (
	"slices"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/index"
)

// Stretch returns, in order, the keys of an entry on a branch and of as many as
// before and after on each side of it that were made within a span of it.
func (tx *Tx) Stretch(ref event.Ref, key index.Key, span time.Duration, before, after int) []index.Key {
	const maxRows = 24 // of any branch, so that a busy neighbour cannot make this slow
	reach := index.Key(span.Microseconds() << idBits)
	keys := []index.Key{key}
	var found int64
	for range tx.db.Query(`
		SELECT * FROM (SELECT key FROM (SELECT key, branch FROM entries WHERE key < ?1 AND key >= ?1 - ?2 ORDER BY key DESC LIMIT ?3) WHERE branch = ?4 LIMIT ?5)
		UNION ALL
		SELECT * FROM (SELECT key FROM (SELECT key, branch FROM entries WHERE key > ?1 AND key <= ?1 + ?2 ORDER BY key LIMIT ?3) WHERE branch = ?4 LIMIT ?6)`,
		int64(key), int64(reach), maxRows, string(ref), before, after).Each(&found) {
		keys = append(keys, index.Key(found))
	}
	slices.Sort(keys)
	return keys
}
