// Package keyring reads and writes the keyring of Gitopia's official tooling,
// which is the Cosmos SDK's.
package keyring

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gcc-toolkit/chain/prompt"
	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

const (
	service = "git-remote-gitopia"
	// A key has two items: its record under its name, and that item's name under
	// its address in hex.
	recordSuffix  = ".info"
	addressSuffix = ".address"
	maxName       = 80

	testPassphrase = "test"
)

// Place says which keyring is meant.
type Place struct {
	Backend string // os, file or test; empty is os
	Dir     string // holds the backend's folder; empty is the current one
	Spare   string // the folder for the os backend where the system has no keyring
}

// Ring is an open keyring.
type Ring struct {
	Where string // in words
	// Dir is the absolute [Place.Dir], if that has a say in where the keyring is.
	Dir   string
	store Store
}

// Open opens a keyring. It changes nothing, and asks for a passphrase only once
// an item is read or written.
func Open(p Place, ask prompt.Asker) (*Ring, error) {
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, ask: ask}
	switch strings.ToLower(p.Backend) {
	case "test":
		f.dir, f.passphrase = filepath.Join(dir, "keyring-test"), testPassphrase
	case "file":
		f.dir = filepath.Join(dir, "keyring-file")
	case "os", "":
		if store, err := System(service); !errors.Is(err, ErrNoSystem) {
			return &Ring{Where: "the system's keyring", store: store}, err
		}
		// The SDK then strews its files in dir itself.
		if p.Dir == "" && !disk.IsFile(f.path(hashFile)) {
			f.dir, dir = p.Spare, ""
		}
	default:
		return nil, refusal("the keyring backend must be os, file or test, not %.40q", p.Backend).
			Hintf("to move a key here, export it with the program that made it, then use 'git gitopia keys import'")
	}
	return &Ring{Where: f.dir, Dir: dir, store: f}, nil
}

// Close lets go of the keyring.
func (r *Ring) Close() error { return r.store.Close() }

func refusal(format string, args ...any) *op.Error {
	return op.Errorf(op.InvalidInput, format, args...)
}

func isRecord(item string) bool { return strings.HasSuffix(item, recordSuffix) }

func addressItem(hash []byte) string { return hex.EncodeToString(hash) + addressSuffix }

// CheckName refuses a name that some store could not hold.
func CheckName(name string) error {
	if strings.TrimSpace(name) == "" || len(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) || strings.Contains(name, `\`) {
		return refusal("a key's name has 1 to %d bytes, and no backslash or control character", maxName)
	}
	return nil
}

// Names returns the names of the keys, sorted.
func (r *Ring) Names() (names []string, err error) {
	items, err := r.store.Names()
	for _, item := range items {
		if isRecord(item) {
			names = append(names, strings.TrimSuffix(item, recordSuffix))
		}
	}
	slices.Sort(names)
	return names, err
}

// Get returns the key of that name, or [ErrNotFound].
func (r *Ring) Get(name string) (*Record, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	data, err := r.store.Get(name + recordSuffix)
	if err != nil {
		return nil, err
	}
	record, err := decodeRecord(data)
	if err != nil {
		return nil, fmt.Errorf("the key %q %w: %w", name, ErrUnreadable, err)
	}
	record.Name = name
	return record, nil
}

// ByAddress returns the key whose address has these bytes, or [ErrNotFound].
func (r *Ring) ByAddress(hash []byte) (*Record, error) {
	item, err := r.store.Get(addressItem(hash))
	if err != nil {
		return nil, err
	}
	record, err := r.Get(strings.TrimSuffix(string(item), recordSuffix))
	if err == nil && !slices.Equal(record.Public.Hash(), hash) {
		return nil, ErrNotFound // left by an interrupted change
	}
	return record, err
}

// Put stores a key, in place of any of the same name.
func (r *Ring) Put(record *Record) error {
	old, err := r.Get(record.Name)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	item, hash := record.Name+recordSuffix, record.Public.Hash()
	if err := r.store.Set(item, record.encode()); err != nil {
		return err
	}
	if err := cmp.Or(r.store.Set(addressItem(hash), []byte(item)), r.label(record)); err != nil {
		return err
	}
	if old != nil && !slices.Equal(old.Public.Hash(), hash) {
		return r.store.Remove(addressItem(old.Public.Hash()))
	}
	return nil
}

// Rename gives a key a name that no other has. It is never without one.
func (r *Ring) Rename(record *Record, name string) error {
	renamed := *record
	renamed.Name = name
	if err := r.Put(&renamed); err != nil {
		return err
	}
	return r.forget(record.Name)
}

// Delete removes a key for good.
func (r *Ring) Delete(record *Record) error {
	if err := r.forget(record.Name); err != nil {
		return err
	}
	return r.store.Remove(addressItem(record.Public.Hash()))
}

func (r *Ring) forget(name string) error {
	return errors.Join(r.store.Remove(name+recordSuffix), r.store.Remove(name+labelSuffix))
}
