package app

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/setup"
)

// values returns what can be offered for a parameter, and false if it is any text.
func (inv *invocation) values(ctx context.Context, param *op.Param, prefix string) (op.Choices, bool) {
	switch {
	case strings.Contains(param.Complete, ","):
		return op.ChoicesOf(op.SplitList(param.Complete)...), true
	case param.Complete == "":
		return op.ChoicesOf(param.Enum...), param.Enum != nil
	}
	in := &op.Partial{Prefix: prefix}
	if where, ok := inv.input.(interface{ Folder() string }); ok {
		in.Directory = where.Folder()
	}
	settings := inv.options.Settings
	settings.TrustLevel, settings.Toolsets = guard.Trust(op.Read).String(), nil
	policy, err := guard.NewPolicy(settings, inv.program.Toolsets)
	if err != nil {
		return nil, true
	}
	var scope op.Scope
	defer scope.Close()
	call := &op.Call{Op: inv.program.Completion(param.Complete), Input: in, Progress: func(_, _ int64) {}, Session: &scope, Process: &scope}
	result, _ := policy.Guard(op.Run)(ctx, call) // a key press is no time for an error
	choices, _ := result.(op.Choices)
	return choices, true
}

// Completion returns the operation that a complete tag names, or nil.
func (p *Program) Completion(name string) *op.Op {
	for _, set := range p.Toolsets {
		for _, c := range set.Completions {
			if c.Name == name {
				return c.Op
			}
		}
	}
	switch name {
	case "remote":
		return gitLines("remote")
	case "git-branch":
		return gitLines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	case "client":
		return listing(clientChoices)
	case "toolset":
		return listing(p.toolsetChoices)
	}
	return nil
}

func gitLines(args ...string) *op.Op {
	return op.New(op.Spec{}, func(ctx context.Context, c *op.Call, _ *op.Partial) (op.Choices, error) {
		out, err := git.Runner{Dir: c.Dir}.Output(ctx, args...)
		return op.ChoicesOf(strings.Fields(out)...), err
	})
}

func listing(list func() op.Choices) *op.Op {
	return op.New(op.Spec{}, func(context.Context, *op.Call, *op.Partial) (op.Choices, error) { return list(), nil })
}

func clientChoices() (choices op.Choices) {
	for _, client := range setup.Clients() {
		choices = append(choices, op.Choice{Value: client.Name, About: client.Title})
	}
	return choices
}

func (p *Program) toolsetChoices() op.Choices {
	names := []string{"all"}
	for _, set := range p.Toolsets {
		names = append(names, set.Name)
	}
	slices.Sort(names)
	return op.ChoicesOf(slices.Compact(names)...)
}
