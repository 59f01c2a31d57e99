package wallet

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// Load returns the wallet that the settings lead to, or [ErrNone].
func Load(s Settings) (*Wallet, error) {
	source, words := "GITOPIA_MNEMONIC", string(s.Mnemonic)
	if s.Backend == "file" || s.Backend != "mnemonic" && words == "" {
		data, err := os.ReadFile(s.plainFile())
		if errors.Is(err, os.ErrNotExist) {
			return nil, ErrNone
		} else if err != nil {
			return nil, err
		}
		source, words = s.plainFile(), string(data)
	}
	w, err := unlocked(fromMnemonic(words, key.DefaultPath))
	if err != nil {
		return nil, failure("cannot load "+source, err)
	}
	w.Source = source
	return w, nil
}

// Create makes a wallet, and says how to back it up. If there is one already, it
// is returned without advice, so that racing processes end with the same one.
func Create(s Settings) (w *Wallet, advice string, err error) {
	if s.Backend == "mnemonic" {
		return nil, "", op.Errorf(Failed, "the mnemonic backend cannot make a wallet")
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, "", err
	}
	lock := flock.New(filepath.Join(s.Dir, "wallet.lock"))
	if err := lock.Lock(); err != nil {
		return nil, "", err
	}
	defer lock.Close()
	if w, err := Load(s); !errors.Is(err, ErrNone) {
		return w, "", err
	}
	if err := disk.Write(s.plainFile(), []byte(key.NewMnemonic())); err != nil {
		return nil, "", err
	}
	w, err = Load(s)
	return w, "Back up " + s.plainFile() + ".", err
}
