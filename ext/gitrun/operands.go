package gitrun

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// checkOperands covers the operands that git does not itself keep inside the
// repository.
func (r *repository) checkOperands(ctx context.Context) error {
	for _, remote := range r.Remotes {
		if err := r.checkRemote(ctx, remote); err != nil {
			return err
		}
	}
	switch r.Command {
	case "diff":
		return r.checkDiff()
	case "clone", "worktree move":
		return r.CheckDestination(r.Operand(1))
	case "worktree add":
		return r.CheckDestination(r.Operand(0))
	case "worktree remove":
		return r.Call.Allowed(disk.Resolve(r.Dir, r.Operand(0)))
	case "apply":
		return r.NeedWorktree()
	case "format-patch":
		r.Outputs = r.earlierPatches(ctx)
	case "checkout":
		if r.checksOutPath(ctx) {
			r.Destroys = "checkout of files"
		}
	case "push":
		if r.pushIsForced(ctx) && !r.Has("dry-run") {
			r.Destroys = "push, which the remote's settings force,"
		}
		return r.checkPushTargets(ctx)
	}
	return nil
}

// earlierPatches returns the files that format-patch may replace: those of the
// same version of a series, in the folder that it writes to.
func (r *repository) earlierPatches(ctx context.Context) []string {
	if r.Has("stdout") {
		return nil
	}
	folder, pattern := cmp.Or(r.Value("output-directory"), r.settings(ctx).Get("format.outputdirectory")), "[0-9][0-9][0-9][0-9]-*"
	if r.Has("reroll-count") {
		pattern = "v" + r.Value("reroll-count") + "-" + pattern
	}
	patches, _ := fs.Glob(os.DirFS(disk.Resolve(r.Dir, folder)), pattern+cmp.Or(r.settings(ctx).Get("format.suffix"), ".patch"))
	for i, name := range patches {
		patches[i] = filepath.Join(folder, name)
	}
	return patches
}

// checkDiff stops git from falling back to comparing any two files.
func (r *repository) checkDiff() error {
	if r.Repo == nil {
		return op.Errorf(runner.NoRepository, "%s is not in a git repository", r.Dir).Hintf("%s", noRepositoryHint)
	}
	for _, operand := range r.Operands {
		path := filepath.Clean(operand)
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.Dir, path)
		}
		// Git also takes a path for outside if it leaves by name and comes back.
		prefix, _ := filepath.Rel(r.Root, r.Dir)
		climbs := !filepath.IsAbs(operand) && !filepath.IsLocal(filepath.Join(prefix, operand))
		if climbs || !disk.Within(r.Root, path) || r.Repo.Top == "" && disk.Exists(disk.Resolve(r.Dir, operand)) {
			return runner.Refuse("%.200s is outside the worktree", operand).Hintf("name revisions, or paths in the repository")
		}
	}
	return nil
}

// checksOutPath reports whether checkout's lone operand names files, not a commit.
func (r *repository) checksOutPath(ctx context.Context) bool {
	if len(r.Operands) != 1 || r.Dashes >= 0 || r.Has("b", "B", "orphan", "detach", "track") {
		return false
	}
	if _, isCommit := r.Ask(ctx, "rev-parse", "--quiet", "--verify", r.Operands[0]+"^{commit}"); isCommit {
		return false
	}
	files, _ := r.Ask(ctx, "-c", "core.fsmonitor=false", "ls-files", "--", r.Operands[0])
	return files != ""
}
