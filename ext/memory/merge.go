package memory

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/workspace"
)

var mergeOp = op.New(op.Spec{
	Command: "merge", Tool: "gcc_merge",
	Summary:  "Bring a context branch's work into another's context.",
	Doc:      "Nothing is copied, and nothing can conflict. Merging again adds only what is new.",
	Examples: []string{`merge try/redis --summary "Jobs now survive a restart"`},
	Effect:   op.LocalWrite, Lenient: true,
}, workspace.Writing(merge))

type mergeInput struct {
	op.Where
	Source  string `json:"source_branch" cli:"SOURCE" complete:"branch" required:"true" usage:"the context branch to merge"`
	Summary string `json:"summary" required:"true" usage:"what the branch achieved"`
	Target  string `json:"target_branch" complete:"branch" usage:"merge into this, not the default branch"`
	Keep    bool   `json:"keep_branch" usage:"leave the source active"`
	Roadmap bool   `json:"update_roadmap" cli:"!--no-roadmap-update" default:"true" usage:"note the merge in the roadmap"`
}

type mergeOutput struct {
	op.Done
	noError
	From        string       `json:"merged_from"`
	Into        string       `json:"merged_into"`
	Commits     int          `json:"commits_merged"`
	Noted       bool         `json:"main_updated"`
	Archived    bool         `json:"branch_archived"`
	Status      event.Status `json:"source_branch_status"`
	Integration string       `json:"integration_status"`
	Timestamp   event.Time   `json:"timestamp"`
}

func merge(_ context.Context, m *workspace.Memory, in *mergeInput) (*mergeOutput, error) {
	source, err := m.Branch(in.Source)
	if err != nil {
		return nil, err
	}
	target, err := m.Branch(cmp.Or(strings.TrimSpace(in.Target), m.Default().Name()))
	if err != nil {
		return nil, err
	}
	if source == target {
		return nil, op.Errorf(mergeConflict, "%s cannot be merged into itself", source.Name()).Hintf("name another branch with --target-branch")
	}
	entry, err := m.Merge(source, target, workspace.Merging{Summary: strings.TrimSpace(in.Summary), Keep: in.Keep, Roadmap: in.Roadmap})
	if err != nil {
		return nil, err
	}
	out := &mergeOutput{
		Done: done(m, "%s already has all of %s, so the summary was not saved", target.Name(), source.Name()),
		From: source.Name(), Into: target.Name(), Timestamp: source.State.MergedAt,
		Archived: source.Status() != event.Active, Status: source.Status(), Integration: source.Integration(),
	}
	if entry != nil {
		out.Done = done(m, "Merged %s of %s into %s", entries(entry.Merge.Commits), source.Name(), target.Name())
		out.Commits, out.Noted, out.Timestamp = entry.Merge.Commits, in.Roadmap, entry.Time
	}
	return out, nil
}
