package wallet

import (
	"errors"

	"gcc-toolkit/chain/keyring"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/op"
)

// The keyring backend has the mnemonic where the Gitopia MCP Server keeps it.
const (
	systemService = "gitopia-mcp-server"
	systemItem    = "gitopia-wallet"
)

func withSystem(use func(keyring.Store) error) error {
	store, err := keyring.System(systemService)
	if errors.Is(err, keyring.ErrNoSystem) {
		return op.Errorf(Failed, "%v", err).Hintf("run this in a desktop session, or choose another GITOPIA_WALLET_BACKEND")
	} else if err != nil {
		return err
	}
	defer store.Close()
	return use(store)
}

func loadSystem() (*Wallet, error) {
	var words []byte
	err := withSystem(func(store keyring.Store) (err error) {
		words, err = store.Get(systemItem)
		return err
	})
	if errors.Is(err, keyring.ErrNotFound) {
		return nil, ErrNone
	} else if err != nil {
		return nil, err
	}
	return loadWords(string(words))
}

func saveSystem(mnemonic string) error {
	return withSystem(func(store keyring.Store) error { return store.Set(systemItem, []byte(mnemonic)) })
}

// loadKey returns the official tooling's key.
func (s Settings) loadKey() (*Wallet, error) {
	ring, err := keyring.Open(s.Keyring(), prompt.Asker{})
	if err != nil {
		return nil, err
	}
	defer ring.Close() // a locked one is a folder, which holds nothing open
	open := func() (*secret, error) {
		record, err := ring.Get(s.Key)
		switch {
		case err != nil:
			return nil, explain(ring, err)
		case record.Private == nil:
			return nil, op.Errorf(Failed, "it is a %s key, and only a local one can sign here", record.Kind).
				Hintf("name another in gitopia.key; 'git gitopia keys list' shows them")
		}
		return &secret{key: record.Private}, nil
	}
	if !ring.Locked() {
		return unlocked(open())
	}
	public, err := ring.Peek(s.Key)
	if err != nil {
		return nil, explain(ring, err)
	}
	return locked(public, open), nil
}

func explain(ring *keyring.Ring, err error) error {
	if !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return op.Errorf(Failed, "%s has no such key", ring.Where).
		Hintf("see 'git gitopia keys list', and gitopia.backend and gitopia.keyringDir in your global git config")
}
