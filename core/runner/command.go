package runner

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
)

// InvalidCwd is the code that the SMCP plugins give a folder that is not there.
const InvalidCwd op.Code = "INVALID_CWD"

const maxStdin = 64 << 20

// commandInput is the run command's: the SMCP plugins' flags, and ours.
type commandInput[P Program] struct {
	Words          []string `json:"-" cli:"ARGS..." usage:"the command and its options; they follow all of these flags"`
	Command        string   `json:"command" help:"the arguments as one line, with shell quoting"`
	Subcommand     string   `json:"subcommand" help:"more of that line"`
	Args           []string `json:"args" cli:"--args..." help:"more arguments, word by word"`
	Cwd            string   `json:"cwd" help:"run in this folder"`
	Stdin          bool     `json:"stdin" help:"pass standard input on"`
	Timeout        float64  `json:"timeout" min:"0" max:"86400" help:"seconds to allow: 30, or 600 for a transfer"`
	Confirm        bool     `json:"confirm" help:"allow a command that destroys work"`
	NonInteractive bool     `json:"non_interactive" help:"add --yes if the command takes it"`
	Page           string   `json:"page" help:"show more of an earlier command's output"`
}

// WantsJSON is true for the plugins' flags, whose callers read nothing else.
func (in *commandInput[P]) WantsJSON() bool {
	return in.Command != "" || in.Subcommand != "" || in.Args != nil
}

// Effect is that of the command.
func (in *commandInput[P]) Effect() op.Effect {
	request, _ := in.request() // without arguments, it has none
	return request.Effect()
}

func (in *commandInput[P]) request() (*writeRequest[P], error) {
	r := &writeRequest[P]{Request[P]{Timeout: in.Timeout, Page: in.Page}, in.Confirm}
	var program P
	lines, args := []string{in.Command, in.Subcommand}, in.Args
	if len(args) == 1 && holdsOptions(args[0]) {
		// Unless it is the value that the command's last option still lacks.
		words, _ := Split(in.Command)
		if _, err := program.Check(words); err == nil {
			lines, args = append(lines, args[0]), nil
		}
	}
	for _, line := range lines {
		words, err := Split(line)
		if err != nil {
			return &writeRequest[P]{}, op.Errorf(ExecutionError, "the command cannot be read: %v", err).Hintf("close the quote, or put a backslash before it")
		}
		r.Args = append(r.Args, words...)
	}
	r.Args = slices.Concat(r.Args, args, in.Words)
	if line, err := program.Check(r.words()); err == nil && in.NonInteractive && line.Takes("yes") && !line.Has("yes") && line.Dashes < 0 {
		r.Args = append(r.Args, "--yes")
	}
	return r, nil
}

// holdsOptions reports whether a word is really a line, such as "--oneline -3".
func holdsOptions(word string) bool {
	first, _, several := strings.Cut(word, " ")
	return several && len(first) > 1 && first[0] == '-' && !strings.Contains(first, "=")
}

func runCommand[P Program](m Manual) *op.Op {
	var program P
	return op.New(op.Spec{
		Command:  "run",
		Summary:  "Run " + program.Name() + " behind the guard.",
		Doc:      "Only listed commands and options run. With --command, --subcommand or --args the result is JSON, as an SMCP server expects.",
		Examples: m.Examples,
		Effect:   op.RemoteWrite, Destructive: true, OpenWorld: true, Rehearses: true, SpeltSwitches: true, Wraps: true,
	}, func(ctx context.Context, c *op.Call, in *commandInput[P]) (op.Result, error) {
		// The child is in a group of its own, where Ctrl-C does not reach it.
		ctx, stop := proc.Interruptible(ctx)
		defer stop()
		started := time.Now()
		r, dir, err := in.run(ctx, c)
		given := received{in.Command, in.Subcommand, in.Args}
		if in.Cwd == "" {
			return pluginForm(r, err, started, commandContext{r.Command, nil, given})
		}
		return pluginForm(r, err, started, commandContext{r.Command, &dir, given})
	})
}

func (in *commandInput[P]) run(ctx context.Context, c *op.Call) (_ *Result, dir string, _ error) {
	request, err := in.request()
	if err != nil {
		return &Result{}, "", err
	}
	dir, err = disk.Absolute(in.Cwd)
	if err = cmp.Or(err, c.Allowed(dir)); err != nil {
		return &Result{}, dir, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return &Result{}, dir, op.Errorf(InvalidCwd, "%s is not a folder", dir).Hintf("give the path of a folder that exists")
	}
	if in.Stdin {
		data, err := io.ReadAll(io.LimitReader(c.Terminal.In, maxStdin+1))
		if len(data) > maxStdin {
			err = op.BadField("stdin", "must be at most %d bytes", maxStdin)
		}
		if err != nil {
			return &Result{}, dir, err
		}
		request.Stdin = string(data)
	}
	r, err := execute(ctx, c, request, disk.Resolve("", dir))
	return r, dir, err
}
