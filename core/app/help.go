package app

import (
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// Usage is how a command is typed.
type Usage struct {
	Synopsis string
	// Own are its arguments and flags, and Common those that every command takes.
	Own, Common []Option
}

// Option is an argument or a flag.
type Option struct {
	Names []string // such as "--limit" and "-n", or "BRANCH"
	Value string   // stands for a flag's value, if it takes one
	Text  string
	Param *op.Param
}

// Usage describes a command for its manual.
func (p *Program) Usage(o *op.Op) Usage {
	inv := newInvocation(p, o)
	usage := Usage{Synopsis: inv.synopsis()}
	for _, s := range inv.slots {
		option := Option{Names: s.names(), Value: s.placeholder(), Text: s.usage(), Param: s.param}
		if s.target == &inv.options || s.target == &inv.filters {
			usage.Common = append(usage.Common, option)
		} else {
			usage.Own = append(usage.Own, option)
		}
	}
	return usage
}

func (inv *invocation) synopsis() string {
	words := []string{inv.program.Name, inv.op.Command}
	for _, s := range inv.slots {
		word := s.Label()
		if s.Rest {
			word += "..."
		}
		switch {
		case s.Positional && s.param.Required:
			words = append(words, word)
		case s.Positional:
			words = append(words, "["+word+"]")
		case s.param.Required && s.param.Spellings[0] == s.Spelling:
			words = append(words, word+" "+s.placeholder())
		}
	}
	return strings.Join(append(words, "[FLAGS]"), " ")
}

func (inv *invocation) description() string {
	var arguments, examples string
	for _, s := range inv.slots {
		if s.Positional && s.usage() != "" {
			arguments += fmt.Sprintf("%s: %s\n", s.Word, s.usage())
		}
	}
	for _, example := range inv.op.Examples {
		examples += fmt.Sprintf("$ %s %s\n", inv.program.Name, example)
	}
	parts := slices.DeleteFunc([]string{inv.op.Doc + "\n", arguments, examples}, func(s string) bool { return len(s) < 2 })
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func (s *slot) names() []string {
	names := []string{s.Label()}
	for _, alias := range s.aliases {
		names = append(names, "-"+alias)
	}
	return names
}

func (s *slot) placeholder() string {
	switch {
	case s.Positional, s.param.IsBool():
		return ""
	case s.File:
		return "FILE"
	}
	return "VALUE"
}

func (s *slot) usage() string {
	p := s.param
	usage := p.Usage
	if s.File {
		return "read --" + p.Spellings[0].Word + " from a file, or - for standard input"
	}
	if s.Not {
		usage = "do not " + usage
		if first := p.Spellings[0]; !first.Not {
			usage = "the opposite of --" + first.Word
		}
	}
	var notes []string
	for _, note := range []struct {
		holds bool
		text  string
	}{
		{p.Required && !s.Positional && !p.Spellings[0].Positional, "required"},
		{p.Enum != nil, strings.Join(p.Enum, ", ")},
		{s.Split, "comma-separated"},
		{p.IsList() && !s.Split && !s.Rest, "repeatable"},
		{p.IsBool() && p.Default == "true" && !s.Not, "the default"},
		{!p.IsBool() && p.Default != "", "default: " + p.Default},
		{p.Env != nil, "$" + strings.Join(p.Env, ", $")},
	} {
		if note.holds {
			notes = append(notes, note.text)
		}
	}
	if notes == nil {
		return usage
	}
	return strings.TrimSpace(usage + " (" + strings.Join(notes, "; ") + ")")
}
