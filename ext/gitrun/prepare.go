package gitrun

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// plainOutput overrides the settings that dress output for a terminal.
var plainOutput = git.Config{
	{Key: "core.quotePath", Value: "false"}, {Key: "color.ui", Value: "never"}, {Key: "color.diff", Value: "never"},
	{Key: "color.status", Value: "never"}, {Key: "color.branch", Value: "never"}, {Key: "color.grep", Value: "never"},
	{Key: "protocol.ext.allow", Value: "never"},
}

func (program) Prepare(ctx context.Context, j *runner.Job) error {
	repo := &repository{Job: j}
	if err := repo.checkLayout(ctx); err != nil {
		return err
	}
	if err := repo.checkOperands(ctx); err != nil {
		return err
	}
	overrides := plainOutput
	if j.Effect == op.Read {
		sealed, err := repo.seal(ctx)
		if err != nil {
			return err
		}
		overrides = slices.Concat(overrides, sealed)
	}
	group, _, _ := strings.Cut(j.Command, " ")
	switch group {
	case "config", "remote", "ls-remote":
		j.Secrets = repo.secrets(ctx)
	case "clone", "fetch", "pull", "push", "submodule", "lfs", "gc":
		j.Slow = j.Effect != op.Read
	case "shortlog":
		// Without a terminal it would summarise its standard input.
		if j.Stdin == "" && (j.Operands == nil || j.Dashes == 0) && !j.Has("all", "branches", "tags", "remotes") {
			j.Prepend("HEAD")
		}
	}
	if group != "config" { // which would report the overrides as the user's
		j.Env = append(j.Env, overrides.Environ()...)
	}
	if j.Call.Terminal == nil {
		chooseView(j)
	}
	return nil
}
