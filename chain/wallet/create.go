package wallet

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// Create makes a wallet of 24 words, and says how to back it up. If there is one
// already, it is returned without advice, so racing processes end with the same.
func Create(s Settings) (w *Wallet, advice string, err error) {
	w, made, err := Adopt(s, key.NewMnemonic(), "")
	if made {
		advice = w.Advice()
	}
	return w, advice, err
}

// Advice tells the owner of a new wallet how to back it up.
func (w *Wallet) Advice() string {
	return fmt.Sprintf("A new wallet was made: %s. Its only copy is in %s, and without it the account and its coins are lost. "+
		"Run 'git gitopia wallet backup' in a terminal, and keep the 24 words somewhere safe.", w.Address, w.Source)
}

// Adopt is [Create] with a given mnemonic and, unless that is empty, a passphrase.
func Adopt(s Settings, mnemonic, passphrase string) (w *Wallet, made bool, err error) {
	if mnemonic, err = key.Mnemonic(mnemonic); err != nil {
		return nil, false, op.Errorf(op.InvalidInput, "%v", err)
	}
	if w, err = Load(s); !errors.Is(err, ErrNone) {
		return w, false, err
	}
	if err := s.CanCreate(passphrase != ""); err != nil {
		return nil, false, err
	}
	err = s.exclusively(func() error {
		if w, err = Load(s); !errors.Is(err, ErrNone) {
			return err
		}
		if err := s.save(mnemonic, passphrase); err != nil {
			return failure("cannot store the new wallet", err)
		}
		w, err = Load(s)
		made = err == nil
		return err
	})
	return w, made, err
}

// CanCreate returns an error if the backend cannot make a wallet, or not one
// with a passphrase.
func (s Settings) CanCreate(protected bool) error {
	set := map[string]string{"mnemonic": mnemonicVariable, "keys": "gitopia.key", "web": webVariable}[s.Backend]
	switch {
	case set != "":
		return op.Errorf(Failed, "there is no wallet, and the %s backend cannot make one", s.Backend).
			Hintf("set %s, or choose another GITOPIA_WALLET_BACKEND", set)
	case s.Backend == "keyring" && protected:
		return op.Errorf(op.InvalidInput, "the keyring backend takes no passphrase: the system guards it")
	}
	return nil
}

func (s Settings) save(mnemonic, passphrase string) error {
	switch {
	case s.Backend == "keyring":
		return saveSystem(mnemonic)
	case passphrase != "":
		return s.saveProtected(mnemonic, passphrase)
	}
	return disk.Write(s.plainFile(), []byte(mnemonic))
}

// exclusively keeps other processes from changing the wallet meanwhile.
func (s Settings) exclusively(change func() error) error {
	lock := flock.New(filepath.Join(s.Dir, "wallet.lock"))
	defer lock.Close()
	if err := cmp.Or(os.MkdirAll(s.Dir, 0o700), lock.Lock()); err != nil {
		return failure("cannot change the wallet", err)
	}
	return change()
}
