package app

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"gcc-toolkit/core/op"
)

// nearest returns the one of words that typed is likely a slip for, or "".
func nearest(typed string, words []string) (best string) {
	least := min(3, len(strings.TrimLeft(typed, "-"))/3+1)
	for _, word := range words {
		if edits := smetrics.WagnerFischer(typed, word, 1, 1, 1); edits < least {
			best, least = word, edits
		}
	}
	return best
}

// errUnknownFlag suggests a flag of a like name, or one that has this name among
// its values, as with gh's --squash and our --method squash.
func (inv *invocation) errUnknownFlag(typed string) error {
	err := op.Errorf(op.InvalidInput, "unknown flag %s", typed)
	var flags []string
	for _, s := range inv.slots {
		if s.Positional {
			continue
		}
		if value := strings.ReplaceAll(strings.TrimPrefix(typed, "--"), "-", "_"); slices.Contains(s.param.Enum, value) {
			return err.Hintf("use %s %s", s.Label(), value)
		}
		flags = append(flags, s.Label())
	}
	if meant := nearest(typed, flags); meant != "" {
		return err.Hintf("did you mean %s?", meant)
	}
	return err.Hintf("see '%s %s -h'; text that starts with a dash goes after --", inv.program.Name, inv.op.Command)
}

// errUnknownCommand suggests one of the commands that follow the words in path.
func errUnknownCommand(path, typed string, commands []*cli.Command) error {
	err := op.Errorf(op.InvalidInput, "%q is not a command of %s", typed, path)
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
	}
	if meant := nearest(typed, names); meant != "" {
		return err.Hintf("did you mean '%s %s'?", path, meant)
	}
	return err
}
