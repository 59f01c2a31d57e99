// Package proc runs a program unattended: without a shell, without a terminal
// to prompt on, and with an end that takes its descendants along.
package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// grace is how long a program has to remove its lock files once told to end.
const grace = 2 * time.Second

// Command is a program to run.
type Command struct {
	Name           string
	Args           []string
	Dir            string
	Env            []string // added to [Environ]
	Stdin          string
	Stdout, Stderr io.Writer
}

// Run returns the program's exit status. If ctx ends first, so does the whole
// process group, and the error is the context's; what was written stays.
func (c Command) Run(ctx context.Context) (status int, err error) {
	cmd := exec.CommandContext(ctx, Locate(c.Name), c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, append(Environ(), c.Env...), c.Stdout, c.Stderr
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	var told time.Time
	cmd.SysProcAttr, cmd.WaitDelay = ownGroup(), grace
	cmd.Cancel = func() error {
		told = time.Now()
		return terminate(cmd.Process)
	}
	err = cmd.Run()
	switch {
	case !told.IsZero():
		killSurvivors(cmd.Process, told.Add(grace))
		return -1, ctx.Err()
	case cmd.ProcessState == nil:
		return -1, err
	case cmd.ProcessState.Success() && err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return -1, err // a daemon that a hook left holding the pipes is no failure
	}
	return exitStatus(cmd.ProcessState), nil
}

// Interruptible returns a context that ends when the process is told to, so that
// it can first end its children and finish what it must.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

var located sync.Map

// Locate returns a program's path, or its name if there is none. As a shell does,
// it searches PATH once for each, which spares a server's every later call.
func Locate(name string) string {
	if path, known := located.Load(name); known {
		return path.(string)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return name
	}
	located.Store(name, path)
	return path
}

// Unattended stops git, gh and ssh from waiting for a person, and has them
// write plain English.
var Unattended = []string{
	"GIT_EDITOR=:", "GIT_SEQUENCE_EDITOR=:", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0",
	"GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	"GH_PROMPT_DISABLED=1", "GH_PAGER=cat", "GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
	"NO_COLOR=1", "LANGUAGE=en",
}

// Environ returns the process's environment as a child gets it. Tracing is
// left out because it prints credentials.
func Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		switch name {
		case "GIT_CURL_VERBOSE", "GH_DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE":
			return true
		}
		return strings.HasPrefix(name, "GIT_TRACE")
	})
	return append(env, Unattended...)
}
