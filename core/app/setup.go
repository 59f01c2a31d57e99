package app

import (
	"context"
	"os"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/setup"
	"gcc-toolkit/core/text"
)

type setupInput struct {
	op.Where
	Client string `json:"-" cli:"CLIENT" complete:"client" usage:"an editor or agent; with none, all are listed"`
	User   bool   `json:"-" cli:"--user" usage:"for all your projects, not only this one"`
	Remove bool   `json:"-" cli:"--remove" usage:"take out what setup added"`
}

func (in *setupInput) Effect() op.Effect {
	if in.Client == "" {
		return op.Read
	}
	return op.LocalWrite
}

func (p *Program) setupCommand() *op.Op {
	return op.New(op.Spec{
		Command:  "setup",
		Summary:  "Register the MCP server, and its hooks, with an editor or agent.",
		Doc:      "Every other byte of the client's settings is kept. It can be run again, and --dry-run shows the change.",
		Examples: []string{"setup", "setup claude-code", "setup cursor --remove"},
		Effect:   op.LocalWrite, Rehearses: true,
	}, p.setUp)
}

func (p *Program) setUp(ctx context.Context, c *op.Call, in *setupInput) (op.Result, error) {
	if in.Client == "" {
		return clientsOutput{op.Done{Message: "Run '" + p.Name + " setup CLIENT' for one of these."}, setup.Clients()}, nil
	}
	server := setup.Server{Name: p.Entry, Command: strings.Fields(p.Name), Args: []string{"mcp"}, Hooks: p.Hooks, RootFlag: "--directory"}
	var err error
	if server.Binary, err = os.Executable(); err != nil {
		return nil, err
	}
	if repo, err := git.Find(ctx, c.Dir); err == nil && c.Allowed(repo.Top) == nil {
		server.Root = repo.Top
	}
	result, err := setup.Apply(server, in.Client, setup.Options{User: in.User, DryRun: c.DryRun, Remove: in.Remove})
	if err != nil {
		if failure := op.AsError(err); failure.Code != op.Internal {
			return nil, failure
		}
		return nil, op.Errorf(op.InvalidInput, "%v", err).Hintf("nothing was changed; '%s setup' lists the clients", p.Name)
	}
	return setupOutput{op.Done{Message: "The settings of " + result.Client}, result}, nil
}

type clientsOutput struct {
	op.Done
	Clients []setup.Client `json:"clients"`
}

func (out clientsOutput) Text(p *op.Page) {
	out.Done.Text(p)
	for _, client := range out.Clients {
		if client.Found {
			p.Line("  %-15s %s %s", client.Name, client.Title, op.Good.Of("(found)"))
		} else {
			p.Line("  %-15s %s", client.Name, client.Title)
		}
	}
}

type setupOutput struct {
	op.Done
	setup.Result
}

func (out setupOutput) Text(p *op.Page) {
	for _, file := range out.Files {
		if out.DryRun {
			p.Line("would be %s: %s", file.Action, file.Path)
		} else {
			p.Line("%s: %s", file.Action, file.Path)
		}
		if file.Preview != "" {
			p.Line("    %s", text.Indent(strings.TrimRight(file.Preview, "\n"), "    "))
		}
	}
	for _, note := range out.Notes {
		p.Line("%s", note)
	}
}
