// Package gitrun runs git for an agent, behind a guard.
package gitrun

import (
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// Toolset is git_read, git_run and their commands.
var Toolset = op.Toolset{
	Name:       "git",
	Privileged: true,
	Groups:     runner.Groups,
	Ops: runner.Ops[program](runner.Manual{
		Read:     `Run a git command that only reads, such as args ["log","-5"]. Plain status, log, diff and branch come back parsed.`,
		Run:      "Run a git command that writes. Hooks run; editors and prompts do not.",
		Examples: []string{"run log --oneline -5", `run --command "commit -m 'Fix the parser'"`, "run --confirm reset --hard"},
	}),
}

type program struct{}

func (program) Name() string { return "git" }

var grammar = runner.Grammar{Program: "git", Rules: slices.Concat(reads, listings, writes, transfers), Advice: advice}

func (program) Check(args []string) (*runner.Line, error) {
	for len(args) > 0 && slices.Contains([]string{"--no-pager", "-P", "--no-optional-locks"}, args[0]) {
		args = args[1:] // the runner sees to these
	}
	// Where git implies a subcommand, naming it leaves no doubt which one runs.
	switch {
	case len(args) == 0:
	case args[0] == "--version":
		args = slices.Concat([]string{"version"}, args[1:])
	case args[0] == "stash" && (len(args) == 1 || strings.HasPrefix(args[1], "-")):
		args = slices.Insert(slices.Clone(args), 1, "push")
	case args[0] == "reflog" && (len(args) == 1 || !slices.Contains([]string{"show", "list", "exists", "expire", "delete", "drop", "write"}, args[1])):
		args = slices.Insert(slices.Clone(args), 1, "show")
	}
	line, err := grammar.Parse(args)
	if err != nil {
		return nil, err
	}
	return line, checkValues(line)
}
