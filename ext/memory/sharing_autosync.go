package memory

import (
	"context"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/replica/githook"
	"gcc-toolkit/core/workspace"
)

var autosyncOp = op.New(op.Spec{
	Command: "autosync",
	Summary: "Share memory along with git push and git pull.",
	Doc: "'on' adds a line to the pre-push, post-merge and post-rewrite hooks, and 'off' takes it out. Existing hooks keep working. " +
		"The hooks push only where a person has approved it, pull only from a trusted remote, and never fail git's command.",
	Examples: []string{"autosync on", "autosync off"},
	Effect:   op.RemoteWrite, OpenWorld: true,
}, inWorkspace(autosync))

type autosyncInput struct {
	op.Where
	Action string `json:"action" cli:"ACTION" required:"true" enum:"on,off,push,pull" usage:"on or off; push and pull are what the hooks run"`
	Remote string `json:"remote" cli:"REMOTE" complete:"remote" usage:"the remote that git is pushing to"`
}

func autosync(ctx context.Context, w *workspace.Workspace, in *autosyncInput) (op.Result, error) {
	if w.Repo == nil {
		return nil, op.Errorf(op.InvalidDirectory, "%s is not in a git repository", w.Top).Hintf("run this in a repository")
	}
	switch in.Action {
	case "on":
		// The hooks create no store, and without one would never pull into a fresh clone.
		if err := w.Start(func(*workspace.Memory) error { return nil }); err != nil {
			return nil, err
		}
		hooks, err := githook.Install(ctx, w.Repo)
		return op.Done{Message: "Memory now follows git push and git pull, through " + strings.Join(hooks, ", ")}, err
	case "off":
		return op.Done{Message: "Memory no longer follows git push and git pull"}, githook.Remove(ctx, w.Repo)
	}
	result, err := replica.Follow(ctx, w, in.Remote, in.Action == "push")
	if err == nil && result.Sent+result.Received == 0 {
		return op.Streamed{}, nil
	}
	return reportExchange(result, err)
}
