// Package wallet finds the one key that signs for the user, and makes one where
// there is none.
package wallet

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/op"
)

// Failed is the code of an error from a wallet.
const Failed op.Code = "AUTH_FAILED"

var (
	// ErrNone says that there is no wallet at all, so that one may be made.
	ErrNone = errors.New("there is no wallet yet")
	// ErrLocked says that a wallet must be unlocked before it signs.
	ErrLocked = errors.New("the wallet is locked by a passphrase")
)

// Wallet is an account and the means to sign for it. It is safe for concurrent use.
type Wallet struct {
	Address string
	PubKey  []byte // compressed
	Source  string // where it came from, in words

	secret atomic.Pointer[secret] // nil while it is locked
	unlock func() (*secret, error)
}

type secret struct {
	key      *key.Private
	mnemonic Secret // empty unless it alone gives the key
}

func fromMnemonic(mnemonic, path string) (*secret, error) {
	mnemonic, err := key.Mnemonic(mnemonic)
	if err != nil {
		return nil, err
	}
	k, err := key.Derive(mnemonic, "", path)
	if path != key.DefaultPath {
		mnemonic = ""
	}
	return &secret{k, Secret(mnemonic)}, err
}

func locked(public key.Public, unlock func() (*secret, error)) *Wallet {
	return &Wallet{Address: public.Address(), PubKey: public, unlock: unlock}
}

func unlocked(s *secret, err error) (*Wallet, error) {
	if err != nil {
		return nil, err
	}
	w := locked(s.key.Public(), nil)
	w.secret.Store(s)
	return w, nil
}

// Sign signs the SHA-256 of a document, in 64 bytes with a low S. The same
// document always gives the same signature.
func (w *Wallet) Sign(signDoc []byte) ([]byte, error) {
	s := w.secret.Load()
	if s == nil {
		return nil, ErrLocked
	}
	return s.key.Sign(signDoc), nil
}

// Locked reports whether signing needs [Wallet.Unlock] first.
func (w *Wallet) Locked() bool { return w.secret.Load() == nil }

// Unlock asks for the passphrase of a locked wallet. It asks on the controlling
// terminal, as standard input may be an MCP stream, or git's.
func (w *Wallet) Unlock() error {
	if !w.Locked() {
		return nil
	}
	s, err := w.unlock()
	if err == nil && !bytes.Equal(s.key.Public(), w.PubKey) {
		err = fmt.Errorf("it holds the key of %s, but is labelled %s", s.key.Public().Address(), w.Address)
	}
	if err != nil {
		return failure("cannot unlock "+w.Source, err)
	}
	w.secret.Store(s)
	return nil
}

// Mnemonic returns the words that the wallet is derived from, for its backup.
func (w *Wallet) Mnemonic() (string, error) {
	s := w.secret.Load()
	switch {
	case s == nil:
		return "", ErrLocked
	case s.mnemonic == "":
		return "", op.Errorf(op.InvalidInput, "%s is stored without the words that would restore it", w.Source).
			Hintf("back up the web wallet's file, or a keyring's key with 'git gitopia keys export'")
	}
	return string(s.mnemonic), nil
}

// failure says what could not be done and why, and keeps the cause's hint.
func failure(what string, cause error) *op.Error {
	e := op.AsError(cause)
	return &op.Error{Code: Failed, Message: what + ": " + e.Message, Hint: e.Hint}
}
