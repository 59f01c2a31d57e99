package team

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"gcc-toolkit/core/replica/batch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func user(t *testing.T, key string) (*Identities, []Member) {
	file := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(file, []byte(key), 0o600); err != nil {
		t.Fatal(err)
	}
	ids := &Identities{Files: []string{file}, Passphrase: func(string) ([]byte, error) { return []byte("sesame"), nil }}
	return ids, must(ids.Public())
}

func seal(t *testing.T, r *Keyring) *Sealed {
	sealed := new(Sealed)
	if err := json.Unmarshal(must(r.Seal()), sealed); err != nil {
		t.Fatal(err)
	}
	return sealed
}

func TestARemovalLocksOutTheFormerKey(t *testing.T) {
	locked := must(ssh.MarshalPrivateKeyWithPassphrase(must(rsa.GenerateKey(rand.Reader, 2048)), "", []byte("sesame")))
	maintainer, stays := user(t, "\ufeff"+strings.ReplaceAll(string(pem.EncodeToMemory(locked)), "\n", "\r\n"))
	reviewer, leaves := user(t, "# a comment\r\n"+string(newKey())+"\r\n")
	before := must((*Keyring)(nil).Change(With(stays, leaves)))
	after := must(before.Change(stays))

	sealed := seal(t, after)
	if !before.Proves(sealed) || must(sealed.Open(maintainer, before)).Key != after.Key {
		t.Error("a member cannot follow the change")
	}
	if _, err := sealed.Open(reviewer, before); err == nil {
		t.Error("the former member can open the new keyring")
	}
	if forged := seal(t, &Keyring{Revision: 9, Key: before.Key, Members: leaves}); after.Proves(forged) {
		t.Error("the former member can change the keyring")
	}
	if sealed.Revision++; before.Proves(sealed) {
		t.Error("the revision is not authenticated")
	}
	name, data, _ := before.Encode([]byte("obey\n"))
	if lines, _ := after.Decode(name, data); len(lines) > 0 {
		t.Error("the former member can add events")
	}
}

func TestABatchCannotUnpackPastTheLimit(t *testing.T) {
	ring := &Keyring{Key: newKey()}
	name, data, _ := ring.Encode(make([]byte, batch.MaxSize+1))
	if _, err := ring.Decode(name, data); err == nil || len(data) > batch.Size {
		t.Errorf("%d bytes gave %v", len(data), err)
	}
}

func FuzzParseMembers(f *testing.F) {
	f.Add("# team\r\n\r\n" + must(newKey().identity()).Recipient().String() + " robot\r\n")
	f.Add("no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIH2x1sarCckOb4pEMu0xmxyIXV4ab+/X9N1Zds2ZDpsW reviewer")
	f.Fuzz(func(t *testing.T, text string) {
		members, _ := ParseMembers(text)
		for _, m := range members {
			if again, err := ParseMembers(m.Key); err != nil || !slices.Equal(again, []Member{{Key: m.Key}}) {
				t.Fatalf("%q reads back as %v, %v", m.Key, again, err)
			}
		}
	})
}
