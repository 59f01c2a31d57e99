//go:build unix

package transport_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/provider"
	"gcc-toolkit/e2e/gitopia/world"
)

// A moment arranges for kill to be called at some step.
type moment func(p *project, kill func())

// at is a step of the provider's, which then goes on.
func at(step provider.Step) moment {
	return func(p *project, kill func()) {
		p.Providers[0].Once(step, func(uint64) error { kill(); return nil })
	}
}

// calling is a call to the node, after some that pass. The node gets it or not.
func calling(method string, after int, arrives bool) moment {
	return func(p *project, kill func()) {
		for range after {
			p.Proxy.Once(method, (*world.Call).Forward)
		}
		p.Proxy.Once(method, func(c *world.Call) ([]byte, error) {
			if arrives {
				_, _ = c.Forward()
			}
			kill()
			return world.Hang(c)
		})
	}
}

// interrupt runs git, and kills it and all that it started at a moment.
func (p *project) interrupt(when moment, args ...string) {
	p.t.Helper()
	cmd, started, killed := p.owner.Command("git", args...), make(chan struct{}), make(chan struct{})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	when(p, func() {
		<-started
		close(killed)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	})
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	check(p.t, cmd.Start())
	close(started)
	err := cmd.Wait()
	select {
	case <-killed:
	default:
		p.t.Fatalf("git %v ended before the moment: %v\n%s", args, err, &out)
	}
}

// Ctrl-C reaches only the command, which must end its git and leave no folder.
func TestInterruptedClone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.git("push", "origin", "main")
	reached, resume := p.Providers[0].Pause(provider.Fetch)
	target := filepath.Join(t.TempDir(), "copy")
	cmd := p.owner.Command("git", "gitopia", "repo", "clone", p.url, target)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var out strings.Builder
	cmd.Stderr = &out // so that Wait lasts until all have closed it
	check(t, cmd.Start())
	<-reached
	check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
	equal(t, "it failed", cmd.Wait() != nil, true)
	_, err := os.Stat(target)
	resume()
	equal(t, "the folder is gone", os.IsNotExist(err), true)
}

func TestKilledPush(t *testing.T) {
	t.Parallel()
	for name, when := range map[string]moment{
		"advertise": at(provider.Advertise), "receive": at(provider.Receive), "repack": at(provider.Repack),
		"pin": at(provider.Pin), "propose": at(provider.Propose), "proposed": at(provider.Finish),
		"simulate": calling("Simulate", 0, true), "signed": calling("BroadcastTx", 0, false),
		"sent": calling("BroadcastTx", 0, true), "awaited": calling("GetTx", 0, false),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.Providers[0].Inflate(2 << 30) // for which the chain charges 1 LORE
			p.owner.Setenv("GITOPIA_ALLOWANCE", "10LORE")
			before := p.Balance(p.owner.Address)
			p.interrupt(when, "push", "origin", "main")
			p.CheckStored(p.repo)

			p.git("push", "origin", "main")
			p.CheckStored(p.repo)
			equal(t, "main", p.main(), p.git("rev-parse", "main"))
			equal(t, "the approvals", p.paid("MsgApproveRepositoryPackfileUpdate"), 1)
			equal(t, "the LORE paid", (before-p.Balance(p.owner.Address))/world.LORE, 1)
			equal(t, "a proposal is left", p.Proposal(p.repo, p.owner.Address) != nil, false)
		})
	}
}

// The pack that the killed push left lacks the second commit.
func TestKilledPushThenAnotherCommit(t *testing.T) {
	t.Parallel()
	for name, when := range map[string]moment{"repack": at(provider.Repack), "signed": calling("BroadcastTx", 0, false)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.interrupt(when, "push", "origin", "main")
			second := p.commit("second.txt", "More\n")
			p.git("push", "origin", "main")
			p.CheckStored(p.repo)
			equal(t, "main", p.main(), second)
		})
	}
}

func TestRetryBeforeTheBlock(t *testing.T) {
	t.Parallel()
	p := projectIn(t, world.Private(t, world.Options{Block: time.Second}))
	sequence := p.Sequence(p.owner.Address)
	p.interrupt(calling("BroadcastTx", 0, true), "push", "origin", "main")
	second := p.commit("second.txt", "More\n")
	p.git("push", "origin", "main")
	p.CheckStored(p.repo)
	equal(t, "main", p.main(), second)
	equal(t, "the fees paid", p.Sequence(p.owner.Address)-sequence, 2)
}

func TestKilledMerge(t *testing.T) {
	t.Parallel()
	for name, when := range map[string]moment{
		"check": at(provider.Read), "request signed": calling("BroadcastTx", 0, false), "request sent": calling("BroadcastTx", 0, true),
		"request seen": calling("PackfileUpdateProposal", 1, false),
		"merge":        at(provider.Merge), "pin": at(provider.Pin), "proposed": at(provider.Finish),
		"approval simulated": calling("Simulate", 1, true), "approval signed": calling("BroadcastTx", 1, false), "approval sent": calling("BroadcastTx", 1, true),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			author := p.pullRequest()
			p.owner.Setenv("GITOPIA_ALLOWANCE", "20LORE")
			before, sequence := p.Balance(author.Address), p.Sequence(p.owner.Address)
			p.interrupt(when, "gitopia", "pr", "merge", "1")
			p.CheckStored(p.repo)

			p.git("gitopia", "pr", "merge", "1")
			p.CheckStored(p.repo)
			pull := p.PullRequest(p.repo, 1)
			equal(t, "the state", pull.State, pb.PullRequest_MERGED)
			equal(t, "main", p.main(), pull.MergeCommitSha)
			equal(t, "the author's gain", p.Balance(author.Address)-before, bounty)
			equal(t, "the fees paid", p.Sequence(p.owner.Address)-sequence, 2)
		})
	}
}

func TestUnfinishedWorkIsInTheWay(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.pullRequest()
	p.owner.Setenv("GITOPIA_ALLOWANCE", "20LORE")

	// A merge clears what a push left, and a push points to the merge that waits.
	p.commit("later.txt", "Later\n")
	p.interrupt(at(provider.Finish), "push", "origin", "main")
	p.interrupt(at(provider.Finish), "gitopia", "pr", "merge", "1")
	p.fails("finish it with 'git gitopia pr merge 1'", "push", "origin", "main")
	p.git("gitopia", "pr", "merge", "1")
	p.git("pull", "--quiet", "--no-rebase", "--no-edit", "origin", "main")
	p.git("push", "origin", "main")
	p.CheckStored(p.repo)
}
