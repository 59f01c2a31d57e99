package key

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cosmos/cosmos-sdk/crypto/keys/bcrypt"
	"github.com/cosmos/cosmos-sdk/crypto/xsalsa20symmetric"
	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/crypto/openpgp/armor" //nolint:staticcheck // the format is defined by it
)

// Algorithm is the one kind of key that Gitopia's accounts have.
const Algorithm = "secp256k1"

const (
	armorType    = "TENDERMINT PRIVATE KEY"
	aminoPrivate = "\xe1\xb0\xf7\x9b\x20" // the type, then the length
	bcryptCost   = 12
)

// FromAmino returns a key from the encoding in exports and in old keyrings.
func FromAmino(b []byte) (*Private, error) {
	b, ok := bytes.CutPrefix(b, []byte(aminoPrivate))
	if !ok {
		return nil, errors.New("it is not a " + Algorithm + " key")
	}
	return FromBytes(b)
}

// Armor encrypts the key for export. It uses bcrypt, which every version of the
// SDK reads; the official tooling's predates Argon2.
func (k *Private) Armor(passphrase string) (string, error) {
	salt := make([]byte, 16)
	rand.Read(salt)
	secret, err := stretch(salt, passphrase)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	w, err := armor.Encode(&out, armorType, map[string]string{"kdf": "bcrypt", "salt": fmt.Sprintf("%X", salt), "type": Algorithm})
	if err != nil {
		return "", err
	}
	_, err = w.Write(xsalsa20symmetric.EncryptSymmetric(append([]byte(aminoPrivate), k.Bytes()...), secret))
	err = errors.Join(err, w.Close())
	return out.String(), err
}

func stretch(salt []byte, passphrase string) ([]byte, error) {
	hash, err := bcrypt.GenerateFromPassword(salt, []byte(passphrase), bcryptCost)
	sum := sha256.Sum256(hash)
	return sum[:], err
}

// Unarmor decrypts a key that any version of the SDK has exported.
func Unarmor(armored, passphrase string) (*Private, error) {
	var trimmed bytes.Buffer // a copy from a terminal or a mail has spaces around its lines
	for line := range strings.Lines(armored) {
		fmt.Fprintln(&trimmed, strings.TrimSpace(line))
	}
	block, err := armor.Decode(&trimmed)
	if err != nil || block.Type != armorType {
		return nil, errors.New("it holds no block of the type " + armorType)
	}
	sealed, err := io.ReadAll(block.Body)
	salt, saltErr := hex.DecodeString(block.Header["salt"])
	if err != nil || saltErr != nil || len(salt) != 16 {
		return nil, errors.New("it is damaged")
	}
	var plain, secret []byte
	switch kdf := block.Header["kdf"]; kdf {
	case "bcrypt":
		if secret, err = stretch(salt, passphrase); err == nil {
			plain, err = xsalsa20symmetric.DecryptSymmetric(sealed, secret)
		}
	case "argon2":
		secret = argon2.IDKey([]byte(passphrase), salt, 1, 64<<10, 4, chacha20poly1305.KeySize)
		aead, _ := chacha20poly1305.New(secret) // only a wrong length fails
		plain, err = aead.Open(nil, make([]byte, aead.NonceSize()), sealed, nil)
	default:
		return nil, fmt.Errorf("its key derivation %.40q is neither bcrypt nor argon2", kdf)
	}
	if err != nil {
		return nil, errors.New("the passphrase is wrong")
	}
	return FromAmino(plain)
}
