package op

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"
)

// Call is one invocation of an operation.
type Call struct {
	Op    *Op
	Input any // pointer to the operation's input
	// Invalid is why the arguments were refused, if they were. Such a call still
	// passes through the guards, so that it is limited and recorded.
	Invalid error
	// Arguments is the input as an MCP client sent it, and Client is who that
	// proved to be over HTTP.
	Arguments []byte
	Client    string
	// Shared says that the call came to a server that many clients use.
	Shared bool

	// Dir is the folder to work in: absolute, with symlinks resolved.
	Dir string
	// Allowed returns an error for a path that the call must not reach. It
	// resolves symlinks, and the path need not exist. Dir has passed it.
	Allowed func(path string) error
	// Mapped returns an absolute path, then what the path map makes of it.
	Mapped func(path string) []string
	// Frozen forbids even the upkeep that reads normally do. It is set under
	// the readonly trust level and under a dry run.
	Frozen bool
	// DryRun tells an operation that [Spec.Rehearses] to change nothing.
	DryRun bool
	// Meta is added to the result over MCP.
	Meta Meta

	// Terminal is nil over MCP. With it, the caller is the user's shell.
	Terminal *Terminal
	// Ask puts a yes-or-no question to the person behind an MCP client, and is nil
	// if there is no way to. An error is no answer. It may be [ErrAsked].
	Ask func(ctx context.Context, key, question string) (yes bool, err error)
	// Progress reports long work. A total of zero is unknown.
	Progress func(done, total int64)

	// Session lasts as long as one MCP connection or one command; Process is
	// shared by all sessions.
	Session, Process *Scope
}

// ErrAsked says that a question travels with the reply. The operation must
// return it, and is called again, when asking by the same key gives the answer.
var ErrAsked = errors.New("a person has been asked")

// Terminal is the standard streams of a command, for operations whose data is
// too large to pass as a value.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// lowering is an input that can ask for less than its operation's effect.
type lowering interface{ Effect() Effect }

// Effect is the operation's effect, or the milder one that this input asks for.
func (c *Call) Effect() Effect {
	if in, ok := c.Input.(lowering); ok && c.Invalid == nil {
		return min(in.Effect(), c.Op.Effect)
	}
	return c.Op.Effect
}

// Notify tells the caller of something that happened on the way, whatever the
// outcome of the call. The same thing is told once.
func (c *Call) Notify(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(c.Meta.Notices, notice) {
		c.Meta.Notices = append(c.Meta.Notices, notice)
	}
}

// Where is embedded in the input of every operation that works in a folder.
type Where struct {
	Directory string `json:"directory" cli:"--directory -d" usage:"work in this folder"`
}

// Folder returns the folder as the caller gave it.
func (w Where) Folder() string { return w.Directory }

// Handler answers a call. Guards wrap one handler in another.
type Handler func(context.Context, *Call) (Result, error)

// Run is the innermost handler. A panic fails the call, not the process.
func Run(ctx context.Context, c *Call) (result Result, err error) {
	if c.Invalid != nil {
		return nil, c.Invalid
	}
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "operation", c.Op.Name(), "cause", cause, "stack", string(debug.Stack()))
			result, err = nil, fmt.Errorf("%s failed unexpectedly: %v", c.Op.Name(), cause)
		}
	}()
	return c.Op.run(ctx, c)
}
