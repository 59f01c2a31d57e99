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
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Dir, r.Stdin, w, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"}, r.Env)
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

// Records runs git and returns its NUL-terminated records.
func (r Runner) Records(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
