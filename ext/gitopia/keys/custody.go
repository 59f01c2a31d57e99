package keys

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// Giving out a key counts as a write, so that readonly and a dry run refuse it.
var backupOp = op.New(op.Spec{
	Command: "wallet backup",
	Summary: "Show the words that restore the wallet.",
	Doc: "They go to the terminal itself, or to a new file, and never to standard output, where an\n" +
		"agent's transcript might keep them. 'wallet create --recover' takes them back.",
	Examples: []string{"wallet backup", "wallet backup /media/stick/gitopia.txt"},
	Effect:   op.LocalWrite,
}, func(ctx context.Context, c *op.Call, in *backupInput) (op.Result, error) {
	if err := checkPlace(ctx, in.File); err != nil {
		return nil, err
	}
	return withWallet(backup)(ctx, c, in)
})

type backupInput struct {
	File string `json:"file" cli:"FILE" help:"write them to this new file instead, outside any git worktree"`
}

// checkPlace keeps the words out of worktrees, where one commit of all changes
// would publish them for good.
func checkPlace(ctx context.Context, file string) error {
	if file == "" {
		return nil
	}
	folder, _ := os.Getwd() // without it, writing fails too
	if repo, err := git.Find(ctx, filepath.Dir(disk.Resolve(folder, file))); err == nil && repo.Top != "" {
		return op.Errorf(op.InvalidInput, "%s is in the git worktree %s, from where a commit could publish the words", file, repo.Top).
			Hintf("name a file outside it, or none to see them on the terminal")
	}
	return nil
}

func backup(o *owner, in *backupInput) (op.Result, error) {
	if err := o.Unlock(); err != nil {
		return nil, err
	}
	words, err := o.Mnemonic()
	if err != nil {
		return nil, err
	}
	done := op.Done{Message: "Whoever has these words controls " + o.Address + ". Keep them safe, and away from this machine."}
	if in.File == "" {
		return done, prompt.Show("the mnemonic", words)
	}
	f, err := os.OpenFile(in.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, op.Errorf(op.Conflict, "%s exists, and is never replaced", in.File).Hintf("name a new file")
	} else if err != nil {
		return nil, invalid("cannot write the backup", err)
	}
	_, err = f.WriteString(words + "\n")
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(in.File)) // or it would pass for a backup
	}
	done.Message = "Wrote " + in.File + ". " + done.Message
	return done, nil
}

var protectOp = op.New(op.Spec{
	Command: "wallet protect",
	Summary: "Lock the wallet with a passphrase, or change that.",
	Doc: "An agent with a shell can then prepare writes, but cannot sign: each waits for 'tx confirm',\n" +
		"which asks for the passphrase on your terminal. Back the wallet up first.",
	Examples: []string{"wallet protect"},
	Effect:   op.LocalWrite,
}, withWallet(protect))

func protect(o *owner, _ *struct{}) (op.Result, error) {
	if err := o.open(); err != nil {
		return nil, err
	}
	passphrase, err := prompt.From(o.Terminal.In).NewPassphrase("a new passphrase for the wallet", 1)
	if err != nil {
		return nil, err
	}
	return op.Done{Message: "Signing for " + o.Address + " now needs the passphrase. Restart any MCP server, which may still hold the key."},
		wallet.SetPassphrase(o.settings, o.Wallet, passphrase)
}

var unprotectOp = op.New(op.Spec{
	Command:  "wallet unprotect",
	Summary:  "Take the passphrase off the wallet.",
	Examples: []string{"wallet unprotect"},
	Effect:   op.LocalWrite,
}, withWallet(unprotect))

func unprotect(o *owner, _ *struct{}) (op.Result, error) {
	if err := o.open(); err != nil {
		return nil, err
	}
	return op.Done{Message: "Any program of yours can now sign for " + o.Address + "."}, wallet.SetPassphrase(o.settings, o.Wallet, "")
}

// open unlocks a wallet whose passphrase can be changed.
func (o *owner) open() error {
	if err := o.settings.CanProtect(o.Wallet); err != nil {
		return err
	}
	return o.Unlock()
}
