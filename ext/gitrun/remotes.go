package gitrun

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/runner"
)

// checkRemote refuses an address that makes git start a helper, and a
// repository among a worktree's files, whose hooks anyone could have written.
func (r *repository) checkRemote(ctx context.Context, remote string) error {
	scheme, _, isURL := strings.Cut(remote, "://")
	helper, _, isHelper := strings.Cut(remote, "::")
	switch {
	case isHelper && !strings.ContainsAny(helper, "/[@"), isURL && !slices.Contains([]string{"https", "http", "ssh", "git", "file", "gitopia"}, scheme):
		return runner.Refuse("an address of that kind runs another program").Hintf("use an https or ssh address")
	case strings.HasPrefix(remote, "~"):
		return runner.Refuse("%.200s is not expanded here", remote).Hintf("give the full path")
	case remote == ".":
		return nil
	}
	isPath := isURL || strings.ContainsAny(remote, `/\`) && !strings.Contains(remote, ":")
	for _, path := range git.LocalPaths(r.Dir, remote) {
		if isPath || disk.Exists(path) {
			if err := r.Call.Allowed(path); err != nil {
				return err
			}
		}
	}
	return r.refusePlanted(ctx, r.Dir, remote)
}

// checkPushTargets covers the addresses that settings give a push, its
// submodules' too. They may have led nowhere when they were set.
func (r *repository) checkPushTargets(ctx context.Context) error {
	if r.Repo == nil {
		return nil
	}
	err := r.refusePlanted(ctx, r.Dir, pushTargets(r.settings(ctx), r.Operand(0))...)
	for _, dir := range r.submodules(ctx) {
		err = cmp.Or(err, r.refusePlanted(ctx, dir, pushTargets(r.settingsOf(ctx, dir), "")...))
	}
	return err
}

// pushTargets returns the addresses of a remote or, for "", all that a push could choose.
func pushTargets(config git.Config, remote string) (addresses []string) {
	if remote != "" {
		return append(config.All("remote."+remote+".url"), config.All("remote."+remote+".pushurl")...)
	}
	for _, s := range config {
		if matchesKey("remote.*.url remote.*.pushurl remote.pushdefault branch.*.remote branch.*.pushremote", s.Key) {
			addresses = append(addresses, s.Value)
		}
	}
	return addresses
}

func (r *repository) refusePlanted(ctx context.Context, dir string, addresses ...string) error {
	if planted := git.Planted(ctx, dir, addresses...); planted != "" && !r.trusted(ctx) {
		return r.refuseUntrusted("%.200s is a bare repository among a worktree's files", planted)
	}
	return nil
}

func (r *repository) pushIsForced(ctx context.Context) bool {
	return slices.ContainsFunc(r.settings(ctx), func(s git.Setting) bool {
		if r.Operands != nil && !strings.HasPrefix(s.Key, "remote."+r.Operands[0]+".") {
			return false
		}
		return matchesKey("remote.*.mirror", s.Key) && s.Value != "false" || matchesKey("remote.*.push", s.Key) && strings.HasPrefix(s.Value, "+")
	})
}
