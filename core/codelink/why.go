package codelink

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
)

// maxVersions bounds the checkpoints that are read to trace one line.
const maxVersions = 500

// Reason is a checkpoint behind a file.
type Reason struct {
	Entry *store.Entry
	// Wrote says that the line in question first appeared with it.
	Wrote bool
}

// Why returns up to limit checkpoints that name a file or folder under any of
// its names, newest first. Given a line, it returns those that wrote it instead,
// if any did.
func (t *Tree) Why(ctx context.Context, tx *store.Tx, repo *git.Repo, path string, line, limit int) ([]Reason, error) {
	var wanted []byte
	var origin lineOrigin
	if line > 0 {
		hash, content := t.read(path)
		lines := slices.Collect(bytes.Lines(content))
		if hash == "" {
			return nil, op.BadField("path", "%s is not a file here", path).Hintf("leave out the line to ask about one that is gone")
		}
		if line > len(lines) {
			return nil, op.BadField("path", "%s has no line %d", path, line).Hintf("give a line of the file as it is now, or no line")
		}
		wanted, origin = lines[line-1], blame(ctx, repo, path, line)
		defer origin.stop()
	}
	names := formerNames(ctx, repo, path)
	var reasons []Reason
	for e := range tx.Log(tx.With(store.Touching, names...), store.Filter{}) {
		if !tx.BranchByRef(e.Branch).Hidden() && !tx.Fate(e.ID).Forgotten {
			reasons = append(reasons, Reason{Entry: e})
		}
		if len(reasons) >= limit && (line == 0 || len(reasons) >= maxVersions) {
			break
		}
	}
	if line > 0 {
		// What was abandoned wrote the line only if nothing else did.
		kept := slices.DeleteFunc(slices.Clone(reasons), func(r Reason) bool { return tx.BranchByRef(r.Entry.Branch).Status() == event.Abandoned })
		for _, among := range [][]Reason{kept, reasons} {
			if writers := writersOf(among, names, wanted, origin); len(writers) > 0 {
				reasons = writers
				break
			}
		}
	}
	return reasons[:min(limit, len(reasons))], nil
}

// writersOf returns the checkpoints whose version of the file has the line when
// the one before did not, oldest first: a later one only brought it back, as
// happens when work alternates between branches.
func writersOf(newestFirst []Reason, names []string, line []byte, origin lineOrigin) (writers []Reason) {
	first, had := true, false
	for _, reason := range slices.Backward(newestFirst) {
		e := reason.Entry
		at := slices.IndexFunc(e.Files, func(f event.File) bool { return len(f.Lines) > 0 && slices.Contains(names, f.Path) })
		if at < 0 {
			continue
		}
		has := holds(e.Files[at].Lines, line)
		if has && !had && !origin.predates(e, e.Files[at], first) {
			writers = append(writers, Reason{e, true})
		}
		first, had = false, has
	}
	return writers
}

// lineOrigin is the commit that git blames for a line.
type lineOrigin struct {
	ctx    context.Context
	cancel context.CancelFunc
	repo   *git.Repo
	commit func() string // waits for git
}

// blame starts git, which works while the checkpoints are read. In a long
// history it is slow, and its answer is not needed if none has the line.
func blame(ctx context.Context, repo *git.Repo, path string, line int) lineOrigin {
	ctx, cancel := context.WithCancel(ctx)
	return lineOrigin{ctx, cancel, repo, meanwhile(func() string {
		if repo == nil {
			return ""
		}
		out, _ := repo.Git().Output(ctx, "blame", "--porcelain", "--no-textconv", "-w", fmt.Sprintf("-L%d,%[1]d", line), "--", path)
		commit, _, _ := strings.Cut(out, " ")
		return commit
	})}
}

// stop ends git, if it is still at work.
func (o lineOrigin) stop() {
	o.cancel()
	o.commit()
}

// predates reports whether the line was there before a checkpoint's work. It was
// if someone else committed it by then. For the first checkpoint on the file, it
// also was if committed before HEAD, or at HEAD while that work was not.
func (o lineOrigin) predates(e *store.Entry, file event.File, first bool) bool {
	commit := o.commit()
	if strings.Trim(commit, "0") == "" || e.Code.Head == "" {
		return false
	}
	people, _ := o.repo.Git().Output(o.ctx, "log", "--no-walk", "--no-show-signature", "--format=%an%n%cn", commit, "--")
	own := strings.Contains(people, e.Author)
	if own && !first {
		return false
	}
	if own && commit == e.Code.Head {
		var committed bytes.Buffer
		err := o.repo.Git().Stream(o.ctx, &committed, "cat-file", "blob", commit+":"+file.Path)
		hash, _ := digest(committed.Bytes())
		return err == nil && hash != file.Hash
	}
	_, err := o.repo.Git().Output(o.ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, e.Code.Head)
	return err == nil
}

// meanwhile starts fn, and returns the way to wait for its result.
func meanwhile[T any](fn func() T) func() T {
	wait := sync.OnceValue(fn)
	go wait()
	return wait
}
