package ledger

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gcc-toolkit/core/sqlite"
)

// loaded returns a ledger that a script has made.
func loaded(t *testing.T, script string) *Ledger {
	l := New(t.TempDir())
	db, err := sqlite.Open(l.path())
	if err != nil {
		t.Fatal(err)
	}
	if db.Script(script); db.Err() != nil || db.Close() != nil {
		t.Fatal(db.Err())
	}
	t.Cleanup(func() { l.Close() })
	return l
}

func TestFormat1Opens(t *testing.T) {
	script, err := os.ReadFile(filepath.Join("testdata", "format-1.sql"))
	if err != nil {
		t.Fatal(err)
	}
	l, signer := loaded(t, string(script)), Signer{"gitopia", "gitopia1wallet"}
	used, usedErr := l.Usage(signer)
	orphan, orphanErr := l.Orphan(signer, "digest")
	held, heldErr := l.Find("0123456")
	if err := errors.Join(usedErr, orphanErr, heldErr); err != nil {
		t.Fatal(err)
	}
	defer orphan.Leave()
	if used.Fees.String() != "0.0003 LORE" || used.Spent.String() != "5 LORE" || used.Next != 9 {
		t.Errorf("the usage is %+v", used)
	}
	if orphan.Hash != "B2" || string(orphan.Raw) != "raw" || orphan.LastBlock != 200 {
		t.Errorf("the unsettled transaction is %+v", orphan)
	}
	if held.Origin.Operation != "create_bounty" || string(held.Origin.Input) != `{"issue_iid":1}` || len(held.Risks) != 1 || held.Signer != signer {
		t.Errorf("the hold is %+v", held)
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	if _, err := loaded(t, "PRAGMA user_version = 2").Held(); err == nil || !strings.Contains(err.Error(), "a later release") {
		t.Error(err)
	}
}

func TestAWaiterThatGivesUpLeavesTheLockFree(t *testing.T) {
	dir := t.TempDir()
	unlock, err := New(dir).Lock(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	other := New(dir)
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := other.Lock(impatient); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("the second got %v", err)
	}
	unlock()
	if unlock, err = other.Lock(t.Context()); err != nil {
		t.Fatal(err)
	}
	unlock()
}
