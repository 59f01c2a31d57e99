package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

// options are the flags that every command takes.
type options struct {
	JSON bool `json:"json" help:"print the result as JSON"`
	guard.Settings
}

// invocation is one run of one command.
type invocation struct {
	program *Program
	op      *op.Op
	input   any
	options options
	filters filters
	slots   []*slot
	help    bool
	// The errors in the environment: in the settings, and in the input.
	misset, invalid error
}

func newInvocation(p *Program, o *op.Op) *invocation {
	inv := &invocation{program: p, op: o, input: o.NewInput()}
	common := op.ParamsOf(reflect.TypeFor[options]())
	inv.slots = slices.Concat(slotsOf(o.Params(), inv.input), slotsOf(common, &inv.options))
	if p.JQ != nil {
		for _, s := range slotsOf(op.ParamsOf(reflect.TypeFor[filters]()), &inv.filters) {
			if !inv.isLongFlag(s.Label()) { // a command's own flag of that name wins
				inv.slots = append(inv.slots, s)
			}
		}
	}
	inv.misset, inv.invalid = common.SetDefaults(&inv.options), o.Params().SetDefaults(inv.input)
	return inv
}

func (inv *invocation) command(act action) *cli.Command {
	command := &cli.Command{
		Usage: inv.op.Summary,
		Action: func(c *cli.Context) error {
			if err := inv.bind(c.Args().Slice()); err != nil {
				return usageError{inv.op.Command, err}
			}
			return act(inv, c.Context)
		},
		OnUsageError: func(_ *cli.Context, err error, _ bool) error { return usageError{inv.op.Command, err} },
	}
	for _, s := range inv.slots {
		// urfave/cli's work grows with the square of the flags that it is given.
		if !s.Positional && (s.typed || inv.help) {
			command.Flags = append(command.Flags, s.flag(inv.help))
		}
	}
	if inv.help {
		command.UsageText, command.Description = inv.synopsis(), inv.description()
	}
	return command
}

// argumentReader is an input whose arguments may say more than their parameters
// hold, as a link does. It keeps the rest, and returns the parameter's part.
type argumentReader interface {
	Argument(param, typed string) string
}

// bind sets the positional parameters, and checks that none required is missing.
func (inv *invocation) bind(args []string) error {
	for _, s := range inv.slots {
		if !s.Positional || len(args) == 0 {
			continue
		}
		taken := args[:1]
		if s.Rest {
			taken = args
		}
		args = args[len(taken):]
		if !s.param.IsList() {
			taken = []string{strings.Join(taken, " ")}
		}
		for _, value := range taken {
			if in, ok := inv.input.(argumentReader); ok {
				value = in.Argument(s.param.Name, value)
			}
			if err := s.Set(value); err != nil {
				return fmt.Errorf("%s %w", s.Label(), err)
			}
		}
	}
	var faults []string
	if len(args) > 0 {
		faults = append(faults, fmt.Sprintf("unexpected argument %q", args[0]))
	}
	if i := slices.IndexFunc(inv.slots, func(s *slot) bool { return s.param.Required && !inv.isGiven(s.param) }); i >= 0 {
		faults = append(faults, inv.slots[i].Label()+" is required")
	}
	if faults != nil {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

// takeVariables sets what neither a flag nor the environment has.
func (inv *invocation) takeVariables(ctx context.Context, process *op.Scope) error {
	if inv.program.Variables == nil {
		return nil
	}
	variables, err := inv.program.Variables(ctx, process)
	if err != nil {
		return err
	}
	for _, s := range inv.slots {
		for _, name := range s.param.Env {
			if variables[name] == "" || strings.TrimSpace(os.Getenv(name)) != "" || inv.isGiven(s.param) {
				continue
			}
			if err := s.Set(variables[name]); err != nil {
				return fmt.Errorf("the setting for %s %w", s.Label(), err)
			}
		}
	}
	return nil
}

func (inv *invocation) isGiven(p *op.Param) bool {
	return slices.ContainsFunc(inv.slots, func(s *slot) bool { return s.param == p && s.given })
}

func (inv *invocation) execute(ctx context.Context) error {
	var scope op.Scope
	defer scope.Close()
	if err := inv.takeVariables(ctx, &scope); err != nil {
		return usageError{inv.op.Command, err}
	}
	policy, err := guard.NewPolicy(inv.options.Settings, inv.program.Toolsets)
	if err = cmp.Or(inv.misset, err, inv.program.checkVariables(), inv.filters.compile(inv.program, inv.op)); err != nil {
		return usageError{inv.op.Command, err}
	}
	*op.Kept[guard.Policy](&scope) = policy // for the mcp command
	bar := newProgressBar(os.Stderr)
	call := &op.Call{
		Op:       inv.op,
		Input:    inv.input,
		Invalid:  cmp.Or(inv.invalid, inv.op.Params().Validate(inv.input)),
		Terminal: &op.Terminal{In: os.Stdin, Out: os.Stdout},
		Progress: bar.update,
		Session:  &scope,
		Process:  &scope,
	}
	result, err := policy.Guard(op.Run)(ctx, call)
	bar.clear()
	if inv.op.Command == mcpCommand && err != nil && op.AsError(err).Code == op.InvalidInput {
		e := op.AsError(err)
		return usageError{mcpCommand, errors.New(strings.TrimSuffix(e.Message+"; "+e.Hint, "; "))}
	}
	return inv.report(result, err, call.Meta)
}
