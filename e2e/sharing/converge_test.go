package sharing

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/store"
	"gcc-toolkit/e2e"
)

const approve = "--ack-sensitive-context-risk"

// newClones returns repositories that share a home folder and an empty remote.
func newClones(t *testing.T, n int) (clones []*e2e.Shell, remote *e2e.Shell) {
	root := e2e.NewShell(t)
	in := func(name string) *e2e.Shell {
		return &e2e.Shell{T: t, Dir: filepath.Join(root.Dir, name), Env: root.Env}
	}
	root.Run("git", "init", "--quiet", "--bare", "remote.git")
	for i := range n {
		name := fmt.Sprint("clone", i)
		root.Run("git", "clone", "--quiet", "remote.git", name)
		clones = append(clones, in(name))
	}
	return clones, in("remote.git")
}

// writer changes a clone's store as a machine with a wrong clock would.
type writer struct {
	*e2e.Shell
	skew time.Duration
}

func (w writer) write(fn func(tx *store.Tx, header event.Header) (*event.Event, error)) *event.Event {
	s, err := store.Open(filepath.Join(w.Dir, ".git", "gcc", store.File))
	if err != nil {
		w.T.Fatal(err)
	}
	defer s.Close()
	var made *event.Event
	err = s.Write(func(tx *store.Tx) (err error) {
		now := event.TimeOf(time.Now().Add(w.skew))
		header := event.Header{Clock: int64(now), Time: now}
		for _, e := range tx.Events(0) {
			header.Clock = max(header.Clock, e.Clock+1)
		}
		made, err = fn(tx, header)
		return err
	})
	if err != nil {
		w.T.Fatal(err)
	}
	return made
}

// change makes one random change.
func (w writer) change(random *rand.Rand, step int) *event.Event {
	return w.write(func(tx *store.Tx, h event.Header) (*event.Event, error) {
		ref := []event.Ref{event.Main, "red", "green"}[random.IntN(3)]
		var older []*event.Event
		for _, e := range tx.Events(0) {
			if e.Kind == event.KindCheckpoint && !e.Private {
				older = append(older, e)
			}
		}
		old := older[random.IntN(len(older))]
		note := &event.Checkpoint{Message: fmt.Sprintf("note %d on %s", step, strings.Repeat("kites ", 1+random.IntN(3))), Type: "feature"}
		switch random.IntN(10) {
		case 0:
			h.Replaces = tx.Heads(event.KindRoadmap, "").IDs()
			return tx.Append(h, &event.Roadmap{Text: fmt.Sprintf("## Goals\n- [ ] goal %d\n", step)})
		case 1, 2:
			h.Branch, h.Replaces = "red", tx.Heads(event.KindBranch, "red").IDs()
			status := []event.Status{event.Active, event.Abandoned, event.Merged}[random.IntN(3)]
			return tx.Append(h, &event.BranchState{Description: note.Message, Parent: event.Main, Status: status, Entries: tx.BranchByRef("red").Shared})
		case 3:
			h.Branch = event.Main
			return tx.Append(h, &event.Merge{Source: "green", Summary: note.Message, Total: tx.BranchByRef("green").Shared})
		case 4:
			return tx.Forget(old, old.Clone == tx.Clone())
		case 5:
			h.Replaces = []event.ID{old.ID}
		}
		h.Branch = ref
		return tx.Append(h, note)
	})
}

// interrupt kills an exchange at a random moment.
func (w writer) interrupt(command string, after time.Duration) {
	ctx, cancel := context.WithTimeout(w.T.Context(), after)
	defer cancel()
	cmd := w.Command("git-gcc", command)
	if err := cmd.Start(); err != nil {
		w.T.Fatal(err)
	}
	context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() }) // it may have ended
	_ = cmd.Wait()                                            // either outcome will do
}

// answers returns the history, a search and the branches, as a user sees them.
func (w writer) answers() string {
	var all strings.Builder
	for _, command := range []string{
		"list", "search kites -n 100", "roadmap", "log --merged --limit 100", "log --branch red --limit 100", "log --branch green --limit 100",
	} {
		all.WriteString(w.Run("git-gcc", strings.Fields(command+" --json")...))
	}
	return all.String()
}

func TestClonesConverge(t *testing.T) {
	for seed, choice := range []string{approve, "--encrypt"} {
		t.Run(choice, func(t *testing.T) {
			t.Parallel()
			converge(t, rand.New(rand.NewPCG(uint64(seed), 1)), choice)
		})
	}
}

func converge(t *testing.T, random *rand.Rand, choice string) {
	clones, remote := newClones(t, 5)
	identity := writeIdentity(t)
	var writers []writer
	var syncTime time.Duration
	for i, skew := range []time.Duration{0, -time.Hour, time.Minute, -9000 * time.Hour, 9000 * time.Hour} {
		clones[i].Run("git", "config", "gcc.identity", identity)
		clones[i].Run("git-gcc", "commit", "-m", fmt.Sprint("first kites of clone ", i))
		start := time.Now()
		clones[i].Run("git-gcc", "sync", choice)
		syncTime = time.Since(start)
		writers = append(writers, writer{clones[i], skew})
	}
	var made []*event.Event
	for step := range 100 {
		w, command := writers[random.IntN(len(writers))], []string{"push", "pull", "sync"}[random.IntN(3)]
		switch roll := random.IntN(40); {
		case roll < 22:
			made = append(made, w.change(random, step))
		case roll < 31:
			w.Run("git-gcc", command)
		case roll < 39:
			w.interrupt(command, time.Duration(random.Float64()*float64(syncTime)))
		default:
			_ = remote.Command("git", "update-ref", "-d", "refs/gcc/memory").Run() // an interrupted push may hold its lock
		}
	}
	for _, w := range append(writers, writers...) {
		w.Run("git-gcc", "sync")
	}

	var want string
	for i, w := range writers {
		got := w.answers()
		if i == 0 {
			want = got
		}
		if got != want {
			t.Fatalf("clone %d answers\n%s\nbut clone 0\n%s", i, got, want)
		}
		w.Run("git-gcc", "doctor")
		w.write(func(tx *store.Tx, _ event.Header) (*event.Event, error) {
			for _, e := range made {
				if here := tx.Event(e.ID); here == nil || here.Body == nil && !tx.Fate(e.ID).Forgotten {
					t.Errorf("clone %d has lost %s", i, e.AppendLine(nil))
				}
			}
			return nil, nil
		})
	}
}

func TestClonesRaceForTheRef(t *testing.T) {
	t.Parallel()
	clones, _ := newClones(t, 8)
	var all sync.WaitGroup
	for _, sh := range clones {
		sh.Run("git-gcc", "commit", "-m", sh.Dir)
	}
	for _, sh := range clones {
		all.Go(func() {
			if out, err := sh.Command("git-gcc", "sync", approve).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	all.Wait()
	var status struct{ Entries int }
	clones[0].Run("git-gcc", "pull")
	if clones[0].JSON(&status, "git-gcc", "status"); status.Entries != len(clones) {
		t.Errorf("%d checkpoints of %d arrived", status.Entries, len(clones))
	}
}

func writeIdentity(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "identity")
	identity, err := age.GenerateHybridIdentity()
	if err == nil {
		err = os.WriteFile(path, []byte(identity.String()), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
