package flows

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/transport"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
)

// delivery takes changes to a branch on origin: it switches, writes, commits and pushes.
type delivery struct {
	progress
	*checkout.Checkout
	f      *forge.Forge
	origin checkout.Remote
	me     string

	branch, message string
	tip, published  string // of the branch, here and on origin
	// start gives a new branch its first commit. Without it, the branch must exist.
	start func() (string, error)
	// What is committed is the edits; without any, the changes to paths, or all.
	edits []checkout.Edit
	paths []string

	files   int // in the commit that was made
	receipt *tx.Receipt
}

func newDelivery(ctx context.Context, f *forge.Forge, c *checkout.Checkout, field string, branch *string, message string) (d *delivery, err error) {
	d = &delivery{Checkout: c, f: f, message: f.Mask(strings.TrimSpace(message))}
	*branch, err = c.Branch(ctx, field, *branch)
	if err = cmp.Or(c.Settled(), err); err != nil {
		return nil, err
	}
	if strings.ContainsRune(message, 0) {
		return nil, op.BadField("commit_message", "is not text")
	}
	if d.origin, err = c.Remote(ctx, "origin"); err != nil {
		return nil, err
	}
	if d.me, err = transport.NewRemote(f.Call, d.origin.Repo).Pusher(ctx); err != nil {
		return nil, err
	}
	d.branch, d.tip = *branch, c.Tip(ctx, *branch)
	d.published, err = c.Published(ctx, d.origin, d.branch)
	return d, err
}

func (d *delivery) isCurrent(ctx context.Context) bool { return d.Repo.Branch(ctx) == d.branch }

func (d *delivery) isNew(ctx context.Context) bool {
	return d.tip == "" && d.published == "" && !d.isCurrent(ctx)
}

// prepare checks all that is left to do, and has it admitted along with the
// messages that are to follow.
func (d *delivery) prepare(ctx context.Context, then ...proto.Message) error {
	if d.isNew(ctx) && d.start == nil {
		return op.Errorf(op.NotFound, "there is no branch %s, here or on origin", d.branch).Hintf("'git gitopia branch create' (create_feature_branch) makes one")
	}
	// Changes in the worktree are committed even so: a pull may not get past them otherwise.
	if len(d.edits) > 0 && d.tip != "" && d.published != "" && !d.Contains(ctx, d.tip, d.published) {
		return op.Errorf(op.Conflict, "origin's %s has commits that are not here, so nothing was changed", d.branch).
			Hintf("pull them into that branch with 'git gitopia repo sync' (sync_with_remote)")
	}
	touched, fingerprint, err := d.survey(ctx)
	if err != nil {
		return err
	}
	if len(touched) == 0 && then != nil && d.isNew(ctx) {
		return op.Errorf(op.InvalidInput, "there is nothing to commit on the new branch %s", d.branch).Hintf("give files, or change some in the worktree")
	}
	var work []string
	if !d.isCurrent(ctx) {
		work = append(work, "Switch to the branch "+d.branch)
	}
	if len(touched) > 0 {
		work = append(work, fmt.Sprintf("Commit %s as %.100q: %s", text.Count(len(touched), "file", "files"), text.Subject(d.message), listed(touched)))
	}
	// The push answers for itself if it is all that is left, or if its charge is what was held.
	if h := d.f.Releasing; work == nil && (then == nil || h != nil && len(h.Risks) > 0) {
		return nil
	}
	work = append(work, fmt.Sprintf("Push %s of %s to %s", d.branch, d.Repo.Top, d.origin.URLs[0]))
	return admit(ctx, d.f, tx.Request{Work: work, Msgs: then}, d.origin.Address(), d.Repo.Head(ctx), d.tip, fingerprint)
}

// survey returns the files that would be committed, and a sum of what they hold now.
func (d *delivery) survey(ctx context.Context) (touched []string, fingerprint string, err error) {
	if len(d.edits) > 0 {
		pending, err := d.Pending(ctx, d.edits)
		if err != nil {
			return nil, "", err
		}
		if d.paths = checkout.EditedPaths(d.edits); !d.isCurrent(ctx) {
			pending = d.edits
		}
		touched = checkout.EditedPaths(pending)
	}
	changes, err := d.Sweep(ctx, d.paths...)
	if err != nil {
		return nil, "", err
	}
	if len(d.edits) == 0 {
		d.paths = checkout.Paths(changes)
	}
	fingerprint, err = d.Fingerprint(changes)
	return slices.Compact(slices.Sorted(slices.Values(append(touched, checkout.Paths(changes)...)))), fingerprint, err
}

func listed(paths []string) string {
	const most = 20
	if len(paths) > most {
		return fmt.Sprintf("%.200q and %d more", paths[:most], len(paths)-most)
	}
	return fmt.Sprintf("%.200q", paths)
}

// commit takes the local steps.
func (d *delivery) commit(ctx context.Context) error {
	if err := d.enter(ctx); err != nil {
		return err
	}
	if err := d.Apply(ctx, d.edits); err != nil {
		return err
	}
	if len(d.edits) > 0 {
		d.did("wrote " + text.Count(len(d.edits), "file", "files"))
	}
	var err error
	if d.files, err = d.Record(ctx, d.message, d.paths); err != nil {
		return err
	}
	if d.tip = d.Tip(ctx, d.branch); d.files > 0 {
		d.did(fmt.Sprintf("committed %.8s", d.tip))
	}
	if left, _ := d.Changes(ctx); len(left) > 0 { // only to be told of
		d.f.Op.Notify("Left uncommitted, as not named: %s", listed(checkout.Paths(left)))
	}
	return nil
}

func (d *delivery) enter(ctx context.Context) (err error) {
	var from string
	switch {
	case d.isCurrent(ctx):
		return nil
	case d.isNew(ctx):
		from, err = d.start()
	case d.tip == "":
		from, err = d.FetchBranch(ctx, d.origin, d.branch)
	}
	if err == nil {
		err = d.Switch(ctx, d.branch, from)
	}
	if err == nil {
		d.did("switched to " + d.branch)
	}
	return err
}

func (d *delivery) push(ctx context.Context) error {
	if d.tip == "" {
		return op.Errorf(op.InvalidInput, "there is nothing to commit, and %s has no commit to push", d.branch)
	}
	pushed, err := d.Push(ctx, d.origin, "refs/heads/"+d.branch, false)
	if err != nil {
		return err
	}
	if d.receipt = pushed.Receipt; d.receipt.Hash != "" {
		d.did("pushed " + d.branch)
	}
	if d.f.Op.DryRun {
		return nil
	}
	return d.Track(ctx, d.origin, d.branch)
}

// delivered is the result of a flow that pushed a branch.
type delivered struct {
	forge.Sent
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// deliver takes every step.
func (d *delivery) deliver(ctx context.Context) (out delivered, err error) {
	// If nothing local is left, a dry run comes back, and the push rehearses.
	if err = d.prepare(ctx); err == nil && !d.f.Op.DryRun {
		err = d.commit(ctx)
	}
	if err == nil {
		err = d.push(ctx)
	}
	if err != nil {
		return out, d.stopped(d.f, err)
	}
	switch {
	case d.files > 0:
		return d.result("Committed %s as %.8s, and pushed %s.", text.Count(d.files, "file", "files"), d.tip, d.branch), nil
	case d.receipt.Hash != "":
		return d.result("There was nothing to commit. Pushed %s, at %.8s.", d.branch, d.tip), nil
	}
	return d.result("There is nothing to commit, and origin has %s at %.8s already.", d.branch, d.tip), nil
}

func (d *delivery) result(format string, args ...any) delivered {
	return delivered{forge.Confirmed(d.receipt, format, args...), d.branch, d.tip[:8]}
}
