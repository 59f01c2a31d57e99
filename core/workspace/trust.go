package workspace

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/replica/batch"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/view"
)

// trustedFilesKey is set once a person has trusted what git tracks under .GCC.
const trustedFilesKey = "trusted.files"

// look is what was last made of the memory that git tracks in one worktree.
type look struct {
	Stamp   string `json:"stamp"`
	Settled string `json:"settled"` // the last commit in which no batch waited
	Waiting int    `json:"waiting"`
}

func (w *Workspace) lookKey() string { return "track.look " + w.Worktree() }

func trustsFiles(tx *store.Tx) bool { return tx.Local(trustedFilesKey) != "" }

// mayTrackMemory is false for nearly every repository, and costs no git.
func (w *Workspace) mayTrackMemory() bool {
	return w.Repo != nil && w.Repo.Top != "" && (disk.IsDir(filepath.Join(w.Top, EventsDir)) || hasLegacyStore(w.Top))
}

// lookStamp changes with all that another look would depend on.
func (w *Workspace) lookStamp(tx *store.Tx, waiting bool) string {
	stamp := fmt.Sprint(w.Repo.Head(w.ctx), " ", trustsFiles(tx))
	if hasLegacyStore(w.Top) {
		stamp += " " + legacyStamp(w.Top)
	}
	if waiting && trustsFiles(tx) {
		refs, _ := w.Repo.Git().Output(w.ctx, "for-each-ref", "refs/remotes") // a look would report the failure
		stamp += fmt.Sprintf(" %x", sha256.Sum256(fmt.Append(nil, refs, tx.Locals(trustedKey))))
	}
	return stamp
}

func (w *Workspace) lookIsDue(tx *store.Tx) bool {
	if !w.mayTrackMemory() {
		return false
	}
	last := loadLocal[look](tx, w.lookKey())
	return last.Stamp != w.lookStamp(tx, last.Waiting > 0)
}

// takeInTracked takes in the trusted memory in the commit that is checked out.
// The lock is held. Someone's bad commit must not fail a call, so it never does.
func (w *Workspace) takeInTracked() {
	if w.store == nil || !w.mayTrackMemory() {
		return
	}
	var erased []*event.Event
	err := w.store.Write(func(tx *store.Tx) (err error) {
		if w.lookIsDue(tx) {
			err = (&Memory{Tx: tx, Workspace: w, writable: true}).lookAtTracked()
			erased = tx.Erased()
		}
		return err
	})
	if err == nil {
		err = w.scrub(erased)
	}
	if err != nil {
		w.Call.Notify("the memory that git tracks under %s was not taken in: %v", view.Dir, err)
	}
}

// TrustTracked records a person's word on the memory that git tracks, and takes
// in what that admits.
func (m *Memory) TrustTracked(trusted bool) error {
	if m.SetLocal(trustedFilesKey, ""); trusted {
		m.SetLocal(trustedFilesKey, "yes")
	}
	if !m.mayTrackMemory() {
		return nil
	}
	return m.lookAtTracked()
}

// WaitingFiles counts the tracked files that have not been taken in.
func (m *Memory) WaitingFiles() int {
	if !m.mayTrackMemory() {
		return 0
	}
	return loadLocal[look](m.Tx, m.lookKey()).Waiting
}

// WhyWaiting says what those files wait for.
func (m *Memory) WhyWaiting(n int) string {
	waiting := text.Count(n, "tracked file under "+view.Dir+" waits", "tracked files under "+view.Dir+" wait")
	if trustsFiles(m.Tx) {
		return waiting + " to be in a commit that was made here or is on a trusted remote's branch"
	}
	return waiting + " until a person runs 'git gcc trust'"
}

func (m *Memory) lookAtTracked() error {
	now := look{Settled: loadLocal[look](m.Tx, m.lookKey()).Settled}
	head := m.Repo.Head(m.ctx)
	admits := func(string) bool { return false }
	if head != "" && trustsFiles(m.Tx) {
		foreign, err := m.Repo.ForeignPaths(m.ctx, head, view.Dir, m.Trusts)
		if err != nil {
			return err
		}
		admits = func(path string) bool { return !foreign[path] }
	}
	if head != "" {
		files, err := m.Repo.FilesSince(m.ctx, now.Settled, head, EventsDir)
		if err == nil {
			now.Waiting, err = m.takeInBatches(files, admits)
		}
		if err != nil {
			return err
		}
		if now.Waiting == 0 {
			now.Settled = head
		}
	}
	waiting, err := m.takeInTrackedLegacy(admits)
	now.Waiting += waiting
	now.Stamp = m.lookStamp(m.Tx, now.Waiting > 0)
	saveLocal(m.Tx, m.lookKey(), now)
	return err
}

// takeInBatches adds the files that are admitted or bring nothing new, and counts
// the others.
func (m *Memory) takeInBatches(files []git.File, admits func(path string) bool) (waiting int, err error) {
	var admitted, doubtful []git.File
	for _, file := range files {
		if admits(file.Path) {
			admitted = append(admitted, file)
		} else {
			doubtful = append(doubtful, file)
		}
	}
	probe := &batch.Reader{Codec: batch.Plain{}}
	for blob, err := range m.Repo.Git().Blobs(m.ctx, doubtful, batch.MaxSize) {
		if err != nil {
			return 0, err
		}
		if refusals := probe.Refusals; m.knowsAll(probe.File(blob.Path, blob.Data)) && probe.Refusals == refusals {
			admitted = append(admitted, blob.File)
		} else {
			waiting++
		}
	}
	reader, committed := &batch.Reader{Codec: batch.Plain{}}, m.Committed()
	_, _, err = m.Union(reader.Events(m.Repo.Git().Blobs(m.ctx, admitted, batch.MaxSize)), &committed)
	saveLocal(m.Tx, committedKey, committed)
	reader.Report(m.Call.Notify, "the tracked files")
	return waiting, err
}

func (m *Memory) knowsAll(events iter.Seq[*event.Event]) bool {
	for e := range events {
		if m.Event(e.ID) == nil {
			return false
		}
	}
	return true
}

// trackedLegacy returns the files of a gcc-mcp store that git tracks here.
func (w *Workspace) trackedLegacy() ([]string, error) {
	if !hasLegacyStore(w.Top) {
		return nil, nil
	}
	paths, err := w.trackedIn(w.Top)
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(path, EventsDir+"/") }), err
}

func (m *Memory) hasAdopted() bool { return m.Local(legacyKey(m.Top)) == legacyStamp(m.Top) }

// takeInTrackedLegacy imports a tracked gcc-mcp store, with what gcc-mcp has
// added since its last commit. It waits whole if any of its files must.
func (m *Memory) takeInTrackedLegacy(admits func(path string) bool) (waiting int, err error) {
	paths, err := m.trackedLegacy()
	if err != nil || len(paths) == 0 || m.hasAdopted() {
		return 0, err
	}
	// What is staged may come from anyone's commit, as in an unfinished merge.
	staged, err := m.Repo.Git().Records(m.ctx, "diff", "--cached", "--name-only", "--no-renames", "-z", "--", ":(icase)"+view.Dir, ":!"+EventsDir)
	if err != nil || len(staged) > 0 || slices.ContainsFunc(paths, func(path string) bool { return !admits(path) }) {
		return len(paths), err
	}
	m.SetLocal(legacyKey(m.Top), legacyStamp(m.Top))
	return 0, m.adopt(filepath.Join(m.Top, view.Dir))
}

// recountCommitted forgets the commits that a reset or a deleted branch took away.
func (m *Memory) recountCommitted() error {
	if m.Repo == nil {
		return nil
	}
	files, err := m.Repo.ObjectsAtTips(m.ctx, EventsDir)
	if err == nil {
		m.SetLocal(committedKey, "")
		_, err = m.takeInBatches(files, func(string) bool { return false })
	}
	return err
}

// MendTracking has a gcc-mcp store that git tracks give way to event files, and
// stages that change. Under the track policy it also writes again the files
// that went before they were committed, or with their commits.
func (w *Workspace) MendTracking() error {
	var legacy []string
	err := w.Write(func(m *Memory) (err error) {
		if legacy, err = m.trackedLegacy(); len(legacy) > 0 && !m.hasAdopted() {
			m.Call.Notify("%s", m.WhyWaiting(len(legacy)))
			legacy = nil
		}
		if err == nil && (len(legacy) > 0 || m.Setting(Policy) == Track) {
			m.SetPolicy(Track)
			err = m.recountCommitted()
		}
		return err
	})
	if err != nil || len(legacy) == 0 {
		return err
	}
	runner := w.Repo.Git()
	if _, err := runner.Output(w.ctx, "add", "--", EventsDir); err != nil {
		return err
	}
	runner.Stdin = strings.NewReader(strings.Join(legacy, "\x00"))
	if _, err := runner.Output(w.ctx, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return err
	}
	w.Call.Notify("the tracked gcc-mcp store is now files under %s, which never conflict; that change is staged, for you to commit", EventsDir)
	return nil
}
