package keyring

import (
	"errors"
	"strings"

	"github.com/danieljoos/wincred"
)

// credentials keeps items in the Credential Manager, under names that start with it.
type credentials string

// System opens the operating system's keyring for a service.
func System(service string) (Store, error) { return credentials("keyring:" + service + ":"), nil }

func (c credentials) Get(name string) ([]byte, error) {
	found, err := wincred.GetGenericCredential(string(c) + name)
	if errors.Is(err, wincred.ErrElementNotFound) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	return found.CredentialBlob, nil
}

func (c credentials) Set(name string, data []byte) error {
	made := wincred.NewGenericCredential(string(c) + name)
	made.CredentialBlob = data
	return made.Write()
}

func (c credentials) Remove(name string) error {
	if err := wincred.NewGenericCredential(string(c) + name).Delete(); !errors.Is(err, wincred.ErrElementNotFound) {
		return err
	}
	return nil
}

func (c credentials) Names() (names []string, err error) {
	all, err := wincred.List()
	for _, found := range all {
		if name, ours := strings.CutPrefix(found.TargetName, string(c)); ours {
			names = append(names, name)
		}
	}
	return names, err
}

func (credentials) Close() error { return nil }
