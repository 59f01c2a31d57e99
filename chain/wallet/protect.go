package wallet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const protectedVersion = 1

// protected is a mnemonic under a passphrase. It has a file of its own, as the
// Gitopia MCP Server overwrites a wallet.key that it cannot read.
type protected struct {
	Version int        `json:"version"`
	PubKey  key.Public `json:"pub_key"`
	Age     string     `json:"age"`
}

func (s Settings) loadProtected() (*Wallet, error) {
	content, err := text.ReadFile(s.protectedFile(), maxFile)
	if err != nil {
		return nil, err
	}
	var p protected
	err = json.Unmarshal([]byte(content), &p)
	switch {
	case p.Version > protectedVersion:
		return nil, op.Errorf(Failed, "it has format %d, and this program reads up to %d", p.Version, protectedVersion).Hintf("upgrade git-gitopia")
	case err != nil || p.Version != protectedVersion || p.PubKey.Check() != nil:
		return nil, errors.New("it is damaged")
	}
	return locked(p.PubKey, func() (*secret, error) {
		passphrase, err := prompt.Asker{}.Secret("the passphrase of the wallet " + p.PubKey.Address())
		if err != nil {
			return nil, err
		}
		return p.open(passphrase)
	}), nil
}

func (p protected) open(passphrase string) (*secret, error) {
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, err
	}
	var words string
	plain, err := age.Decrypt(armor.NewReader(strings.NewReader(p.Age)), identity)
	if err == nil {
		words, err = text.Read(plain, maxFile)
	}
	if errors.Is(err, age.ErrIncorrectIdentity) {
		return nil, errors.New("the passphrase is wrong")
	} else if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return fromMnemonic(words, key.DefaultPath)
}

func (s Settings) saveProtected(mnemonic, passphrase string) error {
	w, err := loadWords(mnemonic)
	if err != nil {
		return err
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return err
	}
	var sealed strings.Builder
	armored := armor.NewWriter(&sealed)
	plain, err := age.Encrypt(armored, recipient)
	if err != nil {
		return err
	}
	_, err = io.WriteString(plain, mnemonic+"\n")
	if err := errors.Join(err, plain.Close(), armored.Close()); err != nil {
		return err
	}
	content, _ := json.MarshalIndent(protected{protectedVersion, w.PubKey, sealed.String()}, "", "  ") // it holds only text, a number and bytes
	return disk.Write(s.protectedFile(), append(content, '\n'))
}

// CanProtect returns an error unless the wallet is in a file of ours.
func (s Settings) CanProtect(w *Wallet) error {
	if w.Source == s.plainFile() || w.Source == s.protectedFile() {
		return nil
	}
	return op.Errorf(op.InvalidInput, "the wallet comes from %s, and only one in a file takes a passphrase", w.Source).
		Hintf("back it up, stop using that source, then run 'git gitopia wallet create --recover --protect'")
}

// SetPassphrase gives the wallet, which [Load] returned and which is unlocked, a
// new passphrase or, with an empty one, none. The old file goes only once the new
// one is on disk.
func SetPassphrase(s Settings, w *Wallet, passphrase string) error {
	mnemonic, err := w.Mnemonic()
	if err = errors.Join(err, s.CanProtect(w)); err != nil {
		return err
	}
	return s.exclusively(func() error {
		if now, err := Load(s); err != nil || now.Address != w.Address {
			return op.Errorf(Failed, "another program changed the wallet meanwhile")
		}
		plain, err := s.loadPlain()
		same := err == nil && plain.Address == w.Address
		if passphrase == "" && !same && exists(s.plainFile()) {
			return op.Errorf(Failed, "%s holds something else, and is never replaced", s.plainFile()).Hintf("move it away first")
		}
		switch err := s.save(mnemonic, passphrase); {
		case err != nil:
			return err
		case passphrase == "":
			return os.RemoveAll(s.protectedFile())
		case same:
			return os.Remove(s.plainFile())
		}
		return nil
	})
}
