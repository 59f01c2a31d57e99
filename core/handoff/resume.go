package handoff

import (
	"context"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/recall"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/workspace"
)

// PullPrefix starts the name of a branch for a stranger's pull request, whose
// own name could pass for one of ours.
const PullPrefix = "pr/"

// Proposal is a pull request that has been checked out, as a forge has it.
type Proposal struct {
	Task
	// Memory is the remote that its branch is on, which has no URLs if it is not
	// configured. It is nil if there is no memory to pull.
	Memory      *git.Remote
	Description Quote
	Reviews     []Quote
}

// Resumed is the work on a pull request, for whoever takes it over.
type Resumed struct {
	Branch   string `json:"branch"`
	Received int    `json:"received"`
	Quoted   int    `json:"quoted"`
	Context  string `json:"context"`
	// The reviews are the newest entries, and would crowd the reasons for the code
	// out of the context. Without the team's memory, the description has them.
	Reasoning []string `json:"reasoning,omitempty"`
}

// Resume pulls a pull request's memory, enters its context branch, and adds the
// reviews that this lacks.
func Resume(ctx context.Context, w *workspace.Workspace, p Proposal) (r Resumed, err error) {
	r.Branch = p.Branch
	if r.Received, err = p.pullMemory(ctx, w); err != nil {
		w.Call.Notify("its memory could not be pulled: %s; %s", err, op.AsError(err).Hint)
	}
	err = w.Start(func(m *workspace.Memory) error {
		b, err := Enter(m, p.Task)
		if err != nil {
			return err
		}
		quotes := p.Reviews
		if b.Entries == 0 || b.State.Source == p.Address {
			// Without the team's own memory of it, the description stands in.
			p.Description.Text = unmarked(p.Description.Text)
			quotes = append(quotes, p.Description)
		}
		r.Quoted, err = Record(m, b, p.Address, quotes)
		return err
	})
	if err != nil {
		return r, err
	}
	err = w.Read(func(m *workspace.Memory) error {
		found, err := recall.Assemble(ctx, m, recall.Request{Level: recall.Summary, Format: recall.Markdown, Budget: recall.DefaultBudget})
		if err != nil {
			return err
		}
		story, err := Tell(ctx, m, p.Branch, p.Address, "")
		if err == nil {
			r.Context, r.Reasoning = found.Rendered, story.Reasoning()
		}
		return err
	})
	return r, err
}

// pullMemory takes in the head repository's memory: whole if that is a trusted
// remote, and else as quotations on the pull request's branch.
func (p Proposal) pullMemory(ctx context.Context, w *workspace.Workspace) (int, error) {
	if p.Memory == nil {
		return 0, nil
	}
	var trusted bool
	stranger := replica.Stranger{URL: p.Memory.Name, Source: p.Address}
	err := w.Start(func(m *workspace.Memory) error {
		if trusted = p.Memory.URLs != nil && m.Trusts(*p.Memory); trusted {
			return nil
		}
		b, err := Enter(m, p.Task)
		if err == nil {
			stranger.Branch = b.Name()
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	var result replica.Result
	if trusted {
		result, err = replica.Pull(ctx, w, replica.Options{Remote: stranger.URL})
	} else {
		result, err = replica.Quote(ctx, w, stranger)
	}
	return result.Received, err
}

// ShowContext shows the context, and the reasons for the code.
func (r Resumed) ShowContext(p *op.Page) {
	p.Line("\n%s", strings.TrimSuffix(r.Context, "\n"))
	if r.Reasoning != nil {
		p.Line("\n## Reasoning\n- %s", strings.Join(r.Reasoning, "\n- "))
	}
}
