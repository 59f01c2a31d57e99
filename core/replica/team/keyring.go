// Package team encrypts a memory to the people who share it, with age.
//
// Batches are encrypted to one team key, and named by a MAC under it. The key
// travels in a keyring that is encrypted to each member, so a member added later
// reads the whole history. A keyring carries a MAC under each key that the team
// has had, so a clone that knows any of them can tell who may have written it.
package team

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/replica/batch"
)

// MaxMembers bounds a team. Age reads no more than 1,024 recipients.
const MaxMembers = 1000

// Keyring is the team's secret.
type Keyring struct {
	Revision int      `json:"revision"`
	Key      Key      `json:"key"`
	Former   []Key    `json:"former,omitempty"` // retired by removals
	Members  []Member `json:"members"`
}

// Key is a post-quantum age identity. Its public half is never published.
type Key string

func newKey() Key {
	identity, _ := age.GenerateHybridIdentity() // the system's source never fails
	return Key(identity.String())
}

func (k Key) identity() (*age.HybridIdentity, error) { return age.ParseHybridIdentity(string(k)) }

func (k Key) mac(purpose string, data []byte) string {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte("gcc " + purpose + "\n"))
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}

// Change returns the keyring that has these members, or r if it has just them.
// Removing anyone replaces the key. A nil r starts a team.
func (r *Keyring) Change(members []Member) (*Keyring, error) {
	switch {
	case len(members) == 0 || len(members) > MaxMembers:
		return nil, op.Errorf(op.InvalidInput, "an encrypted memory needs 1 to %d recipients, and would have %d", MaxMembers, len(members)).
			Hintf("add a public key with 'git gcc recipients add ~/.ssh/id_ed25519.pub'")
	case r == nil:
		return &Keyring{Revision: 1, Key: newKey(), Members: members}, nil
	case slices.Equal(members, r.Members):
		return r, nil
	}
	next := &Keyring{r.Revision + 1, r.Key, r.Former, members}
	if len(Without(r.Members, members)) > 0 {
		next.Key, next.Former = newKey(), r.keys()
	}
	return next, nil
}

func (r *Keyring) keys() []Key { return slices.Concat(r.Former, []Key{r.Key}) }

// Sealed is a keyring as a remote holds it.
type Sealed struct {
	Revision int      `json:"revision"`
	Proofs   []string `json:"proofs"` // one for each key, the current one last
	Keyring  string   `json:"keyring"`
}

func (s *Sealed) proof(k Key) string {
	return k.mac("keyring", fmt.Appendf(nil, "%d\n%s", s.Revision, s.Keyring))
}

// Seal returns the keyring's file. It is encrypted to the team key too, so that
// a clone needs a member's private key only when the team key is new to it.
func (r *Keyring) Seal() ([]byte, error) {
	own, err := r.Key.identity()
	if err != nil {
		return nil, err
	}
	// Age refuses to mix post-quantum recipients with others unless their labels
	// are hidden. A team may have both, and is as strong as its weakest key.
	type unlabelled struct{ age.Recipient }
	recipients := []age.Recipient{unlabelled{own.Recipient()}}
	for _, member := range r.Members {
		recipient, err := member.recipient()
		if err != nil {
			return nil, err
		}
		recipients = append(recipients, unlabelled{recipient})
	}
	var text strings.Builder
	armored := armor.NewWriter(&text)
	w, err := age.Encrypt(armored, recipients...)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(json.NewEncoder(w).Encode(r), w.Close(), armored.Close()); err != nil {
		return nil, err
	}
	sealed := Sealed{Revision: r.Revision, Keyring: text.String()}
	for _, k := range r.keys() {
		sealed.Proofs = append(sealed.Proofs, sealed.proof(k))
	}
	return json.Marshal(sealed)
}

// Proves reports whether s was written by someone who had the current key.
func (r *Keyring) Proves(s *Sealed) bool { return slices.Contains(s.Proofs, s.proof(r.Key)) }

// Follows reports whether s was written with any key that the team has had.
func (r *Keyring) Follows(s *Sealed) bool {
	return slices.ContainsFunc(r.keys(), func(k Key) bool { return slices.Contains(s.Proofs, s.proof(k)) })
}

// Open decrypts the keyring with the first of the known keyrings that fits, or
// else with the user's private keys. Nil ones are passed over.
func (s *Sealed) Open(user *Identities, known ...*Keyring) (*Keyring, error) {
	var identities []age.Identity
	for _, r := range known {
		if r != nil {
			if identity, err := r.Key.identity(); err == nil {
				identities = append(identities, identity)
			}
		}
	}
	plain, err := age.Decrypt(armor.NewReader(strings.NewReader(s.Keyring)), append(identities, user)...)
	if err != nil {
		return nil, err
	}
	r := new(Keyring)
	if err := json.NewDecoder(plain).Decode(r); err != nil {
		return nil, err
	}
	if _, err := r.Key.identity(); err != nil || r.Revision != s.Revision || !r.Proves(s) {
		return nil, errors.New("it does not match its proof")
	}
	return r, nil
}

func (k Key) name(data []byte) string { return k.mac("batch", data) + ".jsonl.gz.age" }

// Encode implements [batch.Codec].
func (r *Keyring) Encode(lines []byte) (name string, data []byte, err error) {
	identity, err := r.Key.identity()
	if err != nil {
		return "", nil, err
	}
	var file bytes.Buffer
	encrypted, err := age.Encrypt(&file, identity.Recipient())
	if err != nil {
		return "", nil, err
	}
	compressed, _ := gzip.NewWriterLevel(encrypted, gzip.BestSpeed) // the level is valid
	_, err = compressed.Write(lines)
	err = errors.Join(err, compressed.Close(), encrypted.Close())
	return r.Key.name(file.Bytes()), file.Bytes(), err
}

// Decode implements [batch.Codec]. A batch under a former key counts as empty:
// whoever retired that key sent its events again, and a former member has it.
func (r *Keyring) Decode(name string, data []byte) ([]byte, error) {
	if name != r.Key.name(data) {
		if slices.ContainsFunc(r.Former, func(k Key) bool { return name == k.name(data) }) {
			return nil, nil
		}
		return nil, errors.New("it is not authenticated by the team's key")
	}
	identity, err := r.Key.identity()
	if err != nil {
		return nil, err
	}
	compressed, err := age.Decrypt(bytes.NewReader(data), identity)
	if err != nil {
		return nil, err
	}
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	lines, err := io.ReadAll(io.LimitReader(plain, batch.MaxSize+1))
	if len(lines) > batch.MaxSize {
		return nil, batch.ErrTooLarge
	}
	return lines, err
}
