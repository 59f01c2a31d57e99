package keyring

import (
	"crypto/sha256"
	"encoding/json"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"gcc-toolkit/chain/key"
)

const (
	singleType = "/cosmos.crypto.secp256k1.PubKey"
	multiType  = "/cosmos.crypto.multisig.LegacyAminoPubKey"
	// A multisig's address is a hash of its Amino encoding, in which these start
	// the whole and each member.
	aminoMulti  = "\x22\xc1\xf7\xe2"
	aminoSingle = "\xeb\x5a\xe9\x87\x21"
)

var errKeyType = errors.New("it is not a secp256k1 key, or a multisig of such keys")

// Public is one public key or, with a threshold, a multisig of several.
type Public struct {
	Keys      []key.Public
	Threshold uint64
}

// Single returns the Public of one key.
func Single(k key.Public) Public { return Public{Keys: []key.Public{k}} }

// Check returns an error unless the keys are sound, and enough.
func (p Public) Check() error {
	if len(p.Keys) == 0 || p.Threshold > uint64(len(p.Keys)) || p.Threshold == 0 && len(p.Keys) > 1 {
		return errors.New("a multisig's threshold must lie between 1 and the number of its keys")
	}
	for _, k := range p.Keys {
		if err := k.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Hash returns the bytes of the address.
func (p Public) Hash() []byte {
	if p.Threshold == 0 {
		return p.Keys[0].Hash()
	}
	sum := sha256.Sum256(append([]byte(aminoMulti), p.multi(func(k key.Public) []byte { return append([]byte(aminoSingle), k...) })...))
	return sum[:20]
}

func (p Public) multi(member func(key.Public) []byte) []byte {
	b := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), p.Threshold)
	for _, k := range p.Keys {
		b = append(b, field(2, member(k))...)
	}
	return b
}

func (p Public) encode() []byte {
	single := func(k key.Public) []byte { return pack(singleType, field(1, k)) }
	if p.Threshold == 0 {
		return single(p.Keys[0])
	}
	return pack(multiType, p.multi(single))
}

func decodePublic(m message) (p Public, err error) {
	members := []message{m}
	if typeURL, value := m.unpack(); typeURL == multiType {
		p.Threshold, _ = protowire.ConsumeVarint(value.last(1))
		members = value.all(2)
	}
	for _, member := range members {
		typeURL, value := member.unpack()
		if typeURL != singleType {
			return p, errKeyType
		}
		p.Keys = append(p.Keys, key.Public(value.last(1)))
	}
	return p, p.Check()
}

// publicJSON is the form in which the SDK's commands show and take a public key.
type publicJSON struct {
	Type      string       `json:"@type"`
	Key       key.Public   `json:"key,omitempty"`
	Threshold uint64       `json:"threshold,omitempty"`
	Members   []publicJSON `json:"public_keys,omitempty"`
}

// String returns the key as JSON.
func (p Public) String() string {
	j := publicJSON{Type: multiType, Threshold: p.Threshold}
	for _, k := range p.Keys {
		j.Members = append(j.Members, publicJSON{Type: singleType, Key: k})
	}
	if p.Threshold == 0 {
		j = j.Members[0]
	}
	b, _ := json.Marshal(j) // it holds only text, numbers and bytes
	return string(b)
}

// ParsePublic reads what [Public.String] writes.
func ParsePublic(s string) (p Public, err error) {
	var j publicJSON
	if json.Unmarshal([]byte(s), &j) != nil {
		return p, errors.New("it is not a public key as 'keys show --pubkey' prints one")
	}
	members := []publicJSON{j}
	if j.Type == multiType {
		p.Threshold, members = j.Threshold, j.Members
	}
	for _, member := range members {
		if member.Type != singleType {
			return p, errKeyType
		}
		p.Keys = append(p.Keys, member.Key)
	}
	return p, p.Check()
}
