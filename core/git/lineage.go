package git

import (
	"context"
	"iter"
	"slices"
	"strings"
)

// Lineage yields the branches that the work on a branch may continue, the
// closest first: its former names, the one that it was made from, and then those
// that the worktree has left, back to the last detached HEAD. It reads the
// reflogs, and so yields nothing where they are off.
func (r *Repo) Lineage(ctx context.Context, branch string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, note := range r.reflog(ctx, "refs/heads/"+branch, "Branch: renamed ", "branch: Created from ") {
			name, _, _ := strings.Cut(strings.TrimPrefix(note, "refs/heads/"), " ")
			if !yield(name) {
				return
			}
			// It may be a remote's branch, such as origin/main.
			if _, short, ok := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/"); ok && r.isRemoteBranch(ctx, name) && !yield(short) {
				return
			}
		}
		for _, note := range r.reflog(ctx, "HEAD", "checkout: moving from ") {
			if name, _, _ := strings.Cut(note, " "); isObjectID(name) || !yield(name) {
				return
			}
		}
	}
}

// reflog returns the rest of a ref's latest notes that start in one of these ways.
func (r *Repo) reflog(ctx context.Context, ref string, starts ...string) (notes []string) {
	args := []string{"log", "--walk-reflogs", "--max-count=20", "--no-show-signature", "--encoding=none", "--format=%gs"}
	for _, start := range starts {
		args = append(args, "--grep-reflog=^"+start)
	}
	out, _ := r.Git().Output(ctx, append(args, ref, "--")...) // a branch without a commit has none
	for line := range strings.SplitSeq(out, "\n") {
		if i := slices.IndexFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) }); i >= 0 {
			notes = append(notes, line[len(starts[i]):])
		}
	}
	return notes
}

func (r *Repo) isRemoteBranch(ctx context.Context, name string) bool {
	_, err := r.Git().Output(ctx, "show-ref", "--verify", "--quiet", "refs/remotes/"+strings.TrimPrefix(name, "refs/remotes/"))
	return err == nil
}

// Trunk returns origin's default branch, and failing that git's old name for one.
func (r *Repo) Trunk(ctx context.Context) string {
	ref, _ := r.Git().Output(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	if name, ok := strings.CutPrefix(ref, "refs/remotes/origin/"); ok {
		return name
	}
	return "master"
}
