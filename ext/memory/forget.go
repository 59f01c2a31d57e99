package memory

import (
	"context"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// branchPrefix makes a branch's name stand where an entry's id would.
const branchPrefix = "branch:"

var forgetOp = op.New(op.Spec{
	Command: "forget", Tool: "gcc_forget",
	Summary: "Leave an entry that is no longer true out of context.",
	Doc: "Search and show still find it, marked. --purge erases it for good from the database, its log,\n" +
		"the index, the view and the backups, which takes as long as copying the store.",
	Examples: []string{"forget 3f9a1c", "forget 3f9a1c --purge", "forget roadmap --purge", "forget branch:try/redis --purge"},
	Effect:   op.LocalWrite, Destructive: true, Lenient: true,
}, workspace.Writing(forget))

type forgetInput struct {
	op.Where
	ID    string `json:"id" cli:"ID" complete:"id" required:"true" usage:"an entry; roadmap for its replaced versions; branch:NAME for that branch's description, tags and reason"`
	Purge bool   `json:"-" cli:"--purge" usage:"erase its text; this cannot be undone"`
}

type forgetOutput struct {
	op.Done
	ID     string `json:"id"`
	Purged bool   `json:"purged"`
}

func forget(_ context.Context, m *workspace.Memory, in *forgetInput) (*forgetOutput, error) {
	if strings.TrimSpace(in.ID) == roadmapID {
		return purgeRoadmaps(m, in.Purge)
	}
	if name, ok := strings.CutPrefix(strings.TrimSpace(in.ID), branchPrefix); ok {
		return purgeDescription(m, name, in.Purge)
	}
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
	if e.Kind == event.KindRoadmap && in.Purge && len(m.Former(event.KindRoadmap, "")) > 0 {
		m.Call.Notify("other replaced roadmaps may hold the same text; 'git gcc forget roadmap --purge' erases them all")
	}
	return out, err
}

// purgeRoadmaps erases every replaced version, since each repeats the whole text
// and no list gives their ids.
func purgeRoadmaps(m *workspace.Memory, purge bool) (*forgetOutput, error) {
	if !purge {
		return nil, op.BadField("id", "names the roadmap, which is edited and not forgotten").
			Hintf("take the text out with 'git gcc roadmap --text'; a person can then erase it with 'git gcc forget roadmap --purge'")
	}
	n, err := m.PurgeFormer(event.KindRoadmap, "")
	if err != nil {
		return nil, err
	}
	count := text.Count(n, "replaced version", "replaced versions")
	return &forgetOutput{done(m, "Purged %s of the roadmap; what 'git gcc roadmap' shows is kept", count), roadmapID, true}, nil
}

// purgeDescription also reaches a branch that was deleted.
func purgeDescription(m *workspace.Memory, name string, purge bool) (*forgetOutput, error) {
	b, err := m.Branch(name)
	if err != nil {
		if b = m.FindDeleted(name); b == nil {
			return nil, err
		}
	}
	if !purge {
		return nil, op.BadField("id", "names a branch, which is archived or deleted and not forgotten").
			Hintf("a person can erase its description with 'git gcc forget %s%s --purge'", branchPrefix, name)
	}
	if err := m.PurgeDescription(b); err != nil {
		return nil, err
	}
	return &forgetOutput{done(m, "Purged the description of %s; its name and its entries are kept", name), branchPrefix + name, true}, nil
}
