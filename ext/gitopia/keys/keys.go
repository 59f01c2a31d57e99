// Package keys holds the commands for the user's wallet, and the keys commands of
// Gitopia's official tooling, whose name the program shares. None is an MCP tool.
package keys

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/cosmos/cosmos-sdk/types/bech32"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/config"
	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// Ops are the commands.
var Ops = []*op.Op{
	statusOp, createOp, backupOp, protectOp, unprotectOp,
	addOp, listOp, showOp, deleteOp, renameOp, exportOp, importOp, importHexOp, migrateOp,
	mnemonicOp, parseOp, keyTypesOp,
}

// Flags are those that every keys command takes.
type Flags struct {
	Backend string `json:"keyring_backend" help:"os, file or test; default: gitopia.backend, or os"`
	Dir     string `json:"keyring_dir" cli:"--keyring-dir --home" help:"holds the file and test keyrings; default: gitopia.keyringDir, or here"`
	Output  string `json:"output" enum:"text,json" help:"json prints what the Cosmos SDK's command does"`
}

func (f Flags) flags() Flags { return f }

// session is one command's use of a keyring.
type session struct {
	*op.Call
	ring     *keyring.Ring
	ask      prompt.Asker
	place    keyring.Place
	settings wallet.Settings
}

// withRing opens the keyring that the flags and settings name.
func withRing[In interface{ flags() Flags }](run func(*session, In) (op.Result, error)) func(context.Context, *op.Call, In) (op.Result, error) {
	return func(ctx context.Context, c *op.Call, in In) (op.Result, error) {
		cfg, err := config.Load(ctx)
		if err != nil {
			return nil, err
		}
		s := &session{Call: c, ask: prompt.From(c.Terminal.In), place: cfg.Wallet.Keyring(), settings: cfg.Wallet}
		s.place.Backend, s.place.Dir = cmp.Or(in.flags().Backend, s.place.Backend), cmp.Or(in.flags().Dir, s.place.Dir)
		if s.ring, err = keyring.Open(s.place, s.ask); err != nil {
			return nil, err
		}
		defer s.ring.Close()
		return run(s, in)
	}
}

// find returns the key with that name or address.
func (s *session) find(name string) (*keyring.Record, error) {
	record, err := s.ring.Get(name)
	if errors.Is(err, keyring.ErrNotFound) && address.Valid(name) {
		_, hash, _ := bech32.DecodeAndConvert(name)
		record, err = s.ring.ByAddress(hash)
	}
	if errors.Is(err, keyring.ErrNotFound) {
		return nil, op.Errorf(op.NotFound, "%s has no key %q", s.ring.Where, name).
			Hintf("'git gitopia keys list' shows the keys; --keyring-backend and --keyring-dir choose the keyring")
	}
	return record, err
}

// checkFree refuses a name that a key has.
func (s *session) checkFree(name string) error {
	_, err := s.ring.Get(name)
	if err == nil {
		return op.Errorf(op.Conflict, "%s has a key named %q already", s.ring.Where, name).Hintf("choose another name, or rename or delete that key")
	} else if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// store puts a key in the keyring, unless this is a dry run.
func (s *session) store(record *keyring.Record, output string) (*keyOutput, error) {
	twin, err := s.ring.ByAddress(record.Public.Hash())
	if err == nil && twin.Name != record.Name {
		return nil, op.Errorf(op.Conflict, "%s has this key already, named %q", s.ring.Where, twin.Name).Hintf("use that name, or 'git gitopia keys rename'")
	} else if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return nil, err
	}
	out := &keyOutput{Done: op.Done{Message: "Stored the key in " + s.ring.Where + "."}, view: viewOf(record, address.Prefix), output: output}
	if s.DryRun {
		out.Done = rehearsed("The key would be stored in " + s.ring.Where + ".")
		s.Notify("%s", out.Message)
		return out, nil
	}
	if err := s.ring.Put(record); err != nil {
		return nil, err
	}
	if record.Kind == keyring.Local {
		s.adviseUse(record.Name)
	}
	return out, nil
}

// adviseUse says what it takes to sign with a key. The user's git config is theirs to write.
func (s *session) adviseUse(name string) {
	var steps []string
	set := func(key, value string) {
		steps = append(steps, "git config --global "+key+" '"+strings.ReplaceAll(value, "'", `'\''`)+"'")
	}
	if s.settings.Key != name {
		set("gitopia.key", name)
	}
	if s.place.Backend != s.settings.KeyringBackend {
		set("gitopia.backend", s.place.Backend)
	}
	if s.ring.Dir != "" && s.ring.Dir != s.settings.KeyringDir {
		set("gitopia.keyringDir", s.ring.Dir)
	}
	if len(steps) > 0 {
		s.Notify("to sign with this key, run: %s", strings.Join(steps, " && "))
	}
	if ahead := wallet.AheadOfKey(s.settings); ahead != "" {
		s.Notify("%s signs before gitopia.key does, unless GITOPIA_WALLET_BACKEND is keys", ahead)
	}
}

func rehearsed(would string) op.Done { return op.Done{Message: "Dry run: nothing changed. " + would} }

func invalid(what string, cause error) error {
	return op.Errorf(op.InvalidInput, "%s: %v", what, cause)
}

func errLedger() error {
	return op.Errorf(op.InvalidInput, "this program cannot use a Ledger").
		Hintf("keep the official tooling for that account, or add a local key and make it a collaborator")
}
