package wallet

import (
	"fmt"
	"io"
	"path/filepath"

	"gcc-toolkit/chain/keyring"
)

// Backends are the values of [Settings.Backend].
var Backends = []string{"auto", "mnemonic", "file", "keyring", "keys", "web"}

// Settings say where to look for the wallet.
type Settings struct {
	Backend  string   // one of [Backends]; empty is auto
	Mnemonic Secret   // GITOPIA_MNEMONIC
	Web      Secret   // GITOPIA_WALLET: the web wallet's JSON, or its path
	Withheld []string // those of the two that a parent process kept from this one
	Dir      string   // holds wallet.key

	// The key of the official tooling, and the keyring that holds it.
	Key, KeyringBackend, KeyringDir string
}

func (s Settings) plainFile() string     { return filepath.Join(s.Dir, "wallet.key") }
func (s Settings) protectedFile() string { return filepath.Join(s.Dir, "wallet.protected") }

// Keyring returns the place of the official tooling's keyring.
func (s Settings) Keyring() keyring.Place {
	return keyring.Place{Backend: s.KeyringBackend, Dir: s.KeyringDir, Spare: filepath.Join(s.Dir, "keyring-os")}
}

// Secret is text that prints and encodes as a placeholder.
type Secret string

// Format keeps the text out of whatever is printed.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[secret]") }

// MarshalText keeps the text out of JSON and logs.
func (s Secret) MarshalText() ([]byte, error) { return fmt.Append(nil, s), nil }
