// Package key derives and uses secp256k1 keys as the Cosmos SDK does.
//
// It stands on the libraries beneath the SDK, whose own key packages register
// its whole codec when a program starts. The tests compare the two.
package key

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"
	"github.com/decred/dcrd/dcrec/secp256k1/v4/ecdsa"
	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // addresses are defined by it

	"gcc-toolkit/chain/address"
)

// Private is a private key. It prints as a placeholder.
type Private struct {
	// A function, so that no reflection can print it from inside another struct.
	secret func() *secp256k1.PrivateKey
}

// Public is a public key, in its compressed form.
type Public []byte

// FromBytes returns the key with these 32 bytes.
func FromBytes(b []byte) (*Private, error) {
	var n secp256k1.ModNScalar
	if len(b) != secp256k1.PrivKeyBytesLen || n.SetByteSlice(b) || n.IsZero() {
		return nil, errors.New("it is not a secp256k1 private key of 32 bytes")
	}
	return fromScalar(&n), nil
}

func fromScalar(n *secp256k1.ModNScalar) *Private {
	k := secp256k1.NewPrivateKey(n)
	return &Private{func() *secp256k1.PrivateKey { return k }}
}

// Format keeps the key out of whatever is printed.
func (Private) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[private key]") }

// Bytes returns the secret itself.
func (k *Private) Bytes() []byte { return k.secret().Serialize() }

// Public returns the public key.
func (k *Private) Public() Public { return k.secret().PubKey().SerializeCompressed() }

// Sign signs the SHA-256 of a message. The signature is R and a low S, in 64
// bytes, and is the same each time.
func (k *Private) Sign(message []byte) []byte {
	digest := sha256.Sum256(message)
	return ecdsa.SignCompact(k.secret(), digest[:], false)[1:]
}

// Check returns an error unless p is a point on the curve.
func (p Public) Check() error {
	if _, err := secp256k1.ParsePubKey(p); err != nil || len(p) != secp256k1.PubKeyBytesLenCompressed {
		return errors.New("it is not a compressed secp256k1 public key")
	}
	return nil
}

// Hash returns the bytes of the key's address.
func (p Public) Hash() []byte {
	digest, h := sha256.Sum256(p), ripemd160.New()
	h.Write(digest[:])
	return h.Sum(nil)
}

// Address returns the key's account.
func (p Public) Address() string { return address.Of(p.Hash()) }
