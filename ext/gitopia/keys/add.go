package keys

import (
	"cmp"
	"errors"
	"fmt"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const maxKeyFile = 1 << 16

var addOp = op.New(op.Spec{
	Command: "keys add",
	Summary: "Make a key in the keyring, or recover one from its mnemonic.",
	Doc: "Secrets are asked for on the terminal, or else read from standard input, one on each line:\n" +
		"the mnemonic, then the passphrase of a file keyring (twice for a new one).",
	Examples: []string{"keys add work", "keys add work --recover", "keys add second --recover --index 1 --keyring-backend file"},
	Effect:   op.LocalWrite, Rehearses: true,
}, withRing(add))

type addInput struct {
	Name        string `json:"name" cli:"NAME" required:"true"`
	Recover     bool   `json:"recover" help:"derive the key from a mnemonic that you have"`
	Source      string `json:"source" help:"read that mnemonic from this file"`
	Interactive bool   `json:"interactive" cli:"--interactive -i" help:"ask for a mnemonic, and for a BIP-39 passphrase"`
	NoBackup    bool   `json:"no_backup" help:"do not print the new mnemonic"`
	Path        string `json:"hd_path" help:"the derivation path, in place of the next three flags"`
	CoinType    uint32 `json:"coin_type" default:"118" max:"2147483647" help:"for the path"`
	Account     uint32 `json:"account" max:"2147483647" help:"for the path"`
	Index       uint32 `json:"index" max:"2147483647" help:"for the path"`
	KeyType     string `json:"key_type" cli:"--key-type --algo" enum:"secp256k1" help:"the signing algorithm"`
	Ledger      bool   `json:"ledger" help:"refused: this program cannot use a Ledger"`

	PubKey    string   `json:"pubkey" help:"store only this public key, given as JSON"`
	Multisig  []string `json:"multisig" cli:"--multisig," help:"store the multisig of these keys"`
	Threshold uint64   `json:"multisig_threshold" default:"1" min:"1" help:"how many of them must sign"`
	Unsorted  bool     `json:"nosort" help:"keep them in the order given, not that of their addresses"`
	Flags
}

func add(s *session, in *addInput) (op.Result, error) {
	switch {
	case in.Ledger:
		return nil, errLedger()
	case in.Source != "" && !in.Recover && !in.Interactive:
		return nil, op.BadField("--source", "needs --recover")
	}
	old, err := s.ring.Get(in.Name)
	if err == nil && !s.DryRun {
		err = s.ask.Confirm(fmt.Sprintf("Replace the key %q (%s) for good?", in.Name, addressOf(old)))
	}
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return nil, err
	}
	record, made, err := in.record(s)
	if err != nil {
		return nil, err
	}
	out, err := s.store(record, in.Output)
	if err != nil {
		return nil, err
	}
	if made != "" && !in.NoBackup && !s.DryRun {
		if out.Mnemonic = made; in.Output != "json" {
			s.Notify("write these words down and keep them safe; nothing else can restore the key:\n\n%s", made)
		}
	}
	return out, nil
}

// record returns the key to add and, if it was made here, its mnemonic.
func (in *addInput) record(s *session) (record *keyring.Record, made string, err error) {
	switch {
	case in.Multisig != nil:
		record, err = s.multisig(in.Name, in.Multisig, in.Threshold, !in.Unsorted)
		return record, "", err
	case in.PubKey != "":
		public, err := keyring.ParsePublic(in.PubKey)
		if err != nil {
			return nil, "", invalid("--pubkey", err)
		}
		return keyring.NewPublic(in.Name, public), "", nil
	}
	mnemonic, passphrase, err := in.secrets(s)
	if err != nil {
		return nil, "", err
	}
	if mnemonic == "" && !in.Recover && in.Source == "" {
		made = key.NewMnemonic()
	}
	path := cmp.Or(in.Path, fmt.Sprintf("m/44'/%d'/%d'/0/%d", in.CoinType, in.Account, in.Index))
	k, err := key.Derive(cmp.Or(mnemonic, made), passphrase, path)
	if err != nil {
		return nil, "", invalid("cannot derive the key", err)
	}
	return keyring.NewLocal(in.Name, k), made, nil
}

func (in *addInput) secrets(s *session) (mnemonic, passphrase string, err error) {
	switch {
	case in.Source != "":
		if mnemonic, err = text.ReadFile(in.Source, maxKeyFile); err != nil {
			err = invalid("--source", err)
		}
	case in.Recover:
		mnemonic, err = s.ask.Secret("the mnemonic")
	case in.Interactive:
		mnemonic, err = s.ask.Secret("the mnemonic, or nothing for a new one")
	}
	if err != nil || !in.Interactive {
		return mnemonic, "", err
	}
	if passphrase, err = s.ask.Secret("the BIP-39 passphrase (usually nothing)"); passphrase != "" {
		err = s.ask.Repeat("the BIP-39 passphrase", passphrase)
	}
	return mnemonic, passphrase, err
}
