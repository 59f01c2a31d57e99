package replica

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/proc"
)

// talk runs a git command that reaches the remote.
func (m *mirror) talk(ctx context.Context, args ...string) (string, error) {
	g := m.git
	// A push to Gitopia is signed. The mirror has no hooks, and git may then start
	// no other transport, so a wallet in the environment reaches only the helper.
	if args[0] == "push" && m.remote.isGitopia() {
		g.Env = slices.Concat(g.Env, proc.Lend(), []string{"GIT_ALLOW_PROTOCOL=gitopia"})
	}
	if m.attended {
		return g.Output(ctx, args...)
	}
	return g.Unattended(ctx, args...)
}

// fetch copies the remote's ref, and returns its commit or "" if there is none.
func (m *mirror) fetch(ctx context.Context, ref string) (string, error) {
	_, err := m.talk(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules",
		"--refmap=", "--", m.remote.Name, "+"+ref+":"+fetchedRef)
	if failure, ok := errors.AsType[*git.Error](err); ok && strings.Contains(failure.Stderr, "couldn't find remote ref") {
		return "", nil
	}
	return m.ref(fetchedRef), m.explain(err)
}

// rejection is a remote's answer that it has not moved the ref.
type rejection struct{ reason string }

func (r *rejection) Error() string { return r.reason }

// push moves the remote's ref forward to id or, if it is still at replaces, to a
// history that does not continue it. It reports whether the ref was not yet there.
func (m *mirror) push(ctx context.Context, ref, id, replaces string) (moved bool, _ error) {
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--no-recurse-submodules"}
	if replaces != "" {
		args = append(args, "--force-with-lease="+ref+":"+replaces)
	}
	out, err := m.talk(ctx, append(args, "--", m.remote.Name, id+":"+ref)...)
	failure, failed := errors.AsType[*git.Error](err)
	for line := range strings.Lines(out) {
		switch fields := strings.Split(line, "\t"); {
		case fields[0] == "!" && failed:
			return false, &rejection{fields[len(fields)-1] + failure.Stderr}
		case fields[0] == "*", fields[0] == " ", fields[0] == "+":
			moved = true
		}
	}
	return moved, m.explain(err)
}

func (m *mirror) explain(err error) error {
	if _, ok := errors.AsType[*git.Error](err); !ok {
		return err
	}
	hint := "the memory here is unchanged; check that plain git can reach %s"
	if !m.attended {
		hint += " without a prompt, or have a person run 'git gcc sync'"
	}
	return op.Errorf(git.Failed, "%.2000v", err).Hintf(hint, m.remote)
}
