package memory

import (
	"context"
	"strings"

	"gcc-toolkit/core/codelink"
	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var showOp = op.New(op.Spec{
	Command: "show", Tool: "gcc_show",
	Summary:  "Show one entry whole.",
	Examples: []string{"show 3f9a1c"},
	Lenient:  true, Paged: true,
}, workspace.Reading(show))

type showInput struct {
	op.Where
	ID string `json:"id" cli:"ID" complete:"id" required:"true" usage:"an id, or enough of its start"`
	workspace.Redaction
}

type showOutput struct {
	op.Done
	Entry shownEntry `json:"entry"`
}

type shownEntry struct {
	recall.Item
	EventID    event.ID    `json:"event_id"`
	Author     string      `json:"author"`
	Details    []string    `json:"details"`
	Notes      string      `json:"notes"`
	Trace      event.Trace `json:"ota_log"`
	Next       []string    `json:"next,omitempty"`
	Supersedes []string    `json:"supersedes,omitempty"`
	Code       shownCode   `json:"code"`
	Stale      bool        `json:"stale"`
	Abandoned  bool        `json:"abandoned,omitempty"`
}

type shownCode struct {
	event.Code
	Files []shownFile `json:"files"`
}

type shownFile struct {
	Path  string `json:"path"`
	Hash  string `json:"hash,omitempty"`
	Stale bool   `json:"stale"`
}

// findEntry returns the entry that an id names.
func findEntry(m *workspace.Memory, id string) (*store.Entry, error) {
	if strings.TrimSpace(id) == roadmapID {
		return nil, op.Errorf(store.EntryNotFound, "the roadmap is not an entry of the log").Hintf("'git gcc roadmap' shows it")
	}
	e, err := m.Resolve(id)
	if err != nil {
		return nil, err
	}
	if entry := m.Locate(e); entry != nil {
		return entry, nil
	}
	if e.Body == nil {
		return nil, op.Errorf(store.EntryNotFound, "%s was purged", store.Label(e)).Hintf("its text is erased, and cannot be shown")
	}
	return nil, op.Errorf(store.EntryNotFound, "%s is a %s event, not an entry of the log", store.Label(e), e.Kind).
		Hintf("'git gcc roadmap' and 'git gcc list' show the rest of the memory")
}

func show(_ context.Context, m *workspace.Memory, in *showInput) (*showOutput, error) {
	e, err := findEntry(m, in.ID)
	if err != nil {
		return nil, err
	}
	shown := shownEntry{
		Item: recall.NewItem(m.Tx, e), EventID: e.ID, Author: e.Author, Details: op.NonNil(e.Details), Notes: e.Notes, Trace: e.Trace,
		Next: e.Next, Code: shownCode{e.Code, []shownFile{}}, Abandoned: m.BranchByRef(e.Branch).Status() == event.Abandoned,
	}
	shown.Branch = e.Branch.Name()
	for _, id := range e.Replaces {
		label := id.Short()
		if old := m.Event(id); old != nil {
			label = store.Label(old)
		}
		shown.Supersedes = append(shown.Supersedes, label)
	}
	tree := codelink.NewTree(m.Call, m.Top)
	for i, file := range e.Files {
		stale := tree.Stale(e.Files[i : i+1])
		shown.Code.Files, shown.Stale = append(shown.Code.Files, shownFile{file.Path, file.Hash, stale}), shown.Stale || stale
	}
	return &showOutput{op.Done{Message: "Entry " + shown.ID}, shown}, nil
}

func (out *showOutput) Text(p *op.Page) {
	e := &out.Entry
	p.Line("%s %s%s", op.Ident.Of(e.ID), e.Type, marks(e.Item))
	p.Field("Author", e.Author)
	p.Field("Date", minute(e.Timestamp)+" UTC")
	p.Field("Code", strings.TrimSpace(e.Code.Head[:min(12, len(e.Code.Head))]+" "+e.Code.Branch))
	p.Field("Tags", strings.Join(e.Tags, ", "))
	p.Field("Supersedes", strings.Join(e.Supersedes, ", "))
	p.Line("\n    %s\n", text.Indent(e.Title(), "    "))
	p.Field("Details", bullets(e.Details))
	p.Field("Notes", e.Notes)
	for label, part := range e.Trace.Parts {
		p.Field(label, part)
	}
	p.Field("Next", bullets(e.Next))
	var files []string
	for _, file := range e.Code.Files {
		if file.Stale {
			file.Path += " (stale: changed or gone since)"
		}
		files = append(files, file.Path)
	}
	p.Field("Files", strings.Join(files, "\n"))
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}
