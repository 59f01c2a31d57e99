package memory

import (
	"context"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

// roadmapID stands for the roadmap where an entry's id would.
const roadmapID = "roadmap"

var roadmapOp = op.New(op.Spec{
	Command: "roadmap", Tool: "gcc_roadmap",
	Summary:  "Read the goals and roadmap, or change them.",
	Doc:      "Editing .GCC/main.md by hand does the same. Giving the whole text also settles rival versions.",
	Examples: []string{"roadmap", `roadmap --goal "Ship to Norway"`, "roadmap --done norway", "roadmap --text - < plan.md"},
	Effect:   op.LocalWrite, Lenient: true, Paged: true,
}, func(ctx context.Context, c *op.Call, in *roadmapInput) (*roadmapOutput, error) {
	// Read first, so that no writer waits while someone types.
	if in.Text == "-" && c.Terminal != nil {
		var err error
		if in.Text, err = text.Read(c.Terminal.In, event.MaxText); err != nil {
			return nil, op.BadField("text", "cannot be read: %v", err).Hintf("give up to 1 MiB of UTF-8 Markdown")
		}
	}
	return workspace.Writing(editRoadmap)(ctx, c, in)
})

type roadmapInput struct {
	op.Where
	Add  []string `json:"add_goals" cli:"--goal" usage:"add a goal"`
	Done []string `json:"done" help:"goals to tick" usage:"tick the goal that holds these words"`
	Text string   `json:"text" help:"replaces all of it" usage:"replace all of it; - reads standard input"`
	workspace.Redaction
}

func (in *roadmapInput) Effect() op.Effect {
	if len(in.Add) == 0 && len(in.Done) == 0 && in.Text == "" {
		return op.Read
	}
	return op.LocalWrite
}

type roadmapOutput struct {
	op.Done
	roadmapVersion
	Goals  []roadmap.Goal   `json:"goals"`
	Rivals []roadmapVersion `json:"rivals,omitempty"`

	changed bool
}

type roadmapVersion struct {
	ID       string `json:"id,omitempty"`
	Markdown string `json:"roadmap"`
}

func editRoadmap(_ context.Context, m *workspace.Memory, in *roadmapInput) (*roadmapOutput, error) {
	out := &roadmapOutput{Done: op.Done{Message: "The roadmap"}, changed: in.Effect() != op.Read}
	if out.changed {
		if err := changeRoadmap(m, in); err != nil {
			return nil, err
		}
		out.Done = done(m, "Updated the roadmap")
	}
	current, heads := roadmap.Current(m.Tx, m.Project())
	out.Markdown, out.Goals = roadmap.WithMerges(m.Tx, current), roadmap.Goals(current)
	if len(heads) > 0 {
		out.ID = heads[0].ID.Short()
	}
	for _, rival := range heads.Rivals() {
		out.Rivals = append(out.Rivals, roadmapVersion{rival.ID.Short(), m.RoadmapText(rival)})
	}
	return out, nil
}

func changeRoadmap(m *workspace.Memory, in *roadmapInput) (err error) {
	current, heads := roadmap.Current(m.Tx, m.Project())
	edited, replaces := current, heads.InForce()
	if m.Redacting() && strings.Count(in.Text, secret.Marker) > strings.Count(current, secret.Marker) {
		return op.BadField("text", "was redacted on its way out, and would replace what that hid").
			Hintf("add or tick goals instead, or edit .GCC/main.md")
	}
	if in.Text != "" {
		if strings.TrimSpace(in.Text) == "" {
			return op.BadField("text", "is blank, and would replace the whole roadmap").Hintf("leave it out or, to start afresh, give '## Goals'")
		}
		edited, replaces = roadmap.WithoutMerges(text.LF(in.Text)), heads.IDs()
	}
	edited = roadmap.AddGoals(edited, in.Add)
	for _, words := range in.Done {
		if edited, err = roadmap.Complete(edited, words); err != nil {
			return op.BadField("done", "%v", err).Hintf("'git gcc roadmap' lists the goals")
		}
	}
	if edited != current || len(replaces) > 1 {
		_, err = m.Append(event.Header{Replaces: replaces}, &event.Roadmap{Text: edited})
	}
	return err
}

func (out *roadmapOutput) Text(p *op.Page) {
	if out.changed {
		out.Done.Text(p)
		return
	}
	p.Line("%s", strings.TrimRight(out.Markdown, "\n"))
	for _, rival := range out.Rivals {
		p.Line("\n%s\n", op.Bad.Of("Version "+rival.ID+" was written at the same time, and disagrees. Settle it with --text."))
		p.Line("    %s", text.Indent(strings.TrimRight(rival.Markdown, "\n"), "    "))
	}
}
