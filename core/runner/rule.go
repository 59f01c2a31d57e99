package runner

import (
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// The codes of the guard.
const (
	Refused      op.Code = "COMMAND_REFUSED"
	NeedsConfirm op.Code = "CONFIRMATION_REQUIRED"
)

// Rule allows commands and lists their options. Nothing else is allowed, not
// even an abbreviation.
type Rule struct {
	Commands string // separated by commas
	Effect   op.Effect
	// Options are separated by spaces, and their spellings by "|", short first:
	//
	//	a|all        a switch
	//	[no-]edit    a switch and its opposite
	//	m|message=   takes a value
	//	color?       may have a value joined to it
	//	F|file<      takes a file, which must be in the repository
	//	o|output>    takes such a file and replaces it, which needs confirm if it exists
	//	R|repo@      takes a remote place, which the program's own guard checks
	//	+d|delete    makes a reading command write
	//	!f|force     destroys work, so that it needs confirm
	//
	// Alone, a mark is about the command:
	//
	//	<  @   its operands are files, or remote places
	//	.      it takes no operands
	//	#      it takes a count, such as -10
	//	!      it always destroys work
	Options string
	// Refine settles what depends on the operands or on a value.
	Refine func(*Line) error
}

// Advice says why some commands or options are left out, and what to do instead.
type Advice struct {
	Words    string // separated by commas; an option may follow its command
	Why, Use string
}

// Grammar is the allow-list of one program.
type Grammar struct {
	Program string
	Rules   []Rule
	Advice  []Advice
	// PFlag follows that library's syntax, where -x=value is -x value and a
	// switch can be given as --name=false.
	PFlag bool
}

// option is one entry of [Rule.Options].
type option struct {
	name   string // its last spelling
	takes  byte   // one of "=?<>@", or zero for a switch
	effect byte   // one of "+!", or zero
}

func (o option) needsValue() bool { return o.takes != 0 && o.takes != '?' }

func (r *Rule) marked(mark string) bool {
	for entry := range strings.FieldsSeq(r.Options) {
		if entry == mark {
			return true
		}
	}
	return false
}

// option finds the first entry with a spelling.
func (r *Rule) option(spelling string) (option, bool) {
	for entry := range strings.FieldsSeq(r.Options) {
		var o option
		if entry[0] == '+' || entry[0] == '!' {
			o.effect, entry = entry[0], entry[1:]
		}
		if last := len(entry) - 1; last >= 0 && strings.IndexByte("=?<>@", entry[last]) >= 0 {
			o.takes, entry = entry[last], entry[:last]
		}
		if entry == "" || entry == "." || entry == "#" {
			continue
		}
		for name := range strings.SplitSeq(entry, "|") {
			name, negatable := strings.CutPrefix(name, "[no-]")
			if name == spelling {
				o.name = strings.TrimPrefix(entry[strings.LastIndexByte(entry, '|')+1:], "[no-]")
				return o, true
			}
			if negatable && spelling == "no-"+name {
				return option{name: spelling}, true
			}
		}
	}
	return option{}, false
}

// listed reports whether word is in a list with commas.
func listed(list, word string) bool {
	for item := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(item) == word {
			return true
		}
	}
	return false
}

// rule finds the longest command that args start with.
func (g *Grammar) rule(args []string) (*Rule, []string) {
	const longest = 3
	for n := min(longest, len(args)); n > 0; n-- {
		if slices.ContainsFunc(args[:n], func(word string) bool { return word == "" || strings.Contains(word, " ") }) {
			continue
		}
		command := strings.Join(args[:n], " ")
		for i := range g.Rules {
			if listed(g.Rules[i].Commands, command) {
				return &g.Rules[i], args[:n]
			}
		}
	}
	return nil, nil
}

// Knows reports whether words are a listed command, or a group of them.
func (g *Grammar) Knows(words []string) bool {
	prefix := strings.Join(words, " ") + " "
	for _, rule := range g.Rules {
		for command := range strings.SplitSeq(rule.Commands, ",") {
			if strings.HasPrefix(strings.TrimSpace(command)+" ", prefix) {
				return true
			}
		}
	}
	return false
}

// refuse gives the advice for the first of words that has any.
func (g *Grammar) refuse(fallback *op.Error, words ...string) error {
	for _, word := range words {
		for _, advice := range g.Advice {
			if listed(advice.Words, word) {
				return Refuse("%s is refused: it %s", word, advice.Why).Hintf("%s", advice.Use)
			}
		}
	}
	return fallback
}

// Refuse returns the error for something that the guard does not allow.
func Refuse(format string, args ...any) *op.Error { return op.Errorf(Refused, format, args...) }
