package memory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
	"gcc-toolkit/core/workspace"
)

var branchOp = op.New(op.Spec{
	Command: "branch", Tool: "gcc_branch",
	Summary:  "Start a context branch for a task or experiment, and switch to it.",
	Doc:      "Its context holds its parent's up to now, and then only its own work.",
	Examples: []string{`branch try/redis --description "Queue jobs in Redis"`},
	Effect:   op.LocalWrite, Lenient: true,
}, workspace.Starting(branch))

type branchInput struct {
	op.Where
	Name        string   `json:"name" cli:"NAME" required:"true" usage:"any name that git would take"`
	Description string   `json:"description" required:"true" max:"20000" usage:"its purpose"`
	From        string   `json:"from_branch" complete:"branch" usage:"its parent, if not the default branch"`
	Inherit     bool     `json:"copy_context" cli:"!--no-copy-context" default:"true" usage:"inherit the parent's context"`
	Tags        []string `json:"tags" cli:"--tags," max:"200" usage:"labels to filter by"`
}

type branchOutput struct {
	op.Done
	noError
	Name      string   `json:"branch_name"`
	Path      string   `json:"branch_path"`
	Parent    string   `json:"parent_branch"`
	Files     []string `json:"created_files"`
	Inherited bool     `json:"context_copied"`
}

func branch(_ context.Context, m *workspace.Memory, in *branchInput) (*branchOutput, error) {
	name := strings.TrimSpace(in.Name)
	if err := workspace.CheckNewName(name); err != nil {
		return nil, err
	}
	if existing := m.FindBranch(name); existing != nil {
		return nil, op.Errorf(branchExists, "context branch %q already exists, and is %s", name, existing.Status()).
			Hintf("switch to it with 'git gcc checkout %s', or pick another name", name)
	}
	parent, err := m.Branch(cmp.Or(strings.TrimSpace(in.From), m.Default().Name()))
	if err != nil {
		return nil, err
	}
	state := event.BranchState{Description: strings.TrimSpace(in.Description), Tags: nonBlank(in.Tags), Parent: parent.Ref}
	b, err := m.StartBranch(name, state, in.Inherit)
	if err != nil {
		return nil, err
	}
	return &branchOutput{
		Done: done(m, "Switched to new context branch %s, from %s", name, parent.Name()),
		Name: name, Parent: parent.Name(), Files: view.BranchFiles(), Inherited: in.Inherit,
		Path: filepath.Join(filepath.Dir(m.ViewDir()), view.BranchDir(b.Name())),
	}, nil
}

var checkoutOp = op.New(op.Spec{
	Command: "checkout", Tool: "gcc_checkout",
	Summary:  "Switch context branch.",
	Doc:      "Each worktree has its own, and returns to it with the git branch. No code is touched.",
	Examples: []string{"checkout main", "checkout --restore try/redis"},
	Effect:   op.LocalWrite, Lenient: true,
}, workspace.Writing(checkout))

type checkoutInput struct {
	op.Where
	Branch  string `json:"branch" cli:"BRANCH" complete:"branch" required:"true" usage:"a context branch"`
	Restore bool   `json:"restore" help:"undo its deletion or archiving"`
}

type checkoutOutput struct {
	op.Done
	Previous string `json:"previous_branch"`
	Current  string `json:"current_branch"`
}

func checkout(_ context.Context, m *workspace.Memory, in *checkoutInput) (*checkoutOutput, error) {
	name, previous := strings.TrimSpace(in.Branch), m.CurrentName()
	if in.Restore {
		if err := restore(m, name); err != nil {
			return nil, err
		}
	}
	b, err := m.Branch(name)
	if err != nil {
		return nil, err
	}
	m.Switch(b)
	m.Record(store.Activity{Time: event.TimeOf(time.Now()), Action: "CHECKOUT", Branch: b.Name(), Message: "Switched from " + previous + " to " + b.Name()})
	return &checkoutOutput{done(m, "Switched to context branch %s", b.Name()), previous, b.Name()}, nil
}

// restore reopens the latest branch of a name or, given NAME~N, an earlier one.
func restore(m *workspace.Memory, typed string) error {
	name, n := event.Ref(typed).Split()
	bearers, live := m.Bearers(name), m.FindBranch(name)
	at := slices.IndexFunc(bearers, func(b *store.Branch) bool {
		if typed != name {
			return b.Ref == event.NewRef(name, n)
		}
		return b.Status() != event.Active
	})
	switch {
	case live != nil && live.Rivals != nil && (at < 0 || typed == name):
		return m.Reopen(live) // which settles the disagreement in favour of the state in force
	case at < 0 || bearers[at].Status() == event.Active:
		return nil
	case live != nil && live != bearers[at]:
		return op.Errorf(branchExists, "a newer branch has taken the name %q", name).
			Hintf("force-delete that one, then run 'git gcc checkout --restore %s'", bearers[at].Numbered())
	}
	return m.Reopen(bearers[at])
}

var deleteOp = op.New(op.Spec{
	Command: "delete", Tool: "gcc_delete",
	Summary:  "Archive a branch as abandoned (still searchable), or force-delete it.",
	Doc:      "Either can be undone with 'checkout --restore'.",
	Examples: []string{`delete try/redis --archive --reason "Jobs were lost on restart"`},
	Effect:   op.LocalWrite, Destructive: true, Lenient: true,
}, workspace.Writing(remove))

type deleteInput struct {
	op.Where
	Branch  string `json:"branch" cli:"BRANCH" complete:"branch" required:"true" usage:"a context branch"`
	Force   bool   `json:"force" usage:"hide it from lists and search"`
	Archive bool   `json:"archive" usage:"keep it, marked as abandoned"`
	Reason  string `json:"reason" max:"20000" usage:"why, for whoever thinks of trying it again"`
}

type deleteOutput struct {
	op.Done
	Branch string `json:"branch"`
	Mode   string `json:"mode"`
}

func remove(_ context.Context, m *workspace.Memory, in *deleteInput) (*deleteOutput, error) {
	b, err := m.Branch(in.Branch)
	switch {
	case err != nil:
		return nil, err
	case m.IsTrunk(b):
		return nil, op.BadField("branch", "%s is the main or default branch, and stays", b.Name()).Hintf("delete a branch that was started from it")
	case m.IsCurrent(b):
		return nil, op.BadField("branch", "%s is the current branch", b.Name()).Hintf("first run 'git gcc checkout %s'", m.Default().Name())
	case !in.Archive && !in.Force:
		return nil, op.BadField("archive", "or force must be given").Hintf("--archive keeps the branch as abandoned, and --force hides it")
	}
	// Given both, the one that keeps more is done, and the result says so.
	status, mode, verb := event.Deleted, "force-delete", "Deleted"
	if in.Archive {
		status, mode, verb = event.Abandoned, "archive", "Archived"
	}
	if err := m.Archive(b, status, strings.TrimSpace(in.Reason)); err != nil {
		return nil, err
	}
	return &deleteOutput{done(m, "%s context branch %s; undo it with 'git gcc checkout --restore %[2]s'", verb, b.Name()), b.Name(), mode}, nil
}
