package runner

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gcc-toolkit/core/op"
)

// Line is a command line that an allow-list has accepted.
type Line struct {
	Command string
	// Args follow the command, respelt so that the program cannot read them
	// otherwise than the guard did: short options stand alone, and a value is
	// joined to its option. Only listed options start with a dash.
	Args     []string
	Options  []Option
	Operands []string
	// Dashes is how many operands come before "--", or -1 without one.
	Dashes int
	// Files, Outputs and Remotes are the values and operands that the rule marks so.
	Files, Outputs, Remotes []string

	Effect op.Effect
	// Destroys is the part of the line that destroys work, if any does.
	Destroys string

	rule *Rule
}

// Option is an option as given, under its last spelling.
type Option struct {
	Name, Value string
	After       int // how many operands come before it
}

// Has reports whether any of the options was given.
func (l *Line) Has(names ...string) bool {
	return slices.ContainsFunc(l.Options, func(o Option) bool { return slices.Contains(names, o.Name) })
}

// Only reports whether no options but these were given.
func (l *Line) Only(names ...string) bool {
	return !slices.ContainsFunc(l.Options, func(o Option) bool { return !slices.Contains(names, o.Name) })
}

// Values returns the values given to any of the options.
func (l *Line) Values(names ...string) (values []string) {
	for _, o := range l.Options {
		if slices.Contains(names, o.Name) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Value returns the last of [Line.Values], or "".
func (l *Line) Value(names ...string) string {
	if values := l.Values(names...); values != nil {
		return values[len(values)-1]
	}
	return ""
}

// Operand returns an operand, or "" past the last.
func (l *Line) Operand(i int) string {
	if i < len(l.Operands) {
		return l.Operands[i]
	}
	return ""
}

// Takes reports whether the command has an option.
func (l *Line) Takes(name string) bool {
	_, ok := l.rule.option(name)
	return ok
}

// Prepend puts options of the runner's own right after the command.
func (l *Line) Prepend(options ...string) { l.Args = slices.Concat(options, l.Args) }

// Parse checks the arguments of the program against the allow-list.
func (g *Grammar) Parse(args []string) (*Line, error) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return nil, op.BadField("args", "must not hold a NUL character").Hintf("pass such data as stdin")
	}
	rule, command := g.rule(args)
	if rule == nil {
		return nil, g.unknownCommand(args)
	}
	l := &Line{Command: strings.Join(command, " "), Effect: rule.Effect, Dashes: -1, rule: rule}
	if rule.marked("!") {
		l.Destroys = l.Command
	}
	for rest := args[len(command):]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		var err error
		switch {
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			l.Args, l.Operands = append(l.Args, arg), append(l.Operands, arg)
		case l.Dashes >= 0:
			err = Refuse("%.80q after -- could still be taken for an option", arg).Hintf("write a path as ./NAME, and give a pattern with its option")
		case arg == "--":
			l.Args, l.Dashes = append(l.Args, arg), len(l.Operands)
		case strings.Trim(arg[1:], "0123456789") == "" && rule.marked("#"):
			l.Args = append(l.Args, arg)
		case arg[1] == '-':
			rest, err = g.long(l, arg[2:], rest)
		default:
			rest, err = g.shorts(l, arg[1:], rest)
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case rule.marked(".") && l.Operands != nil:
		return nil, g.unknownCommand(slices.Concat(command, l.Operands))
	case rule.marked("<"):
		l.Files = append(l.Files, l.Operands...)
	case rule.marked("@"):
		l.Remotes = append(l.Remotes, l.Operands...)
	}
	if rule.Refine != nil {
		return l, rule.Refine(l)
	}
	return l, nil
}

func (g *Grammar) long(l *Line, arg string, rest []string) ([]string, error) {
	name, value, joined := strings.Cut(arg, "=")
	o, ok := l.rule.option(name)
	switch {
	case !ok || len(name) < 2:
		return nil, g.unknownOption(l, "--"+name)
	case joined && o.takes == 0 && !g.PFlag:
		return nil, op.BadField("args", "give a value to --%s, which takes none", name)
	case !joined && o.needsValue():
		if len(rest) == 0 {
			return nil, op.BadField("args", "end where --%s needs a value", name)
		}
		value, rest = rest[0], rest[1:]
		arg += "=" + value
	}
	l.add(o, "--"+name, value, "--"+arg)
	return rest, nil
}

func (g *Grammar) shorts(l *Line, bundle string, rest []string) ([]string, error) {
	for bundle != "" {
		_, size := utf8.DecodeRuneInString(bundle)
		flag, value := "-"+bundle[:size], bundle[size:]
		o, ok := l.rule.option(flag[1:])
		switch {
		case !ok:
			return nil, g.unknownOption(l, flag)
		case o.takes == 0:
			// In gh a letter means different things to commands that share a rule.
			if bundle = value; g.PFlag {
				l.add(o, flag, "", "--"+o.name)
			} else {
				l.add(o, flag, "", flag)
			}
			continue
		case value == "" && o.needsValue():
			if len(rest) == 0 {
				return nil, op.BadField("args", "end where %s needs a value", flag)
			}
			value, rest = rest[0], rest[1:]
		case g.PFlag:
			value = strings.TrimPrefix(value, "=")
		}
		switch {
		case g.PFlag:
			l.add(o, flag, value, "--"+o.name+"="+value)
		case value == "" && o.needsValue():
			l.add(o, flag, value, flag, "")
		default:
			l.add(o, flag, value, flag+value)
		}
		break
	}
	return rest, nil
}

func (l *Line) add(o option, typed, value string, args ...string) {
	l.Args = append(l.Args, args...)
	l.Options = append(l.Options, Option{o.name, value, len(l.Operands)})
	switch o.takes {
	case '<':
		l.Files = append(l.Files, value)
	case '>':
		l.Outputs = append(l.Outputs, value)
	case '@':
		l.Remotes = append(l.Remotes, value)
	}
	if o.effect != 0 {
		l.Effect = max(l.Effect, op.LocalWrite)
	}
	if o.effect == '!' {
		l.Destroys = l.Command + " " + typed
	}
}

func (g *Grammar) unknownCommand(args []string) error {
	if len(args) == 0 {
		return op.BadField("args", "must name a command").Hintf("give the words that follow %q, such as status", g.Program)
	}
	first, _, _ := strings.Cut(args[0], "=")
	two := strings.Join(args[:min(2, len(args))], " ")
	e := Refuse("%s %.80s is not on the allow-list", g.Program, two)
	switch {
	case strings.Contains(args[0], " "):
		e.Hint = "give each word as an item of its own"
	case strings.HasPrefix(first, "-"):
		e.Hint = "put the command first, and its options after it"
	default:
		e.Hint = "aliases and extensions are not run: spell the command out, or ask the user to run it"
	}
	return g.refuse(e, two, first)
}

func (g *Grammar) unknownOption(l *Line, flag string) error {
	e := Refuse("%.80s is not on the allow-list of %s %s", flag, g.Program, l.Command).
		Hintf("spell options out in full, or leave this one out")
	return g.refuse(e, l.Command+" "+flag, flag)
}
