// Package op defines an operation: a name, a typed input, a typed output, an
// effect and one function. Flags, help, MCP schemas and validation all derive
// from that one declaration.
//
// The input is a struct whose tags describe each parameter:
//
//	json      its name over MCP; "-" keeps it to the command line
//	cli       its spellings on the command line (see [Spelling]); by default
//	          the JSON name as a flag; "-" keeps it to MCP
//	help      one short phrase, for people and models
//	usage     the phrase for people, where models need none or another
//	default   its value when absent
//	env       variables that override the default, first set one wins
//	enum      the allowed values, separated by commas
//	complete  what a shell offers for it: the name of a [Completion], or words
//	          separated by commas; by default the enum, or else file names
//	required  "true" if it must be given and not be blank
//	min, max  bounds on a number, or on the length of a text or list
//	unlisted  "true" if MCP accepts it but the schema spends no bytes on it
//	type      JSON types for the schema, where the Go type says too little
//	items     the same, for the items of a list
//
// The output is a struct that embeds [Done]. An operation never prints or exits.
package op

import (
	"context"
	"reflect"
	"sync"
)

// Effect is the furthest reach of an operation's changes.
type Effect int

// The effects, from the mildest.
const (
	Read Effect = iota
	LocalWrite
	RemoteWrite
)

// Spec is what an operation declares about itself.
type Spec struct {
	Command  string   // words on the command line, such as "scaffold skill"; empty for none
	Alias    string   // a first argument that stands for Command
	Tool     string   // name over MCP; empty for none
	Summary  string   // one line, for command lists and for models
	Doc      string   // more, for help and man pages
	Examples []string // arguments after the program's name

	Effect      Effect
	Destructive bool // it can remove what the user had
	OpenWorld   bool // it talks to other machines
	// Rehearses runs it under a dry run too: it reads [Call.DryRun], changes
	// nothing, and says what it would do. Other writes are not run at all.
	Rehearses bool

	// Overlaps lets a write start while others that its client sent are running.
	Overlaps bool

	// Codes, if set, adds "code" to a failure: its entry here, or else the usual code.
	Codes map[Code]Code
	// Lenient reports unknown MCP arguments in the result instead of refusing
	// the call.
	Lenient bool
	// Paged sends its text through the user's pager.
	Paged bool
	// SpeltSwitches lets a switch take "true" or "false" as the next word, as
	// programs that call it write one.
	SpeltSwitches bool
	// Wraps ends its own flags at its first argument, as env and sudo do: the rest
	// is another program's command line.
	Wraps bool
}

// Op is an operation, with its types erased.
type Op struct {
	Spec
	// Params describes the input. It is derived on first use, so that a run pays
	// only for the operation that it calls.
	Params func() Params
	Output reflect.Type

	newInput func() any
	run      func(context.Context, *Call) (Result, error)
}

// New declares an operation.
func New[In any, Out Result](spec Spec, run func(context.Context, *Call, *In) (Out, error)) *Op {
	return &Op{
		Spec:     spec,
		Params:   sync.OnceValue(func() Params { return ParamsOf(reflect.TypeFor[In]()) }),
		Output:   reflect.TypeFor[Out](),
		newInput: func() any { return new(In) },
		run: func(ctx context.Context, c *Call) (Result, error) {
			out, err := run(ctx, c, c.Input.(*In))
			if err != nil {
				return nil, err
			}
			return out, nil
		},
	}
}

// Name returns the tool's name, or else the command's.
func (o *Op) Name() string {
	if o.Tool != "" {
		return o.Tool
	}
	return o.Command
}

// NewInput returns a pointer to an empty input.
func (o *Op) NewInput() any { return o.newInput() }

// Mildest returns the mildest effect that the operation is worth offering for.
// One that can destroy is a writer, even if some of its calls only read.
func (o *Op) Mildest() Effect {
	switch _, lowers := o.newInput().(lowering); {
	case !lowers:
		return o.Effect
	case o.Destructive:
		return min(LocalWrite, o.Effect)
	}
	return Read
}

// Toolset is a group of operations that is served, or not, as a whole.
type Toolset struct {
	Name         string
	Instructions string // teaches a model when to use the tools
	Ops          []*Op
	Prompts      []Prompt
	Resources    []Resource
	// Groups has the summary of each word that leads to commands, such as "pr".
	Groups      map[string]string
	Completions []Completion
	// DescribedIn names the binary whose manual has its pages, if that is another.
	DescribedIn string

	// OnRequest serves it only when --toolsets names it. Its commands are
	// always on the command line.
	OnRequest bool
	// Privileged marks tools that run programs or sign with the operator's
	// credentials. Over HTTP they are served only when --toolsets names them,
	// and only with authentication. Toolsets may share a name, so that the rest
	// of a group is served meanwhile.
	Privileged bool
}

// Prompt is a task that a person can hand to a model.
type Prompt struct {
	Name, Summary string
	// Op supplies the text, and its parameters are the prompt's arguments.
	Op *Op
}

// Resource is a document that an MCP client can attach.
type Resource struct {
	// URI may hold {variables}, which become the operation's arguments.
	URI           string
	Name, Summary string
	MIMEType      string // of the operation's text; text/plain if empty
	Op            *Op
}
