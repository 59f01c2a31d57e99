package keyring

import (
	"bytes"
	"testing"

	"github.com/cosmos/cosmos-sdk/codec"
	cryptocodec "github.com/cosmos/cosmos-sdk/crypto/codec"
	"github.com/cosmos/cosmos-sdk/crypto/keys/secp256k1"
	"github.com/cosmos/cosmos-sdk/crypto/types"
	jose "github.com/dvsekhvalnov/jose2go"

	"gcc-toolkit/chain/key"
)

// Before version 0.46, the SDK wrote this with Amino.
type localInfo struct {
	Name    string
	PubKey  types.PubKey
	PrivKey string
	Algo    string
}

func TestRecordOfAnOldSDK(t *testing.T) {
	amino, k := codec.NewLegacyAmino(), secp256k1.GenPrivKeyFromSecret([]byte("seed"))
	cryptocodec.RegisterCrypto(amino)
	amino.RegisterConcrete(localInfo{}, "crypto/keys/localInfo", nil)
	record, err := decodeRecord(amino.MustMarshalLengthPrefixed(localInfo{"old", k.PubKey(), string(amino.MustMarshal(k)), key.Algorithm}))
	if err != nil || !bytes.Equal(record.Private.Bytes(), k.Key) {
		t.Errorf("got %+v, %v", record, err)
	}
}

func FuzzDecrypt(f *testing.F) {
	token, _ := jose.Encrypt(`{"Data":"AA=="}`, jose.PBES2_HS256_A128KW, jose.A256GCM, testPassphrase)
	f.Add(token)
	f.Add(token[:len(token)/2])
	f.Add("e30....")
	f.Fuzz(func(t *testing.T, token string) {
		if data, err := decrypt("file", token, "another"); data != nil || err == nil {
			t.Errorf("%q opens without its passphrase", token)
		}
	})
}

func FuzzRecord(f *testing.F) {
	k, _ := key.FromBytes(bytes.Repeat([]byte{7}, 32))
	f.Add(NewLocal("local", k).encode())
	f.Add(NewPublic("offline", Single(k.Public())).encode())
	f.Add(NewPublic("multi", Public{[]key.Public{k.Public(), k.Public()}, 2}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := decodeRecord(data)
		if err != nil {
			return
		}
		again, err := decodeRecord(record.encode())
		if err != nil || again.Kind != record.Kind || !bytes.Equal(again.Public.Hash(), record.Public.Hash()) {
			t.Errorf("%+v is written as %+v, %v", record, again, err)
		}
		if public, err := ParsePublic(record.Public.String()); err != nil || !bytes.Equal(public.Hash(), record.Public.Hash()) {
			t.Errorf("%v is read as %v, %v", record.Public, public, err)
		}
	})
}
