package manual

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
)

// model is what the templates know of a program.
type model struct {
	*app.Program
	Topics []*topic
	// Tools are those that have no command.
	Tools     []command
	Prompts   []op.Prompt
	Resources []op.Resource
	Common    []app.Option
}

// topic is a command, or a group of them, and has a man page.
type topic struct {
	Program       *app.Program
	Word, Summary string
	Home          string // the binary whose manual has the page
	Commands      []command
}

type command struct {
	*op.Op
	app.Usage
	Toolset string
}

// row is a parameter, under its names on the command line and over MCP.
type row struct {
	app.Option
	Argument string
}

func describe(p *app.Program) *model {
	m := &model{Program: p}
	sets := map[*op.Op]op.Toolset{}
	for _, set := range p.Toolsets {
		for _, o := range set.Ops {
			if sets[o] = set; o.Command == "" && set.DescribedIn == "" {
				m.Tools = append(m.Tools, command{o, p.Usage(o), set.Name})
			}
		}
		if set.DescribedIn == "" {
			m.Prompts, m.Resources = append(m.Prompts, set.Prompts...), append(m.Resources, set.Resources...)
		}
	}
	for _, o := range p.Commands() {
		word, _, _ := strings.Cut(o.Command, " ")
		i := slices.IndexFunc(m.Topics, func(t *topic) bool { return t.Word == word })
		if i < 0 {
			i = len(m.Topics)
			m.Topics = append(m.Topics, &topic{
				Program: p, Word: word, Summary: cmp.Or(p.GroupSummary(word), o.Summary), Home: cmp.Or(sets[o].DescribedIn, p.Binary()),
			})
		}
		m.Topics[i].Commands = append(m.Topics[i].Commands, command{o, p.Usage(o), sets[o].Name})
	}
	m.Common = m.Topics[len(m.Topics)-1].Commands[0].Common
	return m
}

// Function is the name under which git's completion for bash looks for a command's.
func (m *model) Function() string { return "_" + strings.ReplaceAll(m.Binary(), "-", "_") }

// ExtendsGit reports whether git runs the program.
func (m *model) ExtendsGit() bool { return strings.HasPrefix(m.Name, "git ") }

// Page is the name of the man page.
func (t *topic) Page() string { return t.Home + "-" + t.Word }

// IsGroup reports whether the word leads to commands.
func (t *topic) IsGroup() bool { return len(t.Commands) > 1 || t.Commands[0].Command != t.Word }

// Reach says in words what the command can change.
func (c command) Reach() string {
	reach := [...]string{op.Read: "only reads", op.LocalWrite: "writes locally", op.RemoteWrite: "writes remotely"}[c.Effect]
	if c.Destructive {
		reach += ", and can destroy"
	}
	return reach
}

var where = op.ParamsOf(reflect.TypeFor[op.Where]())[0]

// Rows lists the parameters, but for the folder that nearly every command takes.
func (c command) Rows() (rows []row) {
	var add func(params op.Params, prefix string)
	add = func(params op.Params, prefix string) {
		for _, p := range params {
			var argument string
			if c.Tool != "" && p.Name != "" {
				argument = prefix + p.Name
			}
			before := len(rows)
			for _, option := range c.Own {
				if option.Param == p && (c.Command != "" || len(rows) == before) {
					rows = append(rows, row{option, argument})
				}
			}
			switch {
			case p.Name == where.Name && p.Usage == where.Usage:
				rows = rows[:before]
			case p.Fields != nil && p.Spellings == nil:
				add(p.Fields, prefix+p.Name+".")
			case len(rows) == before && argument != "":
				rows = append(rows, row{app.Option{Text: p.Usage}, argument})
			}
		}
	}
	add(c.Params(), "")
	return rows
}
