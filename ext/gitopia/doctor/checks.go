package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/helper"
)

// A check returns what it found and, if something is left to set up, how.
type check struct {
	name  string
	needs []string // the checks without which it could say nothing
	run   func(context.Context, *forge.Forge) (detail, todo string, _ error)
}

var checks = []check{
	{"git", nil, gitVersion},
	{"settings", nil, settings},
	{"node", nil, chain},
	{"provider", []string{"node"}, storage},
	{"wallet", nil, keys},
	{"user", []string{"node", "wallet"}, user},
	{"fees", []string{"node", "wallet"}, fees},
	{"helper", []string{"git"}, remoteHelper},
	{"workspace", nil, workspace},
}

func gitVersion(ctx context.Context, _ *forge.Forge) (_, _ string, _ error) {
	version, err := git.Runner{}.Output(ctx, "version")
	var major, minor int
	if _, unread := fmt.Sscanf(version, "git version %d.%d", &major, &minor); unread == nil && major*1000+minor < 2031 {
		err = op.Errorf(git.Failed, "%s is too old", version).Hintf("install git 2.31 or later")
	}
	return version, "", err
}

// settings only names the file: a bad one lets no command start.
func settings(_ context.Context, f *forge.Forge) (_, _ string, _ error) {
	return cmp.Or(f.Config.File, "no config file"), "", nil
}

func chain(ctx context.Context, f *forge.Forge) (_, _ string, _ error) {
	id, err := f.Node.ChainID(ctx)
	return "serves the chain " + id, "", err
}

func storage(ctx context.Context, f *forge.Forge) (_, _ string, _ error) {
	url, err := provider.From(ctx, provider.NewPool(f.Node, f.Config), func(p *provider.Provider) (string, error) { return p.URL, nil })
	return url, "", err
}

func keys(_ context.Context, f *forge.Forge) (_, _ string, _ error) {
	w, err := f.Wallet()
	if errors.Is(err, wallet.ErrNone) {
		return "there is none", "'git gitopia user create NAME' makes one; reading needs none", nil
	} else if err != nil {
		return "", "", err
	}
	return w.Address + ", from " + w.Source, "", nil
}

func user(ctx context.Context, f *forge.Forge) (_, _ string, _ error) {
	me, _ := f.Me() // the wallet has passed
	found, err := f.Node.User(ctx, me)
	if node.IsNotFound(err) {
		return "the wallet has no username", "'git gitopia user create NAME' registers one", nil
	}
	return found.GetUsername(), "", err
}

func fees(ctx context.Context, f *forge.Forge) (_, _ string, _ error) {
	me, _ := f.Me() // the wallet has passed
	coins, err := f.Node.Balance(ctx, me)
	if err != nil {
		return "", "", err
	}
	switch granted, err := f.Node.HasGrant(ctx, f.Config.FeeGranter, me); {
	case granted:
		return fmt.Sprintf("a fee grant, and %s", coins), "", nil
	case err == nil && coins.IsZero():
		return "no coins, and no fee grant", "the first write asks the faucet for one, as does 'git gitopia user grant'", nil
	default:
		return coins.String(), "", err
	}
}

func remoteHelper(ctx context.Context, _ *forge.Forge) (_, _ string, _ error) {
	switch path := helper.Installed(ctx); {
	case path == "":
		return "plain git cannot use gitopia:// URLs", "'git gitopia install-helper' lets it; this program's commands work without", nil
	case !helper.IsThisProgram(path):
		return "plain git uses " + path + ", which obeys none of these settings' limits", "'git gitopia install-helper --replace' takes its place", nil
	default:
		return path, "", nil
	}
}

func workspace(_ context.Context, f *forge.Forge) (_, _ string, _ error) {
	root, err := checkout.Workspace(f)
	return root + ", for a server started here", "", err
}
