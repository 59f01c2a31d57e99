// Package helper lets plain git and Git LFS reach Gitopia: it has the commands
// that they run, and those that set them up.
package helper

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/chain/transport"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{installOp, serveOp, lfsInitOp, agentOp}

// Arguments returns a process's arguments as the program takes them. Under the
// name of git's remote helper, they are those of that command.
func Arguments(args []string) []string {
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") != transport.HelperName {
		return args
	}
	return append([]string{args[0], transport.HelperCommand, "--"}, args[1:]...)
}

type serveInput struct {
	Remote string `json:"-" cli:"REMOTE" required:"true" usage:"the remote's name"`
	URL    string `json:"-" cli:"URL" required:"true" usage:"gitopia://OWNER/NAME"`
}

var serveOp = forge.New(op.Spec{
	Command:  transport.HelperCommand,
	Summary:  "Serve git as git-remote-gitopia. Git runs this itself.",
	Doc:      "It speaks the protocol of gitremote-helpers(7). A push obeys the trust level, dry run, approval mode and limits.",
	Examples: []string{transport.HelperCommand + " origin gitopia://acme/widgets"},
}, func(ctx context.Context, f *forge.Forge, in *serveInput) (op.Streamed, error) {
	remote, err := transport.Open(ctx, f.Call, in.URL)
	if err != nil {
		return op.Streamed{}, err
	}
	h := &transport.Helper{Remote: remote, Name: in.Remote, Stderr: os.Stderr}
	h.Guard = func(ctx context.Context, dryRun bool, push func(*tx.Call) error) error {
		policy := *op.Kept[guard.Policy](f.Op.Process)
		policy.DryRun = policy.DryRun || dryRun
		call := *f.Op
		call.Op, call.Input = pushOp, &pushInput{in.URL, func(c *op.Call) error { return push(&tx.Call{Sender: f.Sender, Op: c, AtTerminal: true}) }}
		_, err := policy.Guard(op.Run)(ctx, &call)
		f.Op.Meta.Notices = call.Meta.Notices
		return err
	}
	return op.Streamed{}, h.Serve(ctx, f.Op.Terminal.In, f.Op.Terminal.Out)
})

type pushInput struct {
	URL string `json:"url"`
	run func(*op.Call) error
}

// pushOp is a push of git's, as the guards, the holds and the audit log see it.
// It is in no toolset, since only git can run it again.
var pushOp = op.New(op.Spec{Command: "git push", Effect: op.RemoteWrite, Rehearses: true},
	func(_ context.Context, c *op.Call, in *pushInput) (op.Done, error) { return op.Done{}, in.run(c) })
