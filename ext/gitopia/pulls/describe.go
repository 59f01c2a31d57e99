package pulls

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/workspace"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

const maxTitle = 255

const describeDoc = "Generated sections stand between markers, and every byte outside them is kept. Private entries, traces and quoted\n" +
	"text are never published, and credentials are masked."

// Address returns the one address by which memory knows an issue or a pull
// request, however its repository was named.
func Address(ctx context.Context, f *forge.Forge, repo *pb.Repository, section string, number uint64) string {
	return (&forge.Repo{Owner: f.Node.Name(ctx, repo.GetOwner().GetId()), Name: repo.Name}).URL(section, number)
}

// NumberAt returns the number in an [Address] of this repository's, or else 0.
func NumberAt(ctx context.Context, f *forge.Forge, repo *pb.Repository, section, address string) uint64 {
	number, _ := strconv.ParseUint(path.Base(address), 10, 64)
	if number == 0 || address != Address(ctx, f, repo, section, number) {
		return 0
	}
	return number
}

// visit makes the checkout that an input names, if any, the call's folder until
// leave. The next operation of a batch must not find itself there.
func visit(ctx context.Context, f *forge.Forge, at *checkout.At) (leave func(), err error) {
	dir := f.Op.Dir
	if strings.TrimSpace(at.RepoPath) != "" {
		_, err = checkout.Open(ctx, f, at, forge.Here{})
	}
	return func() { f.Op.Dir = dir }, err
}

// work is what a clone knows of the work on a branch.
type work struct {
	*handoff.Checkout
	*handoff.Story
	issue uint64 // the open one that it was started from, or 0
}

// findWork returns nil unless the call's folder is a clone of head: another
// project's notes must not be published for a branch of the same name. The
// pull request is nil until there is one.
func findWork(ctx context.Context, f *forge.Forge, base, head *pb.Repository, branch string, pull *pb.PullRequest) (*work, error) {
	repos, err := remoteRepositories(ctx, f)
	if err != nil || !slices.ContainsFunc(repos, func(r *pb.Repository) bool { return r.Id == head.Id }) {
		return nil, err
	}
	local, err := git.Find(ctx, f.Op.Dir)
	if err != nil {
		return nil, err
	}
	memory, err := workspace.Open(ctx, f.Op)
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	w := &work{Checkout: handoff.NewCheckout(f.Op, local), Story: &handoff.Story{Partial: true}}
	var address string
	if pull != nil {
		address = Address(ctx, f, base, "pulls", pull.Iid)
	}
	err = handoff.ReadIfAny(memory, func(m *workspace.Memory) (err error) {
		w.Story, err = handoff.Tell(ctx, m, branch, address, pull.GetDescription())
		return err
	})
	if err != nil {
		return nil, err
	}
	number := NumberAt(ctx, f, base, "issues", w.Issue)
	if number == 0 {
		return w, nil
	}
	issue, err := f.Node.Issue(ctx, base, number)
	if err == nil && issue.State == pb.Issue_OPEN {
		w.issue = number
	} else if node.IsNotFound(err) {
		err = nil
	}
	return w, err
}

// compose writes the story into a description.
func (w *work) compose(f *forge.Forge, description string, linked []uint64) (string, error) {
	if slices.Contains(linked, w.issue) {
		w.Closes = fmt.Sprint("#", w.issue)
	}
	if w.Decisions == nil && w.Tests == nil {
		f.Op.Notify("There are no checkpoints to describe it from; 'git gcc commit' (gcc_commit) saves one.")
	}
	description, _ = secret.Mask(description) // now, as masking can lengthen it
	return handoff.Compose(description, w.Story, handoff.Limit{Most: msg.Body, InBytes: true})
}

// link ties the work's context branch to its pull request. That stands by now,
// so a failure is only told.
func (w *work) link(ctx context.Context, f *forge.Forge, address string) {
	if w == nil || w.Branch == "" {
		return
	}
	call := *f.Op
	call.Dir = cmp.Or(w.Repo.Top, w.Repo.GitDir)
	memory, err := workspace.Open(ctx, &call)
	if err == nil {
		defer memory.Close()
		err = memory.Write(func(m *workspace.Memory) error { return handoff.Pull.SetNamed(ctx, m, w.Branch, address) })
	}
	if err != nil {
		f.Op.Notify("The context branch %s is not linked to it: %v", w.Branch, err)
	}
}

type previewed struct {
	op.Done
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Issues      []uint64 `json:"issue_iids"`
}

func (out *previewed) Text(p *op.Page) {
	out.Done.Text(p)
	p.Field("Issues", forge.Numbered(out.Issues))
	p.Line("\n%s\n\n%s", op.Strong.Of(out.Title), strings.TrimSuffix(out.Description, "\n"))
}

// preview is the plan that only shows a pull request's text.
func preview(title, description string, issues []uint64) *forge.Plan {
	return forge.Sending(func(*tx.Receipt) (op.Result, error) {
		return &previewed{op.Done{Message: "A preview; nothing was sent."}, title, description, op.NonNil(issues)}, nil
	})
}
