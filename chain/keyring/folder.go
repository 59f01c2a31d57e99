package keyring

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	jose "github.com/dvsekhvalnov/jose2go"
	"golang.org/x/crypto/bcrypt"

	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/text"
)

const (
	hashFile = "keyhash" // of the passphrase
	maxItem  = 1 << 20
)

// folder keeps each item in a file, as a JWE under one passphrase.
type folder struct {
	dir        string
	passphrase string // asked for when it is first needed
	ask        prompt.Asker
}

func (f *folder) path(name string) string {
	return filepath.Join(f.dir, strings.NewReplacer("%", "%25", "/", "%2F").Replace(name))
}

func (f *folder) Get(name string) ([]byte, error) {
	token, err := text.ReadFile(f.path(name), maxItem)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	if err := f.unlock(); err != nil {
		return nil, err
	}
	return decrypt(f.path(name), strings.TrimSpace(token), f.passphrase)
}

func decrypt(path, token, passphrase string) (data []byte, err error) {
	// The library panics on some malformed tokens, which leaves this error.
	err = fmt.Errorf("%s is damaged, or has another passphrase", path)
	defer func() { _ = recover() }()
	var i item
	if payload, _, failed := jose.DecodeBytes(token, passphrase); failed != nil || json.Unmarshal(payload, &i) != nil {
		return nil, err
	}
	return i.Data, nil
}

func (f *folder) Set(name string, data []byte) error {
	if err := f.unlock(); err != nil {
		return err
	}
	payload, _ := json.Marshal(item{name, data}) // it holds only text and bytes
	token, err := jose.EncryptBytes(payload, jose.PBES2_HS256_A128KW, jose.A256GCM, f.passphrase)
	if err != nil {
		return err
	}
	return f.write(name, []byte(token))
}

// write keeps a folder that it makes out of git, as the usual place for one is
// wherever the user stands.
func (f *folder) write(name string, data []byte) error {
	if _, err := os.Stat(f.dir); err != nil {
		if err := disk.Write(f.path(".gitignore"), []byte("*\n")); err != nil {
			return err
		}
	}
	return disk.Write(f.path(name), data)
}

func (f *folder) Remove(name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f *folder) Names() (names []string, err error) {
	entries, err := os.ReadDir(f.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name, err := url.PathUnescape(entry.Name()); err == nil {
			names = append(names, name)
		}
	}
	return names, err
}

func (*folder) Close() error { return nil }

func (f *folder) unlock() error {
	if f.passphrase != "" {
		return nil
	}
	hash, err := os.ReadFile(f.path(hashFile))
	if names, _ := f.Names(); errors.Is(err, fs.ErrNotExist) && !slices.ContainsFunc(names, isRecord) {
		return f.choosePassphrase()
	}
	typed, err := f.ask.Secret("the keyring's passphrase")
	if err != nil {
		return err
	}
	// Where the hash is lost, decrypting an item shows whether it is right.
	if hash != nil && bcrypt.CompareHashAndPassword(hash, []byte(typed)) != nil {
		return refusal("that is not the passphrase of the keyring in %s", f.dir)
	}
	f.passphrase = typed
	return nil
}

func (f *folder) choosePassphrase() error {
	typed, err := f.ask.NewPassphrase("a passphrase for the new keyring", 2)
	if err != nil {
		return err
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(typed), bcrypt.DefaultCost)
	if err != nil {
		return refusal("cannot use that passphrase: %v", err)
	}
	f.passphrase = typed
	return f.write(hashFile, hash)
}
