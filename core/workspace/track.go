package workspace

import (
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
)

// Under the track policy, events are also written as batches in the worktree.
// A file is named after its content and never changes, so no merge conflicts.
const (
	Track        = "track"
	eventsFolder = "events"
	// EventsDir holds those files, from the top of the worktree.
	EventsDir = view.Dir + "/" + eventsFolder
)

// The local keys of two [store.Holdings].
const (
	writtenKey   = "track.written"   // events that were considered for a file
	committedKey = "track.committed" // events that were found in a commit
)

// loadLocal returns a local value in JSON. It is one that can be worked out
// again, so a damaged one counts as missing.
func loadLocal[T any](tx *store.Tx, key string) (value T) {
	if json.Unmarshal([]byte(tx.Local(key)), &value) != nil {
		return *new(T)
	}
	return value
}

func saveLocal(tx *store.Tx, key string, value any) {
	data, _ := json.Marshal(value) // ours hold nothing that JSON cannot
	tx.SetLocal(key, string(data))
}

func loadHoldings(tx *store.Tx, key string) store.Holdings {
	if h := loadLocal[store.Holdings](tx, key); !tx.Renumbered(h) {
		return h
	}
	return store.Holdings{}
}

// Committed returns the events that git has been seen to track.
func (m *Memory) Committed() store.Holdings { return loadHoldings(m.Tx, committedKey) }

// SetPolicy sets [Policy]. Under [Track], every event that is in no commit and
// no file gets one when the write ends.
func (m *Memory) SetPolicy(policy string) {
	m.Put(Policy, policy)
	m.SetLocal(writtenKey, "")
	if policy == Track && m.Repo != nil {
		if _, err := m.Repo.Git().Output(m.ctx, "check-ignore", "--no-index", "--", EventsDir+"/00/0.jsonl"); err == nil {
			m.Call.Notify("git ignores %s, so it will not be tracked until you take that rule out of .gitignore", EventsDir)
		}
	}
}

// filesAreDue reports whether the track policy has events to write.
func (m *Memory) filesAreDue() bool {
	return m.Repo != nil && m.Repo.Top != "" && m.Setting(Policy) == Track && m.CountMissing(loadHoldings(m.Tx, writtenKey)) > 0
}

// tellOfCommittedCopies says what a purge cannot reach.
func (m *Memory) tellOfCommittedCopies(erased []*event.Event) {
	if !slices.ContainsFunc(erased, func(e *event.Event) bool { return m.Holds(m.Committed(), e.ID) }) {
		if len(erased) > 0 && m.hasUnsweptFiles() {
			m.Call.Notify("a file under %s, from another worktree or from before 'track off', may still hold the text; look before you commit it", EventsDir)
		}
		return
	}
	m.Call.Notify("git's history keeps the purged text, in a file under %s", EventsDir)
	if m.Setting(Policy) != Track {
		m.Call.Notify("only a clone with 'git gcc track on' replaces that file, or passes the purge on through git")
	}
}

// hasUnsweptFiles reports whether there may be event files that a purge here does not replace.
func (m *Memory) hasUnsweptFiles() bool {
	if m.Repo != nil && m.Setting(Policy) == Track {
		return disk.IsDir(filepath.Join(m.Repo.CommonDir, "worktrees"))
	}
	return disk.IsDir(filepath.Join(m.Top, EventsDir))
}

// writeEventFiles carries out the track policy. The lock is held. What cannot be
// written fails no call, and is tried again by the next write.
func (w *Workspace) writeEventFiles() {
	err := w.store.Write(func(tx *store.Tx) error {
		written := loadHoldings(tx, writtenKey)
		folder := &eventFolder{tx: tx, top: w.Top}
		defer folder.close()
		// What other clones made is theirs to write, so that a pull leaves the
		// worktree alone.
		wanted := func(e *event.Event) bool { return e.Clone == tx.Clone() }
		from, sweep := written, hasOwnPurge(tx, written)
		if len(written.Runs) == 0 {
			from, sweep, wanted = loadHoldings(tx, committedKey), true, func(*event.Event) bool { return true }
		}
		present := map[event.ID]bool{}
		if sweep {
			removed, err := folder.sweep(present)
			if err == nil && removed != nil { // or the next commit would publish one that was staged
				_, err = w.Git().Output(w.ctx, append([]string{"reset", "--quiet", "--"}, removed...)...)
			}
			if err != nil {
				return err
			}
		}
		const maxSingles = 100 // more events than this share files
		size := 1
		if tx.CountMissing(from) > maxSingles {
			size = batch.Size
		}
		err := folder.write(func(yield func(*event.Event) bool) {
			for e := range tx.Missing(from) {
				if wanted(e) && !present[e.ID] && !yield(e) {
					return
				}
			}
		}, size)
		tx.Hold(&written, store.Run{0, tx.Seq()})
		saveLocal(tx, writtenKey, written)
		return err
	})
	if err != nil {
		w.Call.Notify("the memory is saved, but its files in %s are not up to date: %v", EventsDir, err)
	}
}

func hasOwnPurge(tx *store.Tx, written store.Holdings) bool {
	for e := range tx.Missing(written) {
		if _, purges := store.PurgeTarget(e); purges && e.Clone == tx.Clone() {
			return true
		}
	}
	return false
}

// eventFolder is [EventsDir], which is never reached through a symlink.
type eventFolder struct {
	tx   *store.Tx
	top  string
	root *os.Root // nil until it is needed
}

func (f *eventFolder) open() error {
	if f.root != nil {
		return nil
	}
	root, err := os.OpenRoot(f.top)
	for _, name := range []string{view.Dir, eventsFolder} {
		if parent := root; err == nil {
			root, err = disk.Descend(parent, name)
			parent.Close()
		}
	}
	f.root = root
	return err
}

func (f *eventFolder) close() {
	if f.root != nil {
		f.root.Close()
	}
}

// write puts events in files of about size bytes.
func (f *eventFolder) write(events iter.Seq[*event.Event], size int) error {
	for lines := range batch.Split(events, size) {
		if err := f.open(); err != nil {
			return err
		}
		name := batch.Name(lines)
		shard, err := disk.Descend(f.root, name[:2])
		if err != nil {
			return err
		}
		if err := errors.Join(disk.Replace(shard, name, lines), shard.Close()); err != nil {
			return err
		}
	}
	return nil
}

// sweep notes the events that have files, and replaces each file that has a
// purged body. Its events get a file each, so that git sees no rename for
// another branch's purge to conflict with. It returns the pathspecs of those replaced.
func (f *eventFolder) sweep(present map[event.ID]bool) (removed []string, _ error) {
	if err := f.open(); err != nil {
		return removed, err
	}
	reader := &batch.Reader{Codec: batch.Plain{}}
	names, err := fs.Glob(f.root.FS(), "*/*.jsonl")
	for _, name := range names {
		if info, err := f.root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > batch.MaxSize {
			continue
		}
		data, err := f.root.ReadFile(name)
		if err != nil {
			return removed, err
		}
		events, purged := slices.Collect(reader.File(name, data)), false
		for i, e := range events {
			present[e.ID] = true
			if here := f.tx.Event(e.ID); e.Body != nil && here != nil && here.Body == nil && f.tx.Fate(e.ID).Forgotten {
				events[i], purged = here, true
			}
		}
		if purged {
			if err := f.write(slices.Values(events), 1); err != nil {
				return removed, err
			}
			if err := f.root.Remove(name); err != nil {
				return removed, err
			}
			removed = append(removed, ":(literal)"+EventsDir+"/"+name)
		}
	}
	return removed, err
}
