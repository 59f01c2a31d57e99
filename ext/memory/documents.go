package memory

import (
	"context"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/workspace"
)

var prompts = []op.Prompt{
	{Name: "resume", Summary: "Carry on from where the work was left.", Op: contextDocument("resume", recall.Summary,
		"Below is this project's memory. Carry on from its next steps, keeping to what is pinned and avoiding what was abandoned. "+
			"Check that the code still matches before you rely on an entry, and save a checkpoint with gcc_commit as you finish each step.\n\n")},
	{Name: "handoff", Summary: "Save all that the next agent will need.", Op: contextDocument("handoff", recall.Summary,
		"You are about to hand this work to someone who knows only the memory below. With gcc_commit, save what it lacks: what is done, "+
			"each decision with its reason, what was tried and failed, whether the tests pass, and the next steps in order. "+
			"Supersede any entry that is no longer true.\n\n")},
}

var resources = []op.Resource{
	{URI: "gcc://roadmap", Name: "roadmap", Summary: "The goals and roadmap.", Op: roadmapOp},
	{URI: "gcc://branches/{+branch}", Name: "branch", Summary: "The context of a branch.", Op: contextDocument("branch", recall.Detailed, "")},
	{URI: "gcc://checkpoints/{id}", Name: "checkpoint", Summary: "One checkpoint, whole.", Op: showOp},
}

type documentInput struct {
	op.Where
	Branch string `json:"branch" usage:"a context branch, if not the current one"`
	Query  string `json:"query" usage:"what the work is about"`
}

// contextDocument declares a text that ends with the context of a branch.
func contextDocument(name, level, preface string) *op.Op {
	return op.New(op.Spec{Command: name}, workspace.Reading(func(ctx context.Context, m *workspace.Memory, in *documentInput) (*op.Done, error) {
		out, err := recollect(ctx, m, &contextInput{
			Level: level, Format: recall.Markdown, Budget: recall.DefaultBudget, Scope: []string{in.Branch}, Query: in.Query,
		})
		if err != nil {
			return nil, err
		}
		return &op.Done{Message: preface + out.Rendered}, nil
	}))
}
