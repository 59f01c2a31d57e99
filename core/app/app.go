// Package app makes a command-line program of operations.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
	"gcc-toolkit/core/text"
)

// Program is one binary.
type Program struct {
	Name     string // as typed, such as "git gcc"
	Summary  string
	Doc      string   // opens its manual
	Examples []string // a first tour, as arguments after Name
	Server   string   // its name to MCP clients
	Toolsets []op.Toolset
	// Entry is the name that setup registers the server under. With Hooks, it also
	// installs the hooks of the memory toolset.
	Entry string
	Hooks bool
	// ServeAlias is a first argument that stands for "mcp".
	ServeAlias string
	// Variables, if set, supplies values for the variables that are unset.
	Variables func(ctx context.Context, process *op.Scope) (map[string]string, error)
	// JQ and Template, when set, give every command the flag of that name.
	JQ, Template Filter
}

// Filter compiles an expression into a function that prints a JSON result.
type Filter func(expression string) (func(out io.Writer, result []byte) error, error)

// The exit codes.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// version is set when a release is built.
var version string

// Version returns the release, or what the toolchain knows of the source.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}

// usageError is a command line that cannot be understood.
type usageError struct {
	command string
	cause   error
}

func (e usageError) Error() string { return e.cause.Error() }
func (e usageError) Unwrap() error { return e.cause }

// errReported ends a run whose failure has been shown.
var errReported = errors.New("reported")

// Main runs the program on the process's arguments and returns its exit code.
func (p *Program) Main() int {
	proc.Withhold()
	if len(os.Args) > 2 && os.Args[1] == completeCommand {
		return p.complete(context.Background(), os.Args[2:], os.Stdout)
	}
	err := p.run(context.Background(), os.Args[1:], (*invocation).execute)
	if err == nil {
		return exitOK
	}
	if errors.Is(err, errReported) {
		return exitFailed
	}
	usage, _ := errors.AsType[usageError](err)
	hint := cmp.Or(op.AsError(err).Hint, "see '"+strings.TrimSpace(p.Name+" "+usage.command)+" -h'")
	fmt.Fprintf(os.Stderr, "error: %s\nhint: %s\n", text.Visible(err.Error()), text.Visible(hint))
	return exitUsage
}

// Binary returns the name of the program's file, such as "git-gcc".
func (p *Program) Binary() string { return strings.ReplaceAll(p.Name, " ", "-") }

// Commands returns the operations that have a command.
func (p *Program) Commands() []*op.Op {
	var ops []*op.Op
	for _, set := range p.Toolsets {
		ops = append(ops, set.Ops...)
	}
	ops = slices.DeleteFunc(ops, func(o *op.Op) bool { return o.Command == "" })
	return append(ops, p.setupCommand(), p.serveCommand(), audit.VerifyCommand())
}

// Parse checks a command line, and runs nothing.
func (p *Program) Parse(args []string) error {
	return p.run(context.Background(), args, func(inv *invocation, _ context.Context) error {
		return inv.op.Params().Validate(inv.input)
	})
}

// action is what is done with a command line that was understood.
type action func(*invocation, context.Context) error

func (p *Program) run(ctx context.Context, args []string, act action) error {
	if len(args) > 1 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "-h")
	}
	root := &cli.App{
		Name:           p.Name,
		HelpName:       p.Name,
		Usage:          p.Summary,
		UsageText:      p.Name + " COMMAND [FLAGS]",
		Version:        Version(),
		Action:         p.noSuchCommand(""),
		ExitErrHandler: func(*cli.Context, error) {}, // Main picks the exit code
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return err },
	}
	ops := p.Commands()
	for _, o := range ops {
		if o.Alias != "" && len(args) > 0 && args[0] == o.Alias {
			args = append(strings.Fields(o.Command), args[1:]...)
		}
	}
	chosen := choose(ops, args)
	if chosen == nil {
		for _, o := range ops {
			root.Commands = p.addCommand(root.Commands, "", strings.Fields(o.Command), &cli.Command{Usage: o.Summary})
		}
		return root.RunContext(ctx, append([]string{p.Name}, args...))
	}

	// Only the command that runs is given its flags.
	words := strings.Fields(chosen.Command)
	inv := newInvocation(p, chosen)
	rest, err := inv.normalize(args[len(words):])
	if err != nil {
		return usageError{chosen.Command, err}
	}
	root.Commands = p.addCommand(nil, "", words, inv.command(act))
	return root.RunContext(ctx, slices.Concat([]string{p.Name}, words, rest))
}

// choose returns the operation with the longest command that args start with.
func choose(ops []*op.Op, args []string) (chosen *op.Op) {
	for _, o := range ops {
		words := strings.Fields(o.Command)
		if len(words) <= len(args) && slices.Equal(words, args[:len(words)]) && (chosen == nil || len(o.Command) > len(chosen.Command)) {
			chosen = o
		}
	}
	return chosen
}

// addCommand puts leaf into a tree of commands, at the path of words.
func (p *Program) addCommand(tree []*cli.Command, parent string, words []string, leaf *cli.Command) []*cli.Command {
	path := strings.TrimSpace(parent + " " + words[0])
	if len(words) == 1 {
		leaf.Name, leaf.HideHelpCommand = words[0], true
		return append(tree, leaf)
	}
	i := slices.IndexFunc(tree, func(c *cli.Command) bool { return c.Name == words[0] })
	if i < 0 {
		i = len(tree)
		tree = append(tree, &cli.Command{
			Name: words[0], Usage: p.GroupSummary(path), UsageText: p.Name + " " + path + " COMMAND [FLAGS]",
			HideHelpCommand: true, Action: p.noSuchCommand(path),
		})
	}
	tree[i].Subcommands = p.addCommand(tree[i].Subcommands, path, words[1:], leaf)
	return tree
}

// GroupSummary describes the commands that start with some words.
func (p *Program) GroupSummary(words string) string {
	for _, set := range p.Toolsets {
		if summary, ok := set.Groups[words]; ok {
			return summary
		}
	}
	return ""
}

func (p *Program) noSuchCommand(group string) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return usageError{group, errUnknownCommand(strings.TrimSpace(p.Name+" "+group), c.Args().First(), c.Command.Subcommands)}
		}
		show := cli.ShowSubcommandHelp
		if group == "" {
			show = cli.ShowAppHelp
		}
		return errors.Join(show(c), usageError{group, errors.New("a command is needed")})
	}
}
