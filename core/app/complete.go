package app

import (
	"context"
	"io"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// completeCommand is the hidden entry that the scripts in completions/ call, with
// the words after the program's name, up to the one being typed.
const completeCommand = "__complete"

// exitOfferFiles tells those scripts to complete a file's name instead.
const exitOfferFiles = 3

func (p *Program) complete(ctx context.Context, words []string, out io.Writer) int {
	words, typed := words[:len(words)-1], words[len(words)-1]
	asksHelp := len(words) > 0 && words[0] == "help"
	if asksHelp {
		words = words[1:]
	}
	choices := p.nextWords(words, typed)
	if o := choose(p.Commands(), words); o != nil && !asksHelp {
		arguments, known := newInvocation(p, o).nextArguments(ctx, words[len(strings.Fields(o.Command)):], typed)
		if !known && choices == nil {
			return exitOfferFiles
		}
		choices = append(choices, arguments...)
	}
	choices = slices.DeleteFunc(choices, func(c op.Choice) bool { return !strings.HasPrefix(c.Value, typed) })
	choices.Text(&op.Page{Out: out})
	return exitOK
}

// nextWords offers the commands and groups that follow words.
func (p *Program) nextWords(words []string, typed string) (choices op.Choices) {
	if len(words) == 0 && strings.HasPrefix(typed, "-") {
		return op.ChoicesOf("--help", "--version")
	}
	for _, o := range p.Commands() {
		command := strings.Fields(o.Command)
		if len(command) <= len(words) || !slices.Equal(command[:len(words)], words) {
			continue
		}
		choice := op.Choice{Value: command[len(words)], About: o.Summary}
		if next := len(words) + 1; len(command) > next {
			choice.About = p.GroupSummary(strings.Join(command[:next], " "))
		}
		if !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	if len(words) == 0 {
		choices = append(choices, op.Choice{Value: "help", About: "Describe a command."})
	}
	return choices
}

// nextArguments offers what can follow a command's args. It does not know the
// values of a parameter that takes any text.
func (inv *invocation) nextArguments(ctx context.Context, args []string, typed string) (_ op.Choices, known bool) {
	next, takesFlag := inv.skim(args)
	var kept string // the part of typed that comes before the value
	if takesFlag && strings.HasPrefix(typed, "-") {
		name, _, joined := strings.Cut(typed, "=")
		if !joined {
			return inv.flagChoices(), true
		}
		if next, _, _ = inv.lookup(name); next == nil {
			return nil, true
		}
		kept = name + "="
	}
	if next == nil {
		return inv.flagChoices(), true
	}
	if next.Split {
		kept = typed[:max(len(kept), strings.LastIndex(typed, ",")+1)]
	}
	choices, known := inv.values(ctx, next.param, typed[len(kept):])
	for i := range choices {
		choices[i].Value = kept + choices[i].Value
	}
	return choices, known
}

// skim reads an unfinished command line, passing over its faults. It returns the
// slot that another word would fill, if any, and whether that word could be a flag.
func (inv *invocation) skim(args []string) (next *slot, takesFlag bool) {
	positionals := slices.DeleteFunc(slices.Clone(inv.slots), func(s *slot) bool { return !s.Positional })
	takesFlag = true
	for _, arg := range args {
		switch {
		case next != nil:
			next.note(arg)
			next = nil
		case takesFlag && arg == "--":
			takesFlag = false
		case takesFlag && len(arg) > 1 && arg[0] == '-':
			if s, values, err := inv.lookup(arg); err == nil {
				if s.typed = true; values != nil {
					s.note(values[0])
				} else if !s.param.IsBool() {
					next = s
				}
			}
		case inv.op.Wraps:
			takesFlag = false
		case len(positionals) > 0 && !positionals[0].Rest:
			positionals = positionals[1:]
		}
	}
	if next == nil && len(positionals) > 0 {
		return positionals[0], takesFlag
	}
	return next, takesFlag && next == nil
}

// note takes a value that a later completion may need, such as the folder. It
// reads no file: standard input is the user's terminal, and would never end.
func (s *slot) note(value string) {
	if !s.File {
		_ = s.Set(value)
	}
}

// flagChoices offers the flags that can still be given.
func (inv *invocation) flagChoices() (choices op.Choices) {
	for _, s := range inv.slots {
		if !s.Positional && (!s.typed || s.param.IsList()) {
			choices = append(choices, op.Choice{Value: s.Label(), About: s.usage()})
		}
	}
	return append(choices, op.Choice{Value: "--help", About: "show help"})
}
