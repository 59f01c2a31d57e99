package ledger

import (
	"cmp"
	"os"
	"time"

	"github.com/gofrs/flock"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/core/sqlite"
)

// Day is the span of the daily limits. It slides.
const Day = 24 * time.Hour

// State is how far a transaction has come.
type State string

// The states. One that is pending stays so until a caller has been told its outcome.
const (
	Pending State = "pending"
	Landed  State = "landed"  // in a block, whether or not it succeeded there
	Dropped State = "dropped" // refused, or expired before any block took it
)

// Sent is a transaction that was signed. It is recorded before it leaves.
type Sent struct {
	Signer
	Hash      string
	Digest    string // the same for a repeat of the request
	Sequence  uint64
	LastBlock uint64 // the last that can take it; 0 for any
	Raw       []byte
	Fee       coin.Coins
	Spent     coin.Coins // of the allowance
	Hold      string     // the id under which it was held, if it was

	// watch is held by whoever waits for the outcome, which tells a twin that is
	// being sent on purpose from one whose sender has gone.
	watch *flock.Flock
}

// Leave stops waiting for the outcome. Unless it was settled, the transaction
// is then an orphan.
func (s *Sent) Leave() {
	s.watch.Close()
	os.Remove(s.watch.Path())
}

func (l *Ledger) claim(s *Sent) (claimed bool, err error) {
	if s.watch, err = l.lockFile(s.Hash); err != nil {
		return false, err
	}
	return s.watch.TryLock()
}

// Add records a pending transaction. The caller holds the lock, and must Leave it.
func (l *Ledger) Add(s *Sent) error {
	if _, err := l.claim(s); err != nil {
		return err
	}
	now := time.Now()
	err := l.write(func(db *sqlite.Conn) error {
		db.Exec(`DELETE FROM sent WHERE wallet = ? AND chain = ? AND at < ? AND (state <> 'pending' OR at < ?)`,
			s.Wallet, s.Chain, now.Add(-Day).UnixMilli(), now.Add(-7*Day).UnixMilli())
		db.Exec(`REPLACE INTO sent VALUES (?, ?, ?, ?, 'pending', ?, ?, ?, ?, ?, ?, ?)`, s.Hash, s.Chain, s.Wallet, now.UnixMilli(),
			s.Digest, int64(s.Sequence), int64(s.LastBlock), s.Fee.String(), s.Spent.String(), s.Hold, s.Raw)
		return nil
	})
	if err != nil {
		s.Leave()
	}
	return err
}

// Settle records the outcome of a transaction.
func (l *Ledger) Settle(s *Sent, state State) error {
	return l.write(func(db *sqlite.Conn) error {
		db.Exec(`UPDATE sent SET state = ?, raw = NULL WHERE hash = ?`, string(state), s.Hash)
		return nil
	})
}

// Orphan returns a pending transaction with that digest for which nobody waits,
// or nil. The caller holds the lock, and must Leave it.
func (l *Ledger) Orphan(by Signer, digest string) (orphan *Sent, err error) {
	var pending []*Sent
	err = l.read(func(db *sqlite.Conn) error {
		var s Sent
		var sequence, lastBlock int64
		for range db.Query(`SELECT hash, sequence, last_block, raw FROM sent WHERE digest = ? AND state = 'pending' AND wallet = ? AND chain = ? ORDER BY at`,
			digest, by.Wallet, by.Chain).Each(&s.Hash, &sequence, &lastBlock, &s.Raw) {
			pending = append(pending, &Sent{Signer: by, Hash: s.Hash, Digest: digest, Sequence: uint64(sequence), LastBlock: uint64(lastBlock), Raw: s.Raw})
		}
		return nil
	})
	for _, s := range pending {
		if claimed, err := l.claim(s); err != nil {
			return nil, err
		} else if !claimed {
			continue
		}
		// Its sender may have settled it since it was read.
		err := l.read(func(db *sqlite.Conn) error {
			if db.Query(`SELECT 1 FROM sent WHERE hash = ? AND state = 'pending'`, s.Hash).Int() == 1 {
				orphan = s
			}
			return nil
		})
		if orphan != nil && err == nil {
			return orphan, nil
		}
		if s.Leave(); err != nil {
			return nil, err
		}
	}
	return nil, err
}

// Recent returns the hashes of what the signer has sent in a span of time,
// newest first.
func (l *Ledger) Recent(by Signer, span time.Duration) (hashes []string, err error) {
	err = l.read(func(db *sqlite.Conn) error {
		var hash string
		for range db.Query(`SELECT hash FROM sent WHERE wallet = ? AND chain = ? AND at > ? AND state <> 'dropped' ORDER BY at DESC, rowid DESC`,
			by.Wallet, by.Chain, since(span)).Each(&hash) {
			hashes = append(hashes, hash)
		}
		return nil
	})
	return hashes, err
}

// Usage is what a signer has done in the last day. What a node says that it
// dropped counts too, as it may yet send it.
type Usage struct {
	Fees, Spent coin.Coins
	// Next is the sequence after that of the last transaction which a node may
	// still have waiting for a block, or 0.
	Next uint64
}

// Usage sums up a signer's last day.
func (l *Ledger) Usage(by Signer) (u Usage, err error) {
	err = l.read(func(db *sqlite.Conn) error {
		var fee, spent string
		for range db.Query(`SELECT fee, spent FROM sent WHERE wallet = ? AND chain = ? AND at > ?`, by.Wallet, by.Chain, since(Day)).Each(&fee, &spent) {
			paid, feeErr := coin.Parse(fee)
			moved, spentErr := coin.Parse(spent)
			db.Fail(cmp.Or(feeErr, spentErr))
			u.Fees, u.Spent = u.Fees.Add(paid), u.Spent.Add(moved)
		}
		u.Next = uint64(db.Query(`SELECT sequence + 1 FROM sent WHERE wallet = ? AND chain = ? AND at > ? AND state <> 'dropped' ORDER BY at DESC, rowid DESC LIMIT 1`,
			by.Wallet, by.Chain, since(time.Minute)).Int())
		return nil
	})
	return u, err
}

// Wait returns how long it is until the signer has sent fewer than limit
// transactions in the span of time.
func (l *Ledger) Wait(by Signer, limit int, span time.Duration) (wait time.Duration, err error) {
	err = l.read(func(db *sqlite.Conn) error {
		at := db.Query(`SELECT at FROM sent WHERE wallet = ? AND chain = ? AND at > ? ORDER BY at DESC LIMIT 1 OFFSET ?`, by.Wallet, by.Chain, since(span), limit-1).Int()
		wait = max(0, time.Until(time.UnixMilli(at).Add(span)))
		return nil
	})
	return wait, err
}

func since(span time.Duration) int64 { return time.Now().Add(-span).UnixMilli() }
