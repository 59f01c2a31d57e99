package memory

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/setup"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var hookOp = op.New(op.Spec{
	Command: "hook",
	Summary: "Answer an editor's hook: restore context, or keep a compaction summary.",
	Doc: "'setup' installs these. A hook reads the client's JSON on standard input. It always succeeds,\n" +
		"never keeps the agent waiting long, and does nothing where there is no memory.",
	Examples: []string{"hook start", "hook compact"},
	Effect:   op.LocalWrite, Rehearses: true,
}, hook)

type hookInput struct {
	// The folder is not an op.Where, since a missing one must not fail the hook.
	Dir   string `json:"-" cli:"--directory -d" usage:"work in this folder, not the one that the client names"`
	Event string `json:"-" cli:"EVENT" complete:"start,compact" usage:"start or compact"`
}

// Effect is a read at every trust level: a frozen hook just saves nothing.
func (*hookInput) Effect() op.Effect { return op.Read }

// hookPatience is well under the time that any client allows a hook.
const hookPatience = 3 * time.Second

func hook(ctx context.Context, c *op.Call, in *hookInput) (op.Streamed, error) {
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	if err := answerHook(ctx, c, in); err != nil && op.AsError(err).Code != workspace.NotFound {
		c.Notify("%v", err)
	}
	return op.Streamed{}, nil
}

func answerHook(ctx context.Context, c *op.Call, in *hookInput) error {
	client := setup.ReadHookInput(c.Terminal.In)
	dir, err := filepath.Abs(cmp.Or(in.Dir, client.Dir))
	if err != nil {
		return err
	}
	if c.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if err := c.Allowed(c.Dir); err != nil {
		return err
	}
	w, err := workspace.Open(ctx, c)
	if err != nil || !w.Exists() {
		return err
	}
	defer w.Close()
	switch in.Event {
	case "start":
		return w.Read(func(m *workspace.Memory) error { return restoreContext(ctx, m, client) })
	case "compact":
		if strings.TrimSpace(client.Summary) == "" || c.Frozen || client.Repeated(w.Dir, client.Summary) {
			return nil
		}
		return w.Write(func(m *workspace.Memory) error { return keepSummary(m, client.Summary) })
	}
	return op.BadField("EVENT", "must be start or compact, not %q", in.Event)
}

func restoreContext(ctx context.Context, m *workspace.Memory, client setup.HookInput) error {
	// Room is left for what JSON adds, in case a client counts that too.
	const budget = setup.MaxContextBytes / recall.BytesPerToken * 95 / 100
	c, err := recall.Assemble(ctx, m, recall.Request{Level: recall.Summary, Format: recall.Markdown, Budget: budget})
	if err != nil || m.Err() != nil || !m.Call.Frozen && client.Repeated(m.Dir, c.Rendered) {
		return err
	}
	_, err = m.Call.Terminal.Out.Write(client.Reply(c.Rendered))
	return err
}

// keepSummary saves what the client made of the conversation. It is private,
// since no one has read it.
func keepSummary(m *workspace.Memory, summary string) error {
	b, err := m.Current()
	if err != nil {
		return err
	}
	e, err := m.Append(event.Header{Branch: b.Ref, Private: true}, &event.Checkpoint{
		Message: "Summary of a compacted conversation", Type: event.TypeSummary,
		Notes: text.Clip(summary, 1<<20), Code: event.Code{Worktree: m.Worktree()},
	})
	if err == nil {
		m.Record(store.Activity{Time: e.Time, Action: "COMMIT", Branch: b.Name(), Message: "Kept a compaction summary"})
	}
	return err
}
