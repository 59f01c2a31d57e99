package keyring

import "errors"

var (
	// ErrNotFound says that a store has no item of that name.
	ErrNotFound = errors.New("there is no such item")
	// ErrNoSystem says that the operating system offers no keyring here, as on
	// most servers.
	ErrNoSystem = errors.New("the operating system offers no keyring here")
)

// Store holds secrets by name, where and as the library 99designs/keyring does.
// That library is not linked: it connects to D-Bus, or even launches it, when a
// program starts, and it reaches macOS's keychain only through cgo.
type Store interface {
	Get(name string) ([]byte, error)
	Set(name string, data []byte) error
	Remove(name string) error
	Names() ([]string, error)
	Close() error
}

// item is a secret as it is encoded in a file, and for the Secret Service.
type item struct {
	Key  string
	Data []byte
}
