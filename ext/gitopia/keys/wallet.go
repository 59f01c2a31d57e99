package keys

import (
	"context"
	"errors"
	"strings"

	"gcc-toolkit/chain/config"
	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// owner is one command's use of the wallet that signs.
type owner struct {
	*op.Call
	*wallet.Wallet
	settings wallet.Settings
}

func withWallet[In any](run func(*owner, *In) (op.Result, error)) func(context.Context, *op.Call, *In) (op.Result, error) {
	return func(ctx context.Context, c *op.Call, in *In) (op.Result, error) {
		cfg, err := config.Load(ctx)
		if err != nil {
			return nil, err
		}
		w, err := wallet.Load(cfg.Wallet)
		if errors.Is(err, wallet.ErrNone) {
			return nil, op.Errorf(op.NotFound, "%v", err).Hintf("the first write makes one, and so does 'git gitopia wallet create'")
		} else if err != nil {
			return nil, err
		}
		return run(&owner{c, w, cfg.Wallet}, in)
	}
}

var statusOp = op.New(op.Spec{
	Command:  "wallet status",
	Summary:  "Show which wallet signs, and where it comes from.",
	Examples: []string{"wallet status"},
}, withWallet(func(o *owner, _ *struct{}) (op.Result, error) {
	return o.status("The wallet is " + o.Address + "."), nil
}))

type statusOutput struct {
	op.Done
	Address string   `json:"address"`
	Source  string   `json:"source"`
	Locked  bool     `json:"locked"`
	Unused  []string `json:"unused"` // wallets that are configured too
}

func (o *owner) status(message string) *statusOutput {
	return &statusOutput{op.Done{Message: message}, o.Address, o.Source, o.Locked(), op.NonNil(wallet.Unused(o.settings))}
}

func (o *statusOutput) Text(p *op.Page) {
	p.Field("Address", o.Address)
	p.Field("Source", o.Source)
	if o.Locked {
		p.Field("Locked", "signing asks for its passphrase")
	}
	p.Field("Not in use", strings.Join(o.Unused, "; "))
}

var createOp = op.New(op.Spec{
	Command:  "wallet create",
	Summary:  "Make the wallet, or restore it from its mnemonic.",
	Doc:      "It never replaces one. Secrets are asked for on the terminal, or else read from standard input, one on each line.",
	Examples: []string{"wallet create", "wallet create --recover --protect"},
	Effect:   op.LocalWrite, Rehearses: true,
}, create)

type createInput struct {
	Recover bool `json:"recover" help:"use a mnemonic that you have"`
	Protect bool `json:"protect" help:"lock it with a passphrase"`
}

func create(ctx context.Context, c *op.Call, in *createInput) (op.Result, error) {
	cfg, err := config.Load(ctx)
	if err != nil {
		return nil, err
	}
	if w, err := wallet.Load(cfg.Wallet); !errors.Is(err, wallet.ErrNone) {
		return nil, errExists(w, err)
	}
	if err := cfg.Wallet.CanCreate(in.Protect); err != nil || c.DryRun {
		return rehearsed("A wallet would be made."), err
	}
	ask, mnemonic, passphrase := prompt.From(c.Terminal.In), key.NewMnemonic(), ""
	if in.Recover {
		mnemonic, err = ask.Secret("the mnemonic")
	}
	if in.Protect && err == nil {
		passphrase, err = ask.NewPassphrase("a passphrase for the wallet", 1)
	}
	if err != nil {
		return nil, err
	}
	w, made, err := wallet.Adopt(cfg.Wallet, mnemonic, passphrase)
	if !made {
		return nil, errExists(w, err)
	}
	if !in.Recover {
		c.Notify("%s", w.Advice())
	}
	return (&owner{c, w, cfg.Wallet}).status("Stored the wallet " + w.Address + "."), nil
}

func errExists(w *wallet.Wallet, err error) error {
	if err != nil {
		return err
	}
	return op.Errorf(op.Conflict, "there is a wallet already: %s, from %s", w.Address, w.Source).
		Hintf("it is never replaced; to use another, back this one up and move it away")
}
