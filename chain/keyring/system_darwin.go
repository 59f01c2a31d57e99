package keyring

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gcc-toolkit/core/proc"
)

// statusNotFound is how security ends for errSecItemNotFound.
const statusNotFound = 44

// keychain keeps a service's items as generic passwords. It goes through the
// security program, which needs no cgo.
type keychain string

// System opens the operating system's keyring for a service.
func System(service string) (Store, error) { return keychain(service), nil }

func security(stdin string, args ...string) (string, error) {
	var out strings.Builder // its errors are left out, as they may repeat its input
	status, err := proc.Command{Name: "/usr/bin/security", Args: args, Stdin: stdin, Stdout: &out}.Run(context.Background())
	switch {
	case status == statusNotFound:
		err = ErrNotFound
	case err == nil && status != 0:
		err = fmt.Errorf("the keychain is locked or refused access: security %s ended with status %d", args[0], status)
	}
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Get decodes the hex that security prints for binary data. None of the texts
// that are stored could be taken for hex.
func (k keychain) Get(name string) ([]byte, error) {
	out, err := security("", "find-generic-password", "-s", string(k), "-a", name, "-w")
	if data, notHex := hex.DecodeString(out); notHex == nil {
		return data, err
	}
	return []byte(out), err
}

// Set gives its command as input, since other users can see arguments. The exit
// status then proves nothing, so the item is read back.
func (k keychain) Set(name string, data []byte) error {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)
	if _, err := security(fmt.Sprintf("add-generic-password -U -s %s -a \"%s\" -X %x\n", k, quoted, data), "-i"); err != nil {
		return err
	}
	if stored, err := k.Get(name); err != nil || !bytes.Equal(stored, data) {
		return errors.New("the keychain did not store the item; it may be locked")
	}
	return nil
}

func (k keychain) Remove(name string) error {
	if _, err := security("", "delete-generic-password", "-s", string(k), "-a", name); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// Names reads a dump of attributes, which gives a name that is not plain in hex.
func (k keychain) Names() (names []string, err error) {
	dump, err := security("", "dump-keychain")
	account := regexp.MustCompile(`"acct"<blob>=(?:0x([0-9A-F]+)|"(.*)")`)
	for entry := range strings.SplitSeq(dump, "\nkeychain: ") {
		if m := account.FindStringSubmatch(entry); m != nil && strings.Contains(entry, `"svce"<blob>="`+string(k)+`"`) {
			decoded, _ := hex.DecodeString(m[1])
			names = append(names, string(decoded)+m[2])
		}
	}
	return names, err
}

func (keychain) Close() error { return nil }
