package keyring

import (
	"encoding/json"
	"os"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/core/op"
)

// A keyring with a passphrase hides even its public keys. A label beside each
// record shows one, so that a write can be prepared while the keyring is locked.
const (
	labelSuffix  = ".pub"
	labelVersion = 1
)

type label struct {
	Version int        `json:"version"`
	PubKey  key.Public `json:"pub_key"`
}

// Locked reports whether reading a key would ask for a passphrase.
func (r *Ring) Locked() bool {
	f, ok := r.store.(*folder)
	return ok && f.passphrase == ""
}

func (r *Ring) label(record *Record) error {
	f, ok := r.store.(*folder)
	if !ok || f.passphrase == testPassphrase || record.Private == nil {
		return r.store.Remove(record.Name + labelSuffix)
	}
	data, _ := json.Marshal(label{labelVersion, record.Private.Public()}) // it holds only a number and bytes
	return f.write(record.Name+labelSuffix, data)
}

// Peek returns a public key from a keyring that is [Ring.Locked], or [ErrNotFound].
func (r *Ring) Peek(name string) (key.Public, error) {
	f := r.store.(*folder)
	has := func(item string) bool {
		_, err := os.Stat(f.path(item))
		return err == nil
	}
	if !has(name + recordSuffix) {
		return nil, ErrNotFound
	}
	var l label
	data, _ := os.ReadFile(f.path(name + labelSuffix)) // one that is missing or outdated is made again
	if json.Unmarshal(data, &l) != nil || l.Version != labelVersion || l.PubKey.Check() != nil || !has(addressItem(l.PubKey.Hash())) {
		return nil, op.Errorf(op.InvalidInput, "its address is hidden by the keyring's passphrase").
			Hintf("run 'git gitopia keys migrate' once, which notes each public key beside its record")
	}
	return l.PubKey, nil
}
