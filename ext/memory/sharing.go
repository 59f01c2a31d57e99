package memory

import (
	"cmp"
	"context"
	"fmt"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var sharingOps = []*op.Op{pushOp, pullOp, syncOp, autosyncOp, trackOp, trustOp, listRecipientsOp, addRecipientsOp, removeRecipientsOp}

var pushOp = op.New(op.Spec{
	Command: "push",
	Summary: "Send new memory to a git remote.",
	Doc: "The first push to a remote needs a choice, which is remembered: --encrypt, or --ack-sensitive-context-risk " +
		"for plain text. Private checkpoints and settings are never sent. No code branch is touched.",
	Examples: []string{"push --encrypt", "push backup --ack-sensitive-context-risk", "push --ref refs/heads/gcc-memory"},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *pushInput) (*exchanged, error) {
	return in.exchange(ctx, w, replica.Push)
}))

var pullOp = op.New(op.Spec{
	Command: "pull",
	Summary: "Take in the memory on a git remote.",
	Doc: "The memory of origin, or of a remote that a person has trusted, joins this clone's. " +
		"Any other is a stranger's: its entries are quoted on a branch of their own, labelled with their source.",
	Examples: []string{"pull", "pull https://example.com/contributor/fork.git --branch review/fork"},
	Effect:   op.LocalWrite, OpenWorld: true,
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *pullInput) (*exchanged, error) {
	if in.Branch != "" {
		return reportExchange(replica.Quote(ctx, w, replica.Stranger{URL: in.Remote, Ref: in.Ref, Identity: in.Identity, Branch: in.Branch}))
	}
	return reportExchange(replica.Pull(ctx, w, in.options()))
}))

var syncOp = op.New(op.Spec{
	Command: "sync", Tool: "gcc_sync",
	Summary:  "Exchange memory with the team's git remote; never conflicts.",
	Doc:      "Pulls, then pushes. See push for the choice that the first one needs.",
	Examples: []string{"sync", "sync upstream"},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *pushInput) (*exchanged, error) {
	return in.exchange(ctx, w, replica.Sync)
}))

// inWorkspace adapts an operation that makes its own transactions.
func inWorkspace[In any, Out op.Result](fn func(context.Context, *workspace.Workspace, *In) (Out, error)) func(context.Context, *op.Call, *In) (Out, error) {
	return func(ctx context.Context, c *op.Call, in *In) (out Out, err error) {
		w, err := workspace.Open(ctx, c)
		if err != nil {
			return out, err
		}
		defer w.Close()
		return fn(ctx, w, in)
	}
}

type remoteInput struct {
	op.Where
	Remote   string `json:"remote" cli:"REMOTE" complete:"remote" help:"default origin" usage:"a remote's name or a URL; by default gcc.remote, the only remote, or origin"`
	Ref      string `json:"-" cli:"--ref" usage:"the ref that holds the memory there, for hosts that keep only branches; remembered"`
	Identity string `json:"-" cli:"--identity -i" usage:"your SSH or age private key, if it is not in the usual place"`
}

func (in *remoteInput) options() replica.Options {
	return replica.Options{Remote: in.Remote, Ref: in.Ref, Identity: in.Identity}
}

type pullInput struct {
	remoteInput
	Branch string `json:"-" cli:"--branch" usage:"quote the remote's entries on this branch, as a stranger's"`
}

// pushInput keeps a person's choices to the command line.
type pushInput struct {
	remoteInput
	Encrypt bool `json:"-" cli:"--encrypt" usage:"encrypt to your own key and to any recipients that were added"`
	Plain   bool `json:"-" cli:"--ack-sensitive-context-risk" usage:"send plain text, which whoever can read the remote can read"`
	Rewrite bool `json:"-" cli:"--rewrite" usage:"replace the ref's history, if the host refused that after a purge"`
}

func (in *pushInput) exchange(ctx context.Context, w *workspace.Workspace,
	do func(context.Context, *workspace.Workspace, replica.Options) (replica.Result, error),
) (*exchanged, error) {
	o := in.options()
	switch o.Rewrite = in.Rewrite; {
	case in.Encrypt: // which also holds if both are given
		o.Choice = replica.Encrypted
	case in.Plain:
		o.Choice = replica.Plain
	}
	return reportExchange(do(ctx, w, o))
}

type exchanged struct {
	op.Done
	replica.Result
}

func reportExchange(r replica.Result, err error) (*exchanged, error) {
	if err != nil {
		if r.Received == 0 {
			return nil, err
		}
		failure := op.AsError(err)
		failure.Message = fmt.Sprintf("received %s, but %s", events(r.Received), failure.Message)
		failure.Details = cmp.Or[any](failure.Details, r)
		return nil, failure
	}
	out := &exchanged{Result: r}
	switch {
	case r.Branch != "":
		out.Message = fmt.Sprintf("Quoted %s from %s on the branch %s, as text from outside the team", text.Count(r.Received, "entry", "entries"), r.Remote, r.Branch)
	case r.Sent+r.Received == 0:
		out.Message = "No new events to exchange with " + r.Remote
	case r.Sent == 0:
		out.Message = fmt.Sprintf("Received %s from %s", events(r.Received), r.Remote)
	case r.Received == 0:
		out.Message = fmt.Sprintf("Sent %s to %s", events(r.Sent), r.Remote)
	default:
		out.Message = fmt.Sprintf("Sent %s to %s, and received %d", events(r.Sent), r.Remote, r.Received)
	}
	if r.Encrypted {
		out.Message += " (encrypted)"
	}
	return out, nil
}
