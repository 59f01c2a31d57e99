package app

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// slot is one place on the command line that sets a parameter.
type slot struct {
	op.Spelling
	aliases []string
	param   *op.Param
	target  any  // the struct that the parameter belongs to
	typed   bool // the command line names it
	given   bool
}

// slotsOf lays out the parameters of target, those of nested objects too.
func slotsOf(params op.Params, target any) (slots []*slot) {
	for _, p := range params {
		if p.Fields != nil && p.Spellings == nil && !p.IsList() {
			slots = append(slots, slotsOf(p.Fields, p.In(target).Addr().Interface())...)
		}
		for i, spelling := range p.Spellings {
			if i > 0 && len(spelling.Word) == 1 {
				last := slots[len(slots)-1]
				last.aliases = append(last.aliases, spelling.Word)
				continue
			}
			slots = append(slots, &slot{Spelling: spelling, param: p, target: target})
		}
	}
	return slots
}

// Set implements flag.Value.
func (s *slot) Set(value string) (err error) {
	if s.File {
		if value, err = readValue(value); err != nil {
			return err
		}
	}
	if s.Not {
		on, err := op.ParseBool(value)
		if err != nil {
			return err
		}
		value = strconv.FormatBool(!on)
	}
	if !s.given && s.param.IsList() && len(s.param.Env) > 0 {
		s.param.In(s.target).SetZero() // a flag replaces its variable
	}
	s.given = true
	return s.param.Set(s.target, value, s.Split)
}

func readValue(path string) (value string, err error) {
	const limit = 1 << 20
	f := os.Stdin
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return "", err
		}
		defer f.Close()
	}
	return text.Read(f, limit)
}

func (s *slot) String() string { return "" }

// flag returns the slot as urfave/cli parses it or, for help, as it shows it.
func (s *slot) flag(help bool) cli.Flag {
	if !help {
		return &cli.GenericFlag{Name: s.Word, Value: s}
	}
	if s.param.IsBool() {
		return &cli.BoolFlag{Name: s.Word, Aliases: s.aliases, Usage: s.usage(), DisableDefaultText: true}
	}
	return &cli.StringFlag{Name: s.Word, Aliases: s.aliases, Usage: s.usage()}
}

// normalize rewrites args as "--flag=value ... -- positionals", since
// urfave/cli reads no flag after a positional. As in git, a long flag can be
// shortened, and a short one can be joined to its value.
func (inv *invocation) normalize(args []string) ([]string, error) {
	var flags, positionals []string
	seen := map[*op.Param]*slot{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			positionals, args = append(positionals, args...), nil
			continue
		case inv.op.Wraps && !strings.HasPrefix(arg, "-"):
			positionals, args = slices.Concat([]string{arg}, args), nil
			continue
		case arg == "-h", arg == "--help":
			inv.help = true
			return []string{"-h"}, nil
		case arg == "-", !strings.HasPrefix(arg, "-"), isNumber(arg) && positionals != nil:
			positionals = append(positionals, arg)
			continue
		}
		s, values, err := inv.lookup(arg)
		if err != nil {
			return nil, err
		}
		if before := seen[s.param]; before != nil && !s.param.IsList() && (before != s || !s.param.IsBool()) {
			if before == s {
				return nil, fmt.Errorf("%s is given twice, and takes one value", s.Label())
			}
			return nil, fmt.Errorf("%s was already set by %s", s.Label(), before.Label())
		}
		seen[s.param], s.typed = s, true
		if s.Label() == "--json" && len(args) > 0 && inv.isFieldList(args[0], len(positionals)) {
			inv.filters.fields, args = op.SplitList(args[0]), args[1:]
		}
		switch {
		case s.Rest:
			for len(args) > 0 && !inv.isLongFlag(args[0]) {
				values, args = append(values, args[0]), args[1:]
			}
		case values != nil:
		case s.param.IsBool() && (!inv.op.SpeltSwitches || len(args) == 0 || args[0] != "true" && args[0] != "false"):
			values = []string{"true"}
		case len(args) == 0:
			return nil, fmt.Errorf("%s needs a value", s.Label())
		default:
			values, args = args[:1], args[1:]
		}
		for _, value := range values {
			flags = append(flags, s.Label()+"="+value)
		}
	}
	return slices.Concat(flags, []string{"--"}, positionals), nil
}

func isNumber(s string) bool {
	_, err := strconv.Atoi(s)
	return err == nil
}

func (inv *invocation) isLongFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.ContainsFunc(inv.slots, func(s *slot) bool { return !s.Positional && s.Label() == name })
}

// lookup finds the flag that arg names, and the value joined to it, if any.
func (inv *invocation) lookup(arg string) (_ *slot, values []string, _ error) {
	long := strings.HasPrefix(arg, "--")
	name, value, joined := arg[1:2], strings.TrimPrefix(arg[2:], "="), len(arg) > 2
	if long {
		name, value, joined = strings.Cut(arg[2:], "=")
	}
	if joined {
		values = []string{value}
	}
	var candidates []string
	var match *slot
	for _, s := range inv.slots {
		switch {
		case s.Positional:
		case long && s.Word == name, !long && slices.Contains(s.aliases, name):
			return s, values, nil
		case long && name != "" && strings.HasPrefix(s.Word, name):
			match, candidates = s, append(candidates, s.Label())
		}
	}
	switch len(candidates) {
	case 0:
		return nil, nil, inv.errUnknownFlag(strings.TrimSuffix(arg, "="+value))
	case 1:
		return match, values, nil
	}
	return nil, nil, fmt.Errorf("--%s could be %s", name, strings.Join(candidates, " or "))
}
