package key

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cosmos/go-bip39"
	"github.com/decred/dcrd/dcrec/secp256k1/v4"
)

// DefaultPath leads to a mnemonic's first account.
const DefaultPath = "m/44'/118'/0'/0/0"

const hardened = 1 << 31

// NewMnemonic returns 24 random words.
func NewMnemonic() string {
	var entropy [32]byte
	rand.Read(entropy[:])
	return MnemonicOf(entropy)
}

// MnemonicOf returns the 24 words that spell out entropy.
func MnemonicOf(entropy [32]byte) string {
	words, _ := bip39.NewMnemonic(entropy[:]) // only a wrong length fails
	return words
}

// Mnemonic returns BIP-39 words in their standard form, however they were
// spaced or capitalised. An error repeats none of them.
func Mnemonic(typed string) (string, error) {
	words := strings.Fields(strings.ToLower(typed))
	if n := len(words); n < 12 || n > 24 || n%3 != 0 {
		return "", fmt.Errorf("a mnemonic has 12, 15, 18, 21 or 24 words, and this has %d", n)
	}
	for i, word := range words {
		if _, listed := bip39.ReverseWordMap[word]; !listed {
			return "", fmt.Errorf("word %d of the mnemonic is not in the BIP-39 English list", i+1)
		}
	}
	mnemonic := strings.Join(words, " ")
	if _, err := bip39.MnemonicToByteArray(mnemonic); err != nil {
		return "", errors.New("the mnemonic's checksum fails: a word is wrong or out of order")
	}
	return mnemonic, nil
}

// Derive returns the key at a BIP-32 path. The passphrase is BIP-39's, and is
// usually empty.
func Derive(mnemonic, passphrase, path string) (*Private, error) {
	mnemonic, err := Mnemonic(mnemonic)
	if err != nil {
		return nil, err
	}
	steps, err := parsePath(path)
	if err != nil {
		return nil, err
	}
	n, chainCode := split([]byte("Bitcoin seed"), bip39.NewSeed(mnemonic, passphrase))
	for _, step := range steps {
		parent := append([]byte{0}, fromScalar(n).Bytes()...)
		if step < hardened {
			parent = fromScalar(n).Public()
		}
		var offset *secp256k1.ModNScalar
		offset, chainCode = split(chainCode, binary.BigEndian.AppendUint32(parent, step))
		n.Add(offset)
	}
	return fromScalar(n), nil
}

func split(key, data []byte) (n *secp256k1.ModNScalar, chainCode []byte) {
	mac := hmac.New(sha512.New, key)
	mac.Write(data)
	sum, n := mac.Sum(nil), new(secp256k1.ModNScalar)
	n.SetByteSlice(sum[:32])
	return n, sum[32:]
}

func parsePath(path string) (steps []uint32, err error) {
	for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(path), "m/"), "/") {
		number, hard := strings.CutSuffix(part, "'")
		step, err := strconv.ParseUint(number, 10, 31)
		if err != nil || len(steps) == 255 {
			return nil, fmt.Errorf("%.40q is not a derivation path such as %s", path, DefaultPath)
		}
		if hard {
			step += hardened
		}
		steps = append(steps, uint32(step))
	}
	return steps, nil
}
