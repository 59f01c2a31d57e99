package team

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"filippo.io/age"
	"filippo.io/age/agessh"
	"golang.org/x/crypto/ssh"

	"gcc-toolkit/core/text"
)

// Identities are the user's private keys, read only once they are needed.
type Identities struct {
	// Files are SSH private keys or age identity files. With none, the usual
	// places are tried.
	Files []string
	// Passphrase asks for the passphrase of a file.
	Passphrase func(file string) ([]byte, error)

	loaded bool
	keys   []privateKey
	err    error
}

type privateKey struct {
	age.Identity
	public Member
}

// Places returns the files in which keys are looked for.
func (ids *Identities) Places() []string {
	if len(ids.Files) > 0 {
		return ids.Files
	}
	home, _ := os.UserHomeDir()
	return []string{
		filepath.Join(home, ".ssh", "id_ed25519"),
		filepath.Join(home, ".ssh", "id_rsa"),
		filepath.Join(home, ".config", "age", "keys.txt"),
	}
}

func (ids *Identities) load() ([]privateKey, error) {
	if !ids.loaded {
		ids.loaded = true
		for _, file := range ids.Places() {
			keys, err := ids.read(file)
			if err != nil && (len(ids.Files) > 0 || !errors.Is(err, fs.ErrNotExist)) {
				ids.err = errors.Join(ids.err, fmt.Errorf("the private key in %s cannot be used: %w", file, err))
			}
			ids.keys = append(ids.keys, keys...)
		}
	}
	return ids.keys, ids.err
}

// ReadFile returns the text of a file of keys.
func ReadFile(file string) (string, error) { return text.ReadFile(file, 1<<20) }

func (ids *Identities) read(file string) (keys []privateKey, err error) {
	content, err := ReadFile(file)
	if err != nil {
		return nil, err
	}
	if strings.Contains(content, "-----BEGIN") {
		return ids.parseSSH(file, []byte(content))
	}
	for line := range strings.Lines(content) {
		identities, _ := age.ParseIdentities(strings.NewReader(strings.TrimSpace(line))) // a comment, or a plugin's
		for _, identity := range identities {
			switch identity := identity.(type) {
			case *age.HybridIdentity:
				keys = append(keys, privateKey{identity, Member{Key: identity.Recipient().String()}})
			case *age.X25519Identity:
				keys = append(keys, privateKey{identity, Member{Key: identity.Recipient().String()}})
			}
		}
	}
	if len(keys) == 0 {
		return nil, errors.New("it is neither an SSH private key nor a native age identity")
	}
	return keys, nil
}

func (ids *Identities) parseSSH(file string, pem []byte) ([]privateKey, error) {
	var key privateKey
	signer, err := ssh.ParsePrivateKey(pem)
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		key.public.Key = authorized(locked.PublicKey)
		// It asks once, however many keyrings a history has.
		ask := sync.OnceValues(func() ([]byte, error) { return ids.Passphrase(file) })
		key.Identity, err = agessh.NewEncryptedSSHIdentity(locked.PublicKey, pem, ask)
	} else if err == nil {
		key.public.Key = authorized(signer.PublicKey())
		key.Identity, err = agessh.ParseIdentity(pem)
	}
	if err != nil {
		return nil, err
	}
	// The name is only in the file beside it, which need not be there.
	public, _ := ReadFile(file + ".pub")
	if named, err := ParseMembers(public); err == nil && named[0].Key == key.public.Key {
		key.public = named[0]
	}
	return []privateKey{key}, nil
}

// Public returns the public halves of the keys. It asks for no passphrase.
func (ids *Identities) Public() (members []Member, err error) {
	keys, err := ids.load()
	for _, key := range keys {
		members = append(members, key.public)
	}
	return members, err
}

// Unwrap implements [age.Identity].
func (ids *Identities) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	keys, failure := ids.load()
	for _, key := range keys {
		fileKey, err := key.Unwrap(stanzas)
		if err == nil {
			return fileKey, nil
		}
		if !errors.Is(err, age.ErrIncorrectIdentity) {
			failure = errors.Join(failure, err)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return nil, fmt.Errorf("no key in %s is among its recipients", strings.Join(ids.Places(), ", "))
}
