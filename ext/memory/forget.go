package memory

import (
	"context"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/workspace"
)

var forgetOp = op.New(op.Spec{
	Command: "forget", Tool: "gcc_forget",
	Summary: "Leave an entry that is no longer true out of context.",
	Doc: "Search and show still find it, marked. --purge erases it for good from the database, its log,\n" +
		"the index, the view and the backups, which takes as long as copying the store.",
	Examples: []string{"forget 3f9a1c", "forget 3f9a1c --purge"},
	Effect:   op.LocalWrite, Destructive: true, Lenient: true,
}, workspace.Writing(forget))

type forgetInput struct {
	op.Where
	ID    string `json:"id" cli:"ID" complete:"id" required:"true" usage:"an entry, or a roadmap that was replaced"`
	Purge bool   `json:"-" cli:"--purge" usage:"erase its text; this cannot be undone"`
}

type forgetOutput struct {
	op.Done
	ID     string `json:"id"`
	Purged bool   `json:"purged"`
}

func forget(_ context.Context, m *workspace.Memory, in *forgetInput) (*forgetOutput, error) {
	e, err := m.Resolve(in.ID)
	if err != nil {
		return nil, err
	}
	out := &forgetOutput{done(m, "Forgot %s; it is hidden, not erased", store.Label(e)), store.Label(e), in.Purge || e.Body == nil}
	if out.Purged {
		out.Done = done(m, "Purged %s", out.ID)
	}
	if e.Kind == event.KindCheckpoint && len(e.Replaces) > 0 {
		m.Call.Notify("what it superseded stays out of context; if %s holds again, save it anew", e.Replaces[0].Short())
	}
	if !m.Fate(e.ID).Forgotten || in.Purge && e.Body != nil {
		_, err = m.Forget(e, in.Purge)
	}
	return out, err
}
