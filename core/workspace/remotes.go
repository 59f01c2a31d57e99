package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gcc-toolkit/core/git"
)

const (
	// mirrorsDir holds a copy of what each remote has. Any can be fetched again.
	mirrorsDir = "remotes"
	trustedKey = "trusted.remote."
)

// RemoteKey names a remote by where it leads, so that what a person decided
// about it does not carry over to a new URL.
func RemoteKey(r git.Remote) string {
	hash := sha256.Sum256([]byte(r.Address()))
	return fmt.Sprintf("%x", hash[:12])
}

// TrustedByDefault reports whether a remote is the team's without anyone saying so.
func TrustedByDefault(r git.Remote) bool { return r.Name == "origin" }

// Trusts reports whether a remote's events are the team's.
func (m *Memory) Trusts(r git.Remote) bool {
	return TrustedByDefault(r) || m.Local(trustedKey+RemoteKey(r)) != ""
}

// TrustRemote records a person's word that a remote is the team's, or is not.
func (m *Memory) TrustRemote(r git.Remote, trusted bool) {
	address := ""
	if trusted {
		address = r.Address()
	}
	m.SetLocal(trustedKey+RemoteKey(r), address)
}

// Git returns a runner for the place, which need not be a repository.
func (w *Workspace) Git() git.Runner { return git.Runner{Dir: w.Top} }

// LockMirror waits until no other process is exchanging events with a remote,
// and returns the folder for the copy of what it has. Writers are not kept out.
func (w *Workspace) LockMirror(r git.Remote) (dir string, lock io.Closer, err error) {
	dir = filepath.Join(w.Dir, mirrorsDir, RemoteKey(r))
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", nil, err
	}
	file := flock.New(dir + ".lock")
	_, err = file.TryLockContext(w.ctx, 10*time.Millisecond)
	return dir, file, err
}

// dropMirrors deletes the copies, since they hold what a purge has erased. One
// that is in use is pruned by its user, when the purge reaches that remote.
func (w *Workspace) dropMirrors() (err error) {
	dir := filepath.Join(w.Dir, mirrorsDir)
	entries, _ := os.ReadDir(dir) // a clone that never shared has none
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".lock"); ok {
			lock := flock.New(filepath.Join(dir, entry.Name()))
			if held, _ := lock.TryLock(); held {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)), lock.Close())
			}
		}
	}
	return err
}
