package gitrun

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

const noRepositoryHint = "give a folder in a repository as cwd, or create one with init"

var symptoms = []runner.Symptom{
	runner.Shows("conflict (|unmerged files|resolve your current index|needs merge|could not apply|patch does not apply", op.Conflict, "merge_error",
		"resolve the conflicts, add the files and continue; or use --abort"),
	runner.Shows("would be overwritten|you have unstaged changes", op.Conflict, "merge_error", "commit or stash the local changes first"),
	runner.Shows("non-fast-forward", op.Conflict, "remote_error",
		"the branches have diverged: pull --rebase, then try again; but after your own rebase or amend, push --force-with-lease --force-if-includes"),
	runner.Shows("(fetch first)|(stale info)|divergent branches|not possible to fast-forward", op.Conflict, "remote_error",
		"the branches have diverged: pull --rebase, then try again"),
	{Phrases: "returned error: 429|rate limit", Cause: runner.Cause{Code: op.RateLimited, Type: "rate_limit_error", Hint: "wait 60 s, then try again", Wait: time.Minute}},
	runner.Shows("authentication failed|could not read username|could not read password|permission denied (|host key verification|returned error: 401|returned error: 403",
		runner.Unauthorized, "authentication_error", "the user must sign in, through a credential helper or an SSH agent"),
	runner.Shows("returned error: 50|connection reset|early eof|hung up unexpectedly|empty reply from server|temporary failure", runner.Unavailable, "remote_error",
		"the remote is not answering; try again later"),
	runner.Shows("could not resolve host|failed to connect|connection refused", runner.Unavailable, "remote_error", "check the remote's address and the network"),
	runner.Shows("not a git repository", runner.NoRepository, "git_repository_error", noRepositoryHint),
	runner.Shows("does not appear to be a git repository|repository not found|' not found|no such remote|no configured push destination", op.NotFound, "remote_error",
		"check the name with remote -v"),
	runner.Shows("lazy fetching disabled|from promisor remote", op.NotFound, "remote_error", "this partial clone lacks the object; git_run can fetch it"),
	runner.Shows("unknown revision|bad revision|bad object|invalid object name|not a valid object name|did not match any|invalid reference|does not exist in|"+
		"couldn't find remote ref|no such path|not something we can merge|needed a single revision", op.NotFound, "reference_error",
		"check the name with branch -a, tag or ls-files"),
	runner.Shows("already exists", runner.Exists, "reference_error", "it exists, but not as asked: use it as it is, or choose another name"),
	runner.Shows("no changes added to commit|nothing added to commit", "", "argument_error", "no commit was made: add the changes first, or use commit -a"),
	runner.Shows("empty commit message|no tag message", "", "argument_error", "no editor is opened: give the message with -m"),
	runner.Shows("has no upstream branch", "", "remote_error", "use push -u origin HEAD"),
	runner.Shows(".lock': file exists", "", "git_repository_error", "another git process is at work; try again when it ends"),
	runner.Shows("permission denied|read-only file system|dubious ownership", op.PermissionDenied, "permission_error", "check the owner and mode of the files"),
}

func (program) Judge(ctx context.Context, j *runner.Job, a *runner.Attempt) runner.Verdict {
	switch {
	case a.TimedOut:
		return runner.Verdict{}
	case a.Status == 0:
		return runner.Verdict{Holds: wasUpToDate(j, a)}
	case isAnswer(j, a):
		return runner.Verdict{Answer: true}
	case holds(ctx, j, a):
		return runner.Verdict{Holds: true}
	}
	output := a.Stderr
	switch {
	case a.Status == 1 && j.Command == "commit":
		output = withoutHooks(a.Stderr) + a.Stdout
	case a.Status == 1 && j.Command == "push":
		output = withoutHooks(a.Stderr + a.Stdout)
	case j.Effect != op.Read: // conflicts are reported on stdout, where a read has the user's own text
		output += a.Stdout
	}
	cause := runner.Diagnose(symptoms, output)
	repeatable := j.Command == "fetch" || j.Command == "ls-remote" || j.Command == "clone"
	return runner.Verdict{Cause: cause, Retry: repeatable && cause.Code == runner.Unavailable}
}

// withoutHooks keeps the lines that read as git's own. The others come from a
// project's linters and tests, which can say anything.
func withoutHooks(output string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(output)), func(line string) bool {
		return !slices.ContainsFunc([]string{"fatal: ", "error: ", "remote: ", " ! ", "!\t", "Aborting "}, func(start string) bool { return strings.HasPrefix(line, start) })
	}), "")
}

// isAnswer reports whether the exit status means "no" or "they differ".
func isAnswer(j *runner.Job, a *runner.Attempt) bool {
	if strings.Contains(a.Stderr, "error:") || strings.Contains(a.Stderr, "fatal:") {
		return false
	}
	switch j.Command {
	case "grep", "merge-base", "check-ignore", "check-ref-format", "show-ref", "rev-parse", "cat-file", "symbolic-ref", "reflog exists":
		return a.Status == 1
	case "merge-tree":
		return a.Status == 1 && a.Stdout != ""
	case "config", "config get":
		return a.Status == 1 && j.Effect == op.Read
	case "ls-remote":
		return a.Status == 2 && j.Has("exit-code")
	}
	return a.Status <= 3 && j.Takes("exit-code") && j.Effect == op.Read && j.Has("quiet", "exit-code", "check")
}

// wasUpToDate relays git's own finding, which is all that it then prints.
func wasUpToDate(j *runner.Job, a *runner.Attempt) bool {
	switch j.Command {
	case "merge", "pull":
		return a.Stdout == "Already up to date.\n"
	case "push":
		return a.Stderr == "Everything up-to-date\n" && a.Stdout == ""
	}
	return false
}

// holds checks whether a command failed only because its work was done already.
func holds(ctx context.Context, j *runner.Job, a *runner.Attempt) bool {
	says := func(want string, args ...string) bool {
		got, ok := j.Ask(ctx, args...)
		return ok && got == want
	}
	pointsAt := func(ref, start string) bool {
		id, ok := j.Ask(ctx, "rev-parse", "--quiet", "--verify", ref)
		return ok && says(id, "rev-parse", "--quiet", "--verify", cmp.Or(start, "HEAD"))
	}
	if j.Command == "commit" {
		return strings.Contains(a.Stdout, "nothing to commit") && !j.Has("amend", "allow-empty") && says("", "status", "--porcelain", "--untracked-files=normal")
	}
	if !strings.Contains(a.Stderr, "already exists") {
		return false
	}
	switch j.Command {
	case "checkout", "switch":
		return j.Only("b", "create", "quiet") && says(j.Value("b", "create"), "branch", "--show-current") && pointsAt("HEAD", j.Operand(0))
	case "branch":
		return j.Only("quiet") && pointsAt("refs/heads/"+j.Operand(0), j.Operand(1))
	case "tag":
		return j.Only() && pointsAt("refs/tags/"+j.Operand(0), j.Operand(1))
	case "remote add":
		return j.Only() && says(j.Operand(1), "config", "--get-all", "remote."+j.Operand(0)+".url")
	}
	return false
}
