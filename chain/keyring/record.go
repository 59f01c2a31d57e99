package keyring

import (
	"bytes"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"gcc-toolkit/chain/key"
)

// ErrUnreadable says that a record is damaged, or of a kind that cannot be used here.
var ErrUnreadable = errors.New("cannot be read")

// Kind is where a key's secret is. Its values are field numbers of the SDK's
// cosmos.crypto.keyring.v1.Record.
type Kind protowire.Number

// The kinds of key. Only a local one can sign here.
const (
	Local Kind = iota + 3
	Ledger
	Multi
	Offline
)

func (k Kind) String() string { return [...]string{"local", "ledger", "multi", "offline"}[k-Local] }

const (
	privateType = "/cosmos.crypto.secp256k1.PrivKey"
	// aminoLocal starts the record of a local key from before SDK 0.46.
	aminoLocal = "\x0d\xad\x15\x3d"
)

// Record is a key in a keyring.
type Record struct {
	Name    string
	Kind    Kind
	Public  Public
	Private *key.Private // of a local key

	device []byte // a Ledger's path, kept as it came
}

// NewLocal returns the record of a private key.
func NewLocal(name string, k *key.Private) *Record {
	return &Record{Name: name, Kind: Local, Public: Single(k.Public()), Private: k}
}

// NewPublic returns the record of a key whose secret is elsewhere.
func NewPublic(name string, p Public) *Record {
	if p.Threshold > 0 {
		return &Record{Name: name, Kind: Multi, Public: p}
	}
	return &Record{Name: name, Kind: Offline, Public: p}
}

func (r *Record) encode() []byte {
	body := r.device
	if r.Kind == Local {
		body = field(1, pack(privateType, field(1, r.Private.Bytes())))
	}
	return bytes.Join([][]byte{field(1, []byte(r.Name)), field(2, r.Public.encode()), field(protowire.Number(r.Kind), body)}, nil)
}

func decodeRecord(data []byte) (*Record, error) {
	if info, n := protowire.ConsumeBytes(data); n == len(data) && bytes.HasPrefix(info, []byte(aminoLocal)) {
		return decodeLocal(key.FromAmino(message(info[len(aminoLocal):]).last(3)))
	}
	m := message(data)
	if m.has(protowire.Number(Local)) {
		typeURL, value := m.last(protowire.Number(Local)).last(1).unpack()
		if typeURL != privateType {
			return nil, errKeyType
		}
		return decodeLocal(key.FromBytes(value.last(1)))
	}
	for _, kind := range []Kind{Ledger, Multi, Offline} {
		if m.has(protowire.Number(kind)) {
			public, err := decodePublic(m.last(2))
			return &Record{Kind: kind, Public: public, device: m.last(protowire.Number(kind))}, err
		}
	}
	return nil, errors.New("it is damaged, or of an unknown kind")
}

func decodeLocal(k *key.Private, err error) (*Record, error) {
	if err != nil {
		return nil, err
	}
	return NewLocal("", k), nil
}
