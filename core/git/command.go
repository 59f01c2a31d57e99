// Package git runs the user's git, and finds repositories.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/secret"
)

// Failed is the code of an error from git itself.
const Failed op.Code = "GIT_OPERATION_FAILED"

// Runner runs git. A child never inherits standard input or output, which may
// be an MCP stream.
type Runner struct {
	Dir   string
	Env   []string // added to the process's
	Stdin io.Reader
	// Progress, if set, is also given what git writes to standard error.
	Progress io.Writer
}

// Error is a git command that ended with a status other than zero.
type Error struct {
	Command string
	Status  int
	Stderr  string // with credentials masked
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s ended with status %d", e.Command, e.Status)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Unwrap gives the error its code.
func (e *Error) Unwrap() error { return &op.Error{Code: Failed} }

// Stream runs git and copies its output to w.
func (r Runner) Stream(ctx context.Context, w io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, proc.Locate("git"), args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Dir, r.Stdin, w, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"}, r.Env)
	if r.Progress != nil {
		cmd.Stderr = io.MultiWriter(&stderr, r.Progress)
	}
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case exited:
		message, _ := secret.Mask(strings.TrimSpace(stderr.String()))
		return &Error{subcommand(args), exit.ExitCode(), message}
	case errors.Is(err, exec.ErrNotFound):
		return op.Errorf(Failed, "git is not installed, or not on PATH").Hintf("install git 2.31 or later")
	}
	return err
}

// IsShallow reports whether the repository lacks the start of its history.
func (r Runner) IsShallow(ctx context.Context) bool {
	answer, _ := r.Output(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

func subcommand(args []string) string {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || args[i-1] != "-c") {
			return arg
		}
	}
	return ""
}

// Output runs git and returns what it printed, less the last newline.
func (r Runner) Output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.Stream(ctx, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Unattended is Output for a command that reaches a remote: git can prompt for
// nothing, and all that it started ends with ctx. Its output is left whole.
func (r Runner) Unattended(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	status, err := proc.Command{Name: "git", Args: args, Dir: r.Dir, Env: r.Env, Stdout: &stdout, Stderr: &stderr}.Run(ctx)
	if err == nil && status != 0 {
		message, _ := secret.Mask(strings.TrimSpace(stderr.String()))
		err = &Error{subcommand(args), status, message}
	}
	return stdout.String(), err
}

// Records runs git and returns its NUL-terminated records.
func (r Runner) Records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
