// Package setup registers an MCP server and its hooks with editors and agents,
// and speaks the clients' hook protocols.
//
// Settings files belong to the user. An edit adds or removes one entry and
// keeps every other byte, and a file that cannot be parsed is refused.
package setup

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Server describes the MCP server to register.
type Server struct {
	Name    string   // the entry's name, such as "gcc"
	Command []string // the program as it is typed, such as git gcc
	Args    []string // what makes it serve, such as mcp
	Hooks   bool     // whether it has "hook start" and "hook compact"

	// Root is the absolute path of the work tree; empty outside one.
	Root string
	// A client that has neither the user's PATH nor an open folder is given
	// Binary, an absolute path, then Args, RootFlag and Root.
	Binary   string
	RootFlag string
}

// Options choose what Apply does.
type Options struct {
	User   bool // edit the user's settings, even if the client has a project's
	DryRun bool // write nothing, and preview each change
	Remove bool // take the entries out
}

// A Scope says whose settings were edited.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// An Action is what happened to a file, or in a dry run what would.
type Action string

// The actions. A file is Removed when it held nothing but the server's entries.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	Removed   Action = "removed"
)

// A Result reports one call of Apply.
type Result struct {
	Client string   `json:"client"`
	Scope  Scope    `json:"scope"`
	DryRun bool     `json:"dry_run"`
	Files  []File   `json:"files"`
	Notes  []string `json:"notes,omitempty"` // what the user still has to do
}

// A File is one settings file and what happened to it.
type File struct {
	Path    string `json:"path"`
	Action  Action `json:"action"`
	Preview string `json:"preview,omitempty"` // the changed lines, in a dry run
}

// Errors in how Apply was called, rather than in a file.
var (
	ErrUnknownClient = errors.New("unknown client")
	ErrNoRepository  = errors.New("not in a repository")
)

// Apply registers srv with the named client, or removes it. Every file is read
// and checked before the first is written, so a refusal changes nothing.
func Apply(srv Server, clientName string, opts Options) (Result, error) {
	home, err := findHome()
	if err != nil {
		return Result{}, err
	}
	c, err := findClient(clientName)
	if err != nil {
		return Result{}, err
	}
	at := site{Server: srv, home: home, user: opts.User || c.userOnly}
	result := Result{Client: c.name, Scope: User, DryRun: opts.DryRun}
	checkout := ""
	if !at.user {
		result.Scope, checkout = Project, srv.Root
	}
	switch {
	case srv.Root == "" && !at.user:
		return Result{}, fmt.Errorf("%w: run this in one, or pass --user to set up %s for every project", ErrNoRepository, c.title)
	case srv.Root == "" && c.pinned && !opts.Remove:
		return Result{}, fmt.Errorf("%w: run this in the one that %s should use", ErrNoRepository, c.title)
	}

	changes, err := plan(c.targets(at), checkout, opts.Remove)
	if err != nil {
		return Result{}, err
	}
	for _, ch := range changes {
		file := File{Path: ch.path, Action: ch.action()}
		if opts.DryRun {
			file.Preview = ch.preview()
		} else if err := ch.write(); err != nil {
			return result, fmt.Errorf("%s: %w", ch.path, err)
		}
		result.Files = append(result.Files, file)
	}
	if !opts.Remove {
		result.Notes = notes(c, at)
	}
	return result, nil
}

func notes(c client, at site) []string {
	notes := []string{c.note}
	switch {
	case at.Hooks && c.hookNote != "":
		notes = append(notes, c.hookNote)
	case at.Hooks && c.hookless:
		notes = append(notes, c.title+" has no start hook: ask the agent to load its context when a conversation starts.")
	}
	if c.pinned {
		return append(notes, fmt.Sprintf("%s now uses %s. To switch, run this again in another repository.", c.title, at.Root))
	}
	// Git finds its subcommands on PATH; gh keeps its own list of extensions.
	if at.Command[0] == "git" {
		if _, err := exec.LookPath(at.program()); err != nil {
			notes = append(notes, fmt.Sprintf("Add %s to PATH, or %s cannot start the server.", filepath.Dir(at.Binary), c.title))
		}
	}
	return notes
}

// program is the name of the server's binary, such as git-gcc.
func (s Server) program() string { return strings.Join(s.Command, "-") }

func (s Server) commandLine() []string { return slices.Concat(s.Command, s.Args) }

// hookLine must not change between releases: Codex and Gemini CLI would ask
// the user to approve the hook again.
func (s Server) hookLine(event string) string {
	return strings.Join(s.Command, " ") + " hook " + event
}

// startedBy reports whether a command line starts this server, however the user
// has adapted it: with a full path, a wrapper or more flags.
func (s Server) startedBy(line []string) bool {
	words := make([]string, len(line))
	for i, word := range line {
		words[i] = strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
	}
	return holdsInOrder(words, s.commandLine()) ||
		holdsInOrder(words, slices.Concat([]string{s.program()}, s.Args)) ||
		holdsInOrder(line, slices.Concat([]string{s.Binary}, s.Args))
}

func holdsInOrder(words, want []string) bool {
	for _, word := range words {
		if len(want) > 0 && word == want[0] {
			want = want[1:]
		}
	}
	return len(want) == 0
}

func (s Server) errNameTaken() error {
	return fmt.Errorf("the server named %q there does not run %q; rename or delete that entry, then try again", s.Name, strings.Join(s.commandLine(), " "))
}

func (s Server) errNotPinned() error {
	return fmt.Errorf("the server named %q there has no %s argument to update; run this with --remove, then try again", s.Name, s.RootFlag)
}
