package keyring

import (
	"bytes"
	"testing"

	"gcc-toolkit/chain/key"
)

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
