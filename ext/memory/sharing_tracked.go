package memory

import (
	"context"
	"fmt"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica"
	"gcc-toolkit/core/workspace"
)

var trustOp = op.New(op.Spec{
	Command: "trust",
	Summary: "Take in the memory that git tracks here, or a remote's, as the team's.",
	Doc: "Files that git tracks under .GCC wait until this is run. From then on they are taken in, but only from commits that are " +
		"on a trusted remote's branches or were made in this clone; those of a stranger's pull request still wait. " +
		"With a remote, it makes that remote trusted, as origin always is.",
	Examples: []string{"trust", "trust upstream", "trust --revoke upstream"},
	Effect:   op.LocalWrite,
}, inWorkspace(trust))

type trustInput struct {
	op.Where
	Remote string `json:"remote" cli:"REMOTE" complete:"remote" usage:"a remote's name or a URL"`
	Revoke bool   `json:"revoke" usage:"take the trust back; for a remote, also forget the leave to push there and its pinned key"`
}

type trusted struct {
	op.Done
	Imported int `json:"imported"`
	Waiting  int `json:"waiting"`
}

func trust(ctx context.Context, w *workspace.Workspace, in *trustInput) (*trusted, error) {
	out := new(trusted)
	if in.Remote != "" {
		name, err := replica.Trust(ctx, w, in.Remote, !in.Revoke)
		if out.Message = "The memory on " + name + " now counts as the team's"; in.Revoke {
			out.Message = "Forgot all that was decided about " + name
		}
		return out, err
	}
	if w.Repo == nil {
		return nil, op.Errorf(op.InvalidDirectory, "%s is not in a git repository, so nothing is tracked there", w.Top).Hintf("run this in a repository")
	}
	return out, w.Start(func(m *workspace.Memory) error {
		before := m.Seq()
		if err := m.TrustTracked(!in.Revoke); err != nil || in.Revoke {
			out.Message = "Tracked memory is no longer taken in; what was taken in stays"
			return err
		}
		out.Imported, out.Waiting = int(m.Seq()-before), m.WaitingFiles()
		out.Message = fmt.Sprintf("Tracked memory is now trusted; took in %s", events(out.Imported))
		if out.Waiting > 0 {
			out.Message += "\n" + m.WhyWaiting(out.Waiting)
		}
		return nil
	})
}

var trackOp = op.New(op.Spec{
	Command: "track",
	Summary: "Keep this clone's events as files for git to track, too.",
	Doc: "Each write then adds files under .GCC/events, for you to commit with the code. They never change, so merges never conflict. " +
		"They are as public as the code, and stay in its history. Private checkpoints get no file.",
	Examples: []string{"track on --ack-sensitive-context-risk", "track off"},
	Effect:   op.LocalWrite,
}, workspace.Starting(track))

type trackInput struct {
	op.Where
	State        string `json:"state" cli:"STATE" required:"true" enum:"on,off" usage:"on or off"`
	Acknowledged bool   `json:"-" cli:"--ack-sensitive-context-risk" usage:"accept that tracked memory is as public as the code"`
}

func track(_ context.Context, m *workspace.Memory, in *trackInput) (op.Done, error) {
	if in.State == "off" {
		m.SetPolicy(workspace.Policy.Default)
		return done(m, "New events get no files; those under %s stay", workspace.EventsDir), nil
	}
	if !in.Acknowledged {
		return op.Done{}, op.Errorf(replica.NeedsChoice, "tracked memory is as public as the code, and stays in its history").
			Hintf("accept that with --ack-sensitive-context-risk, or share it encrypted with 'git gcc push --encrypt'")
	}
	m.SetPolicy(workspace.Track)
	return done(m, "Events are now kept under %s too; commit them with the code", workspace.EventsDir), nil
}
