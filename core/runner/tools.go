package runner

import (
	"context"
	"os"
	"slices"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
)

// Request is a command for the program P, as the read tool takes it.
type Request[P Program] struct {
	Args    []string `json:"args" usage:"the arguments, word by word"`
	Cwd     string   `json:"cwd" usage:"run in this folder"`
	Stdin   string   `json:"stdin" usage:"its standard input"`
	Timeout float64  `json:"timeout" min:"0" max:"86400" help:"seconds"`
	DryRun  bool     `json:"dry_run" usage:"check the command, and do not run it"`
	Page    string   `json:"page" help:"a next_page, instead of args"`
}

// Folder returns the folder as the caller gave it.
func (r *Request[P]) Folder() string { return r.Cwd }

// writeRequest is a command for the run tool.
type writeRequest[P Program] struct {
	Request[P]
	Confirm bool `json:"confirm" help:"the user agreed to destroy work"`
}

// Effect is that of the command. One that will not run has none.
func (r *writeRequest[P]) Effect() op.Effect {
	var program P
	line, err := program.Check(r.words())
	if err != nil || r.DryRun || r.Page != "" {
		return op.Read
	}
	return line.Effect
}

// words returns the arguments, less the program's name if they start with it.
func (r *Request[P]) words() []string {
	var program P
	if len(r.Args) > 0 && r.Args[0] == program.Name() {
		return r.Args[1:]
	}
	return r.Args
}

// Manual describes a program's operations.
type Manual struct {
	Read, Run string // the summaries of the two tools
	Examples  []string
	Remote    bool // its reads talk to other machines
}

// Ops returns the two tools of a program, and its commands.
func Ops[P Program](m Manual) []*op.Op {
	var program P
	name := program.Name()
	read := op.New(op.Spec{Tool: name + "_read", Summary: m.Read, OpenWorld: m.Remote},
		func(ctx context.Context, c *op.Call, in *Request[P]) (*Result, error) {
			return partial(execute(ctx, c, &writeRequest[P]{Request: *in}, c.Dir))
		})
	run := op.New(op.Spec{Tool: name + "_run", Summary: m.Run, Effect: op.RemoteWrite, Destructive: true, OpenWorld: true, Rehearses: true},
		func(ctx context.Context, c *op.Call, in *writeRequest[P]) (*Result, error) {
			return partial(execute(ctx, c, in, c.Dir))
		})
	return []*op.Op{read, run, runCommand[P](m), describeCommand(name), installCommand(name)}
}

// partial attaches the output of a command that ran to its error. A model
// knows what it asked for, so the command is not repeated.
func partial(r *Result, err error) (*Result, error) {
	if !r.DryRun {
		r.Command, r.Args = "", nil
	}
	if err == nil || r.Success == nil {
		return r, err
	}
	e := op.AsError(err)
	e.Partial = r
	return nil, e
}

// execute always returns a result, with as much as is known.
func execute[P Program](ctx context.Context, c *op.Call, in *writeRequest[P], dir string) (*Result, error) {
	var program P
	r := &Result{}
	if in.Page != "" {
		p, view, err := readPage(in.Page)
		if err == nil {
			r.Success = new(true)
			r.setStdout(program, view, p)
		}
		return r, err
	}
	r.describe(program.Name(), in.words())
	line, err := program.Check(in.words())
	if err != nil {
		return r, err
	}
	j := &Job{Line: line, Call: c, Dir: dir, Stdin: in.Stdin, ReadTool: c.Op.Effect == op.Read, Started: time.Now(), program: program}
	if j.ReadTool && line.Effect != op.Read {
		return r, Refuse("this form of %s %s does more than read", program.Name(), line.Command).Hintf("use %s_run", program.Name())
	}
	defer func() { _ = os.RemoveAll(j.Scratch) }() // it is among the temporary files
	if err := j.prepare(ctx); err != nil {
		return r, err
	}
	if in.Confirm && line.Destroys != "" && line.Takes("yes") && !line.Has("yes") {
		line.Prepend("--yes")
	}
	unconfirmed := line.Destroys != "" && !in.Confirm
	if in.DryRun || c.DryRun && (c.Terminal != nil || line.Effect != op.Read) {
		if r.DryRun = true; unconfirmed {
			r.Notes = []string{line.Destroys + " destroys work, and will need confirm"}
		}
		return r, nil
	}
	if unconfirmed {
		return r, op.Errorf(NeedsConfirm, "%s %s can destroy work", program.Name(), line.Destroys).
			Hintf("if the user wants that, repeat the call with confirm")
	}

	timeout := time.Duration(in.Timeout * float64(time.Second))
	if timeout == 0 {
		if timeout = UsualTimeout; j.Slow {
			timeout = slowTimeout
		}
	}
	attempt, verdict, err := j.run(ctx, timeout)
	if err != nil {
		return r, err
	}
	return r, j.report(r, attempt, verdict, timeout)
}

// describe records the command as it can be typed again, less its credentials.
func (r *Result) describe(name string, args []string) {
	r.Args = slices.Concat([]string{name}, args)
	for i, arg := range r.Args {
		r.Args[i], _ = secret.Mask(arg)
	}
	r.Command = Join(r.Args)
}
