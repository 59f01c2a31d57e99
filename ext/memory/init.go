package memory

import (
	"context"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/roadmap"
	"gcc-toolkit/core/store"
	"gcc-toolkit/core/view"
	"gcc-toolkit/core/workspace"
)

var initOp = op.New(op.Spec{
	Command: "init", Tool: "gcc_init",
	Summary:  "Name the project and set its goals.",
	Doc:      "In a git repository this is optional: the first commit creates the memory. Outside git, init creates it.",
	Examples: []string{`init --name "Kite Shop" --goal "Take orders"`},
	Effect:   op.LocalWrite, Lenient: true,
}, initialize)

type initInput struct {
	op.Where
	Name         string   `json:"project_name" cli:"--name" required:"true" max:"200" usage:"the project's name"`
	Description  string   `json:"project_description" cli:"--description" usage:"what it is for"`
	Goals        []string `json:"initial_goals" cli:"--goals, --goal" usage:"what it should achieve"`
	Policy       string   `json:"git_context_policy" enum:"ignore,track" default:"ignore" usage:"whether git tracks the memory as files"`
	Acknowledged bool     `json:"acknowledge_sensitive_data_risk" cli:"--ack-sensitive-context-risk" usage:"accept that tracked memory is as public as the code"`
}

type initOutput struct {
	op.Done
	noError
	Created []string `json:"structure_created"`
	Config  struct {
		Default    string `json:"default_branch"`
		Current    string `json:"current_branch"`
		AutoCommit bool   `json:"auto_commit"`
		Policy     string `json:"git_context_policy"`
	} `json:"config"`
	Policy           string `json:"git_context_policy"`
	GitignoreUpdated bool   `json:"gitignore_updated"` // never: the view ignores itself
	Notice           string `json:"security_notice"`
}

func initialize(ctx context.Context, c *op.Call, in *initInput) (out *initOutput, err error) {
	if in.Policy == workspace.Track && !in.Acknowledged {
		return nil, op.BadField("acknowledge_sensitive_data_risk", "must be true for the track policy").
			Hintf("tracked memory is as public as the code; accept that with --ack-sensitive-context-risk")
	}
	w, err := workspace.OpenHere(ctx, c)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	err = w.Init(func(m *workspace.Memory) (err error) {
		out, err = nameProject(m, in)
		return err
	})
	return out, err
}

func nameProject(m *workspace.Memory, in *initInput) (*initOutput, error) {
	if named, _ := m.NamedProject(); named != nil && m.RivalName() == "" {
		type details struct {
			Dir string `json:"gcc_directory"`
		}
		return nil, op.Errorf(alreadyInitialized, "this memory is already set up, for %q", named.Name).
			Hintf("change its goals with 'git gcc roadmap', or its policy with 'git gcc track'").With(details{m.ViewDir()})
	}
	// gcc-mcp's clients may ask for it in a new memory, which has nothing to expose.
	if in.Policy == workspace.Track && m.Call.Terminal == nil && m.Shareable() > 0 && m.Setting(workspace.Policy) != workspace.Track {
		return nil, op.Errorf(replica.NeedsChoice, "the track policy would put this memory's history in the worktree, which only a person can approve").
			Hintf("leave the policy out; a person can run 'git gcc track on --ack-sensitive-context-risk'")
	}
	project := &event.Project{Name: strings.TrimSpace(in.Name), Description: strings.TrimSpace(in.Description)}
	e, err := m.Append(event.Header{Replaces: m.Heads(event.KindProject, "").IDs()}, project)
	if err != nil {
		return nil, err
	}
	if len(in.Goals) > 0 {
		current, heads := roadmap.Current(m.Tx, *project)
		if _, err := m.Append(event.Header{Replaces: heads.InForce()}, &event.Roadmap{Text: roadmap.AddGoals(current, in.Goals)}); err != nil {
			return nil, err
		}
	}
	if in.Policy == workspace.Track { // the default must not undo 'git gcc track on'
		m.SetPolicy(in.Policy)
	}
	in.Policy = m.Setting(workspace.Policy)

	out := &initOutput{
		Done:    done(m, "Set up the memory of %s", project.Name),
		Created: append([]string{view.Dir + "/" + view.RoadmapFile}, branchFiles(string(event.Main))...),
		Policy:  in.Policy,
		Notice:  "Memory can hold sensitive reasoning. Credentials are masked, and nothing is shared until a person chooses to.",
	}
	out.Config.Default, out.Config.Current, out.Config.Policy = m.Default().Name(), m.CurrentName(), in.Policy
	m.Record(store.Activity{Time: e.Time, Action: "INIT", Branch: out.Config.Current, Message: "Named the project " + project.Name})
	return out, nil
}

func branchFiles(branch string) (paths []string) {
	for _, name := range view.BranchFiles() {
		paths = append(paths, view.BranchDir(branch)+"/"+name)
	}
	return paths
}
