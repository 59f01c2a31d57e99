package gitrun

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// plainOutput overrides the settings that dress output for a terminal.
var plainOutput = git.Config{
	{Key: "core.quotePath", Value: "false"}, {Key: "color.ui", Value: "never"}, {Key: "color.diff", Value: "never"},
	{Key: "color.status", Value: "never"}, {Key: "color.branch", Value: "never"}, {Key: "color.grep", Value: "never"},
	{Key: "protocol.ext.allow", Value: "never"},
}

func (program) Prepare(ctx context.Context, j *runner.Job) error {
	repo := &repository{Job: j}
	if err := repo.checkLayout(ctx); err != nil {
		return err
	}
	if err := repo.checkOperands(ctx); err != nil {
		return err
	}
	overrides := plainOutput
	if j.Effect == op.Read {
		sealed, err := repo.seal(ctx)
		if err != nil {
			return err
		}
		overrides = slices.Concat(overrides, sealed)
	}
	group, _, _ := strings.Cut(j.Command, " ")
	switch group {
	case "config", "remote", "ls-remote":
		j.Secrets = repo.secrets(ctx)
	case "clone", "fetch", "pull", "push", "submodule", "lfs", "gc":
		j.Slow = j.Effect != op.Read
	case "shortlog":
		// Without a terminal it would summarise its standard input.
		if j.Stdin == "" && (j.Operands == nil || j.Dashes == 0) && !j.Has("all", "branches", "tags", "remotes") {
			j.Prepend("HEAD")
		}
	}
	if group != "config" { // which would report the overrides as the user's
		j.Env = append(j.Env, overrides.Environ()...)
	}
	if j.Call.Terminal == nil {
		chooseView(j)
	}
	return nil
}

// checkOperands covers the operands that git does not itself keep inside the
// repository.
func (r *repository) checkOperands(ctx context.Context) error {
	for _, remote := range r.Remotes {
		if err := r.checkRemote(remote); err != nil {
			return err
		}
	}
	switch r.Command {
	case "diff":
		return r.checkDiff()
	case "clone", "worktree move":
		return r.checkDestination(r.Operand(1))
	case "worktree add", "worktree remove":
		return r.checkDestination(r.Operand(0))
	case "checkout":
		if r.checksOutPath(ctx) {
			r.Destroys = "checkout of files"
		}
	case "push":
		if r.pushIsForced(ctx) && !r.Has("dry-run") {
			r.Destroys = "push, which the remote's settings force,"
		}
	}
	return nil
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

func (r *repository) checkDestination(folder string) error {
	path := disk.Resolve(r.Dir, folder)
	if path == "" || disk.InGitDir(path) || r.Repo != nil && r.Repo.Top != "" && disk.Within(r.Repo.CommonDir, path) {
		return runner.Refuse("%.200s is among git's own files, or behind a broken link", folder).Hintf("name another folder")
	}
	return r.Call.Allowed(path)
}

// checkRemote refuses an address that makes git start a helper, and a
// repository among the worktree's files, whose hooks anyone could have written.
func (r *repository) checkRemote(remote string) error {
	scheme, _, isURL := strings.Cut(remote, "://")
	helper, _, isHelper := strings.Cut(remote, "::")
	switch {
	case isHelper && !strings.ContainsAny(helper, "/[@"), isURL && !slices.Contains([]string{"https", "http", "ssh", "git", "file", "gitopia"}, scheme):
		return runner.Refuse("an address of that kind runs another program").Hintf("use an https or ssh address")
	case scheme == "file" && isURL:
		parsed, err := url.Parse(remote)
		if err != nil {
			return runner.Refuse("the file address cannot be read").Hintf("give a plain path")
		}
		remote = parsed.Path
	case isURL, remote == ".":
		return nil
	}
	if strings.HasPrefix(remote, "~") {
		return runner.Refuse("%.200s is not expanded here", remote).Hintf("give the full path")
	}
	// Git tries the path from both folders, and with the suffix.
	for _, path := range []string{disk.Resolve(r.Dir, remote), disk.Resolve(r.Root, remote), disk.Resolve(r.Dir, remote+".git"), disk.Resolve(r.Root, remote+".git")} {
		if strings.ContainsAny(remote, `/\`) && !strings.Contains(remote, ":") || disk.Exists(path) {
			if err := r.Call.Allowed(path); err != nil {
				return err
			}
		}
		if r.Repo != nil && r.Repo.Top != "" && disk.Within(r.Root, path) && disk.Exists(filepath.Join(path, "HEAD")) {
			return runner.Refuse("%.200s is a bare repository among the worktree's files", remote).Hintf("move it out of the worktree")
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

func (r *repository) pushIsForced(ctx context.Context) bool {
	return slices.ContainsFunc(r.settings(ctx), func(s git.Setting) bool {
		if r.Operands != nil && !strings.HasPrefix(s.Key, "remote."+r.Operands[0]+".") {
			return false
		}
		return matchesKey("remote.*.mirror", s.Key) && s.Value != "false" || matchesKey("remote.*.push", s.Key) && strings.HasPrefix(s.Value, "+")
	})
}
