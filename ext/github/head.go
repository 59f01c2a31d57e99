package github

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/handoff"
	"gcc-toolkit/core/op"
)

// head is where a local branch is published.
type head struct {
	local  string
	remote string // a name or an address
	repo   repo
	branch string
	number int // if the branch follows a pull request's own ref
}

// headOf returns where a branch, by default the current one, is or would be pushed.
func (p *place) headOf(ctx context.Context, branch string) (head, error) {
	if branch == "" {
		if err := p.needCheckout(); err != nil {
			return head{}, err
		}
		if branch = p.local.Branch(ctx); branch == "" {
			return head{}, op.BadField("pr", "is needed, since no branch is checked out").Hintf("give the number, or run 'git switch BRANCH'")
		}
	}
	setting := func(name string) string { return p.config.Get("branch." + branch + "." + name) }
	h := head{local: branch, branch: branch, repo: p.base, remote: cmp.Or(setting("pushremote"), p.config.Get("remote.pushdefault"))}
	if digits, ok := strings.CutPrefix(setting("merge"), "refs/pull/"); ok {
		h.number, _ = strconv.Atoi(strings.TrimSuffix(digits, "/head"))
	}
	// A branch that was only started from a remote's main does not publish there.
	tracked := strings.TrimPrefix(setting("merge"), "refs/heads/")
	if byAddress := strings.Contains(setting("remote"), ":"); h.number == 0 && (byAddress || tracked == branch || tracked != "" && strings.HasPrefix(branch, handoff.PullPrefix)) {
		if h.branch = tracked; byAddress || h.remote == "" {
			h.remote = setting("remote")
		}
	}
	if h.remote == "" {
		if h.remote = "origin"; p.remoteNamed("origin") == nil {
			h.remote = p.reach(p.base)
		}
	}
	targets := slices.Concat([]string{h.remote}, p.config.All("remote."+h.remote+".url"), p.config.All("remote."+h.remote+".pushurl"))
	if planted := git.Planted(ctx, p.call.Dir, targets...); planted != "" {
		return head{}, op.Errorf(noRemote, "%s is pushed to %.200s, a bare repository among a worktree's files", branch, planted).
			Hintf("check the remotes with 'git remote -v'")
	}
	if r := p.remoteNamed(h.remote); r != nil {
		h.repo = r.repo
	} else if found, ok := onGitHub(h.remote); ok {
		h.repo = found
	}
	return h, nil
}

// checkRenamed refuses a branch whose open pull request is still under its former
// name. Git would not push there, and a second pull request is seldom meant.
func (p *place) checkRenamed(ctx context.Context, h head) error {
	pushed := strings.TrimPrefix(p.config.Get("branch."+h.local+".merge"), "refs/heads/")
	if pushed == "" || pushed == h.branch || !slices.Contains(handoff.NamesOf(ctx, p.local, h.local).Former, pushed) {
		return nil
	}
	pr, err := p.pullOf(ctx, head{repo: h.repo, branch: pushed})
	if err != nil || pr == nil || pr.State != "OPEN" {
		return err
	}
	return op.Errorf(op.Conflict, "%s was renamed from %s, which #%d is open from", h.local, pushed, pr.Number).
		Hintf("carry on there after 'git branch -m %[1]s %[2]s', or leave it with 'git branch --unset-upstream %[1]s'", h.local, pushed)
}
