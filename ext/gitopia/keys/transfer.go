package keys

import (
	"encoding/hex"
	"strings"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// Giving out a key counts as a write, so that readonly and a dry run refuse it.
var exportOp = op.New(op.Spec{
	Command:  "keys export",
	Summary:  "Print a private key, encrypted with a passphrase.",
	Examples: []string{"keys export work"},
	Effect:   op.LocalWrite,
}, withRing(export))

type exportInput struct {
	Name   string `json:"name" cli:"NAME" required:"true"`
	Hex    bool   `json:"unarmored_hex" help:"print it as hex, without encryption; needs --unsafe"`
	Unsafe bool   `json:"unsafe" help:"allow --unarmored-hex"`
	Yes    bool   `json:"yes" cli:"--yes -y" help:"do not ask before printing hex"`
	Flags
}

func export(s *session, in *exportInput) (_ op.Result, err error) {
	var passphrase string
	switch {
	case in.Hex != in.Unsafe:
		err = op.Errorf(op.InvalidInput, "--unarmored-hex and --unsafe go together")
	case !in.Hex:
		passphrase, err = s.ask.NewPassphrase("a passphrase for the exported key", 1)
	case !in.Yes:
		err = s.ask.Confirm("Whoever sees this key controls the account. Print it without encryption?")
	}
	if err != nil {
		return nil, err
	}
	record, err := s.find(in.Name)
	switch {
	case err != nil:
		return nil, err
	case record.Private == nil:
		return nil, op.Errorf(op.InvalidInput, "the key %q is of the type %s, so the keyring does not hold its secret", record.Name, record.Kind)
	case in.Hex:
		return op.Done{Message: hex.EncodeToString(record.Private.Bytes())}, nil
	}
	armored, err := record.Private.Armor(passphrase)
	return op.Done{Message: armored}, err
}

var importOp = op.New(op.Spec{
	Command:  "keys import",
	Summary:  "Add a key from the file that keys export made.",
	Examples: []string{"keys import work work.key"},
	Effect:   op.LocalWrite, Rehearses: true,
}, withRing(importArmor))

type importInput struct {
	Name string `json:"name" cli:"NAME" required:"true"`
	File string `json:"file" cli:"FILE" required:"true"`
	Flags
}

func importArmor(s *session, in *importInput) (op.Result, error) {
	armored, err := text.ReadFile(in.File, maxKeyFile)
	if err != nil {
		return nil, invalid("cannot read the key", err)
	}
	passphrase, err := s.ask.Secret("the passphrase of the exported key")
	if err != nil {
		return nil, err
	}
	k, err := key.Unarmor(armored, passphrase)
	if err != nil {
		return nil, invalid("cannot import "+in.File, err)
	}
	return s.storeNew(in.Name, k, in.Output)
}

// It rehearses, as the usual dry run would repeat the key among its arguments.
var importHexOp = op.New(op.Spec{
	Command:  "keys import-hex",
	Summary:  "Add a private key that is given as hex.",
	Examples: []string{"keys import-hex work"},
	Effect:   op.LocalWrite, Rehearses: true,
}, withRing(importHex))

type importHexInput struct {
	Name    string `json:"name" cli:"NAME" required:"true"`
	Hex     string `json:"hex" cli:"HEX" help:"best left out, to be asked for or read from standard input"`
	KeyType string `json:"key_type" enum:"secp256k1" help:"the signing algorithm"`
	Flags
}

func importHex(s *session, in *importHexInput) (_ op.Result, err error) {
	if in.Hex != "" {
		s.Notify("other users can see arguments, and your shell's history keeps them; leave HEX out to be asked for it")
	} else if in.Hex, err = s.ask.Secret("the private key in hex"); err != nil {
		return nil, err
	}
	b, notHex := hex.DecodeString(strings.TrimPrefix(strings.ToLower(in.Hex), "0x"))
	k, err := key.FromBytes(b)
	if notHex != nil || err != nil {
		return nil, op.Errorf(op.InvalidInput, "that is not a private key of 64 hex digits")
	}
	return s.storeNew(in.Name, k, in.Output)
}

func (s *session) storeNew(name string, k *key.Private, output string) (op.Result, error) {
	if err := s.checkFree(name); err != nil {
		return nil, err
	}
	return s.store(keyring.NewLocal(name, k), output)
}
