package memory

import (
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/text"
	"gcc-toolkit/core/workspace"
)

var listRecipientsOp = op.New(op.Spec{
	Command:  "recipients list",
	Summary:  "Show who can read a remote's encrypted memory.",
	Doc:      "The list is as of this clone's last exchange with the remote.",
	Examples: []string{"recipients list"},
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *rosterInput) (*roster, error) {
	return reportRoster(replica.Recipients(ctx, w, in.Remote))
}))

var addRecipientsOp = op.New(op.Spec{
	Command: "recipients add",
	Summary: "Encrypt a remote's memory to more public keys.",
	Doc: "The next push makes the change, and turns encryption on if it was off, to your own key too. A new recipient can read the whole history. " +
		"Keys are ssh-ed25519, ssh-rsa or age, given as text or in files.",
	Examples: []string{"recipients add reviewer.pub"},
	Effect:   op.LocalWrite,
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *rosterChange) (*roster, error) {
	return reportRoster(replica.AddRecipients(ctx, w, in.Remote, in.Keys))
}))

var removeRecipientsOp = op.New(op.Spec{
	Command: "recipients remove",
	Summary: "Stop encrypting a remote's memory to public keys.",
	Doc: "The next push changes the team's key and encrypts the history anew. " +
		"Whoever is removed keeps all that they have already pulled or fetched.",
	Examples: []string{"recipients remove reviewer.pub", "recipients remove reviewer@example.com"},
	Effect:   op.LocalWrite, Destructive: true,
}, inWorkspace(func(ctx context.Context, w *workspace.Workspace, in *rosterChange) (*roster, error) {
	return reportRoster(replica.RemoveRecipients(ctx, w, in.Remote, in.Keys))
}))

type rosterInput struct {
	op.Where
	Remote string `json:"remote" usage:"the remote; by default the one that sync uses"`
}

type rosterChange struct {
	rosterInput
	Keys []string `json:"keys" cli:"KEYS..." required:"true" usage:"public keys, or files of them"`
}

type roster struct {
	op.Done
	replica.Roster
}

func reportRoster(r replica.Roster, err error) (*roster, error) {
	out := &roster{Roster: r}
	switch {
	case slices.ContainsFunc(r.Recipients, func(r replica.Recipient) bool { return r.Pending != "" }):
		out.Message = "The recipients of " + r.Remote + " change with the next 'git gcc push'"
	case len(r.Recipients) == 0:
		out.Message = "No recipients are known for " + r.Remote
	default:
		out.Message = "The memory on " + r.Remote + " is encrypted to " + text.Count(len(r.Recipients), "recipient", "recipients")
	}
	return out, err
}

func (r *roster) Text(p *op.Page) {
	r.Done.Text(p)
	marks := map[string]op.Styled{"": op.Faint.Of(" "), "add": op.Good.Of("+"), "remove": op.Bad.Of("-")}
	for _, recipient := range r.Recipients {
		const longest = 100 // a post-quantum key has two thousand characters; --json shows them
		p.Line("%s %s", marks[recipient.Pending], text.Line(strings.TrimSpace(text.Clip(recipient.Key, longest)+" "+recipient.Name)))
	}
}
