package wallet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const (
	mnemonicVariable = "GITOPIA_MNEMONIC"
	webVariable      = "GITOPIA_WALLET"
	maxFile          = 1 << 20
)

// A source is a place that may hold the wallet.
type source struct {
	backend, name string
	present       bool
	load          func() (*Wallet, error)
}

// sources are in the order that auto tries them, which agrees with that of the
// Gitopia MCP Server and with that of the official tooling.
func (s Settings) sources() []source {
	// Protecting writes one file before it removes the other, so this order sees one of them.
	plain, protected := exists(s.plainFile()), exists(s.protectedFile())
	return []source{
		s.variable("mnemonic", mnemonicVariable, s.Mnemonic, loadWords),
		{"file", s.protectedFile(), protected, s.loadProtected},
		{"file", s.plainFile(), plain, s.loadPlain},
		{"keys", fmt.Sprintf("the key %q of gitopia.key", s.Key), s.Key != "", s.loadKey},
		s.variable("web", webVariable, s.Web, loadWeb),
		{"keyring", "the system's keyring", s.Backend == "keyring", loadSystem},
	}
}

// exists is true of a file that cannot be reached, and of a symlink to nothing.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (s Settings) variable(backend, name string, value Secret, load func(string) (*Wallet, error)) source {
	return source{backend, name, value != "" || slices.Contains(s.Withheld, name), func() (*Wallet, error) {
		if value == "" {
			return nil, op.Errorf(Failed, "the program that started this one keeps it from its children").
				Hintf("run the command directly, or keep the wallet in a file: see 'git gitopia wallet create -h'")
		}
		return load(string(value))
	}}
}

// inUse returns the source that the settings lead to, and the others that are present.
func (s Settings) inUse() (used *source, others []string) {
	for _, src := range s.sources() {
		switch backend := cmp.Or(s.Backend, "auto"); {
		case !src.present:
		case used == nil && (backend == "auto" || backend == src.backend):
			used = &src
		default:
			others = append(others, src.name)
		}
	}
	return used, others
}

// Load returns the wallet that the settings lead to, or [ErrNone]. If that one
// fails to load, no other stands in for it. Load writes nothing and asks nothing,
// though the system's keyring may show its own dialog.
func Load(s Settings) (*Wallet, error) {
	used, _ := s.inUse()
	if used == nil {
		return nil, ErrNone
	}
	w, err := used.load()
	if errors.Is(err, ErrNone) {
		return nil, ErrNone
	} else if err != nil {
		e := failure("cannot load the wallet from "+used.name, err)
		e.Hint = cmp.Or(e.Hint, "mend it, or restore it from your backup; it is never replaced")
		return nil, e
	}
	w.Source = used.name
	return w, nil
}

// Unused names the wallets that are configured too, and that [Load] passes over.
func Unused(s Settings) []string {
	_, others := s.inUse()
	return others
}

// AheadOfKey names the wallet, if any, that would sign although gitopia.key were set.
func AheadOfKey(s Settings) string {
	s.Key = "any"
	if used, _ := s.inUse(); used != nil && used.backend != "keys" {
		return used.name
	}
	return ""
}

func loadWords(mnemonic string) (*Wallet, error) {
	return unlocked(fromMnemonic(mnemonic, key.DefaultPath))
}

func (s Settings) loadPlain() (*Wallet, error) {
	words, err := text.ReadFile(s.plainFile(), maxFile)
	if err != nil {
		return nil, err
	}
	return loadWords(words)
}
