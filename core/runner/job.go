// Package runner lets an agent run another program, git or gh, behind an
// allow-list, and tells it truthfully what happened.
package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
)

// Program is what is particular to one program. Its zero value must work.
type Program interface {
	Name() string
	// Check applies the allow-list. It looks at nothing but args.
	Check(args []string) (*Line, error)
	// Prepare checks the job against the place where it runs, and adapts it.
	Prepare(context.Context, *Job) error
	// Judge says what an attempt amounts to. It may ask the program.
	Judge(context.Context, *Job, *Attempt) Verdict
	// Parse returns a page of a [Job.View] as data, or nil, and the text that
	// the data does not cover.
	Parse(view, page string) (data any, rest string)
}

// Job is one command on its way to being run.
type Job struct {
	*Line
	Call  *op.Call
	Dir   string
	Repo  *git.Repo // nil outside one
	Root  string    // the worktree, or else Dir: where files must be
	Stdin string
	// ReadTool is set for the tool that clients allow for good.
	ReadTool bool
	Started  time.Time

	// Prepare sets the rest.
	Env     []string
	Secrets []string // masked wherever they appear
	Notes   []string // for the caller
	View    string   // names the format that was asked for
	Slow    bool     // it moves a repository, and gets more time
	Scratch string   // a folder to remove afterwards

	program Program
}

// Attempt is one run of a job's command.
type Attempt struct {
	Status         int
	Stdout, Stderr string // the first page of each
	TimedOut       bool

	stdout, stderr page
	masked         int
}

// UsualTimeout is the time for a command that moves no repository.
const UsualTimeout = 30 * time.Second

const (
	slowTimeout = 10 * time.Minute
	maxAttempts = 3
	firstPause  = 250 * time.Millisecond
)

// Ask runs the program for the runner's own information. It reports whether
// that succeeded.
func (j *Job) Ask(ctx context.Context, args ...string) (string, bool) {
	ctx, cancel := context.WithTimeout(ctx, UsualTimeout)
	defer cancel()
	var out strings.Builder
	status, err := proc.Command{Name: j.program.Name(), Args: args, Dir: j.Dir, Env: j.Env, Stdout: &out}.Run(ctx)
	return strings.TrimSuffix(out.String(), "\n"), err == nil && status == 0
}

// prepare runs every check that needs the file system.
func (j *Job) prepare(ctx context.Context) error {
	if j.Effect != op.Read && disk.InGitDir(j.Dir) {
		return Refuse("%s is among git's own files", j.Dir).Hintf("give a folder of the worktree as cwd")
	}
	repo, err := git.Find(ctx, j.Dir)
	if j.Root = j.Dir; err == nil {
		j.Repo, j.Root = repo, cmp.Or(repo.Top, repo.GitDir)
	} else if !errors.Is(err, git.ErrNoRepo) {
		return err
	}
	if err := j.program.Prepare(ctx, j); err != nil {
		return err
	}
	for _, file := range slices.Concat(j.Files, j.Outputs) {
		if err := j.confine(file); err != nil {
			return err
		}
	}
	for _, file := range j.Outputs {
		if disk.IsFile(disk.Resolve(j.Dir, file)) {
			j.Destroys = j.Command + " over " + file
		}
	}
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		j.Secrets = append(j.Secrets, os.Getenv(name))
	}
	// Hiding a short value would garble the words that happen to hold it.
	j.Secrets = slices.DeleteFunc(j.Secrets, func(s string) bool { return len(s) < 6 })
	return nil
}

// run attempts the command until a verdict stands.
func (j *Job) run(ctx context.Context, timeout time.Duration) (*Attempt, Verdict, error) {
	for n := 1; ; n++ {
		attempt, err := j.attempt(ctx, timeout)
		if err != nil {
			return nil, Verdict{}, err
		}
		verdict := j.program.Judge(ctx, j, attempt)
		if !verdict.Retry || attempt.TimedOut || n == maxAttempts {
			return attempt, verdict, nil
		}
		if err := op.Sleep(ctx, firstPause<<(n-1)); err != nil {
			return nil, Verdict{}, err
		}
	}
}

func (j *Job) attempt(ctx context.Context, timeout time.Duration) (*Attempt, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	name := j.program.Name()
	stdout, stderr := &capture{secrets: j.Secrets}, &capture{secrets: j.Secrets}
	status, err := proc.Command{
		Name: name, Args: append(strings.Fields(j.Command), j.Args...),
		Dir: j.Dir, Env: j.Env, Stdin: j.Stdin, Stdout: stdout, Stderr: stderr,
	}.Run(limited)
	a := &Attempt{Status: status, TimedOut: errors.Is(err, context.DeadlineExceeded), stdout: stdout.finish(j.View), stderr: stderr.finish("")}
	a.Stdout, a.Stderr, a.masked = string(a.stdout.data), string(a.stderr.data), stdout.masked+stderr.masked
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, op.Errorf(ExecutionError, "%s is not installed, or not on PATH", name).Hintf("install %s", name)
	case err != nil && !a.TimedOut:
		return nil, op.Errorf(ExecutionError, "%s could not be run: %v", name, err).Hintf("pass long text as stdin")
	}
	return a, nil
}
