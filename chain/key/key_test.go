package key_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	sdkcrypto "github.com/cosmos/cosmos-sdk/crypto"
	"github.com/cosmos/cosmos-sdk/crypto/hd"
	"github.com/cosmos/cosmos-sdk/crypto/keys/secp256k1"
	"pgregory.net/rapid"

	"gcc-toolkit/chain/key"
)

// words are BIP-39's public test vector.
var words = strings.Repeat("abandon ", 11) + "about"

func first(t testing.TB) *key.Private {
	t.Helper()
	k, err := key.Derive(words, "", key.DefaultPath)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestKnownAddress(t *testing.T) {
	if got := first(t).Public().Address(); got != "gitopia19rl4cm2hmr8afy4kldpxz3fka4jguq0azc22sk" {
		t.Error(got)
	}
}

func TestAgreesWithTheSDK(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mnemonic := key.MnemonicOf([32]byte(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "entropy")))
		passphrase, message := rapid.String().Draw(t, "passphrase"), rapid.SliceOf(rapid.Byte()).Draw(t, "message")
		step := rapid.Uint32Max(1<<31 - 1)
		path := hd.CreateHDPath(step.Draw(t, "coin"), step.Draw(t, "account"), step.Draw(t, "index")).String()

		ours, err := key.Derive(mnemonic, passphrase, path)
		secret, sdkErr := hd.Secp256k1.Derive()(mnemonic, passphrase, path)
		if err != nil || sdkErr != nil {
			t.Fatal(err, sdkErr)
		}
		theirs := &secp256k1.PrivKey{Key: secret}
		signature, _ := theirs.Sign(message)
		for what, pair := range map[string][2][]byte{
			"secret":    {ours.Bytes(), secret},
			"public":    {ours.Public(), theirs.PubKey().Bytes()},
			"address":   {ours.Public().Hash(), theirs.PubKey().Address()},
			"signature": {ours.Sign(message), signature},
		} {
			if !bytes.Equal(pair[0], pair[1]) {
				t.Errorf("%s: %x, and the SDK has %x", what, pair[0], pair[1])
			}
		}
	})
}

func TestMnemonic(t *testing.T) {
	if got, err := key.Mnemonic(" " + strings.ReplaceAll(strings.ToUpper(words), " ", " \r\n\t") + "\n"); got != words {
		t.Errorf("got %q, %v", got, err)
	}
	for typed, cause := range map[string]string{
		"":                             "this has 0",
		words + " about":               "this has 13",
		words + "x":                    "word 12",
		strings.Repeat("abandon ", 12): "checksum",
	} {
		if _, err := key.Mnemonic(typed); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "abandon") {
			t.Errorf("%q: %v", typed, err)
		}
	}
}

func TestBadPaths(t *testing.T) {
	for _, path := range []string{"", "m", "m/", "m/44''/0", "m/-1", "m/2147483648", "m/0//0", "m" + strings.Repeat("/0", 256)} {
		if _, err := key.Derive(words, "", path); err == nil {
			t.Errorf("%q is accepted", path)
		}
	}
}

func TestArmorCrossesToTheSDKAndBack(t *testing.T) {
	k := first(t)
	armored, err := k.Armor("long enough")
	if err != nil {
		t.Fatal(err)
	}
	theirs, algorithm, err := sdkcrypto.UnarmorDecryptPrivKey(armored, "long enough")
	if err != nil || algorithm != key.Algorithm || !bytes.Equal(theirs.Bytes(), k.Bytes()) {
		t.Fatal(algorithm, err)
	}
	pasted := strings.ReplaceAll(armored, "\n", "  \n    ")
	for _, armored := range []string{pasted, sdkcrypto.EncryptArmorPrivKey(theirs, "long enough", algorithm)} {
		if back, err := key.Unarmor(armored, "long enough"); err != nil || !bytes.Equal(back.Bytes(), k.Bytes()) {
			t.Errorf("%v:\n%s", err, armored)
		}
		if _, err := key.Unarmor(armored, "another"); err == nil || !strings.Contains(err.Error(), "passphrase is wrong") {
			t.Error(err)
		}
	}
}

func TestNeverPrints(t *testing.T) {
	k := first(t)
	held := struct{ hidden key.Private }{*k}
	if got := fmt.Sprintf("%v %+v %#v %x %d", k, *k, k, k, k); strings.Count(got, "[private key]") != 5 {
		t.Error(got)
	}
	if got := fmt.Sprintf("%+v", held); len(got) > 40 {
		t.Error(got)
	}
}
