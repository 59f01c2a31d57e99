package keyring

import "google.golang.org/protobuf/encoding/protowire"

// message is protobuf, read as far as it is well formed. The few fields of a
// record are not worth the SDK's registry of types, which slows every start.
type message []byte

// all returns the values of a field: the content of each that has a length, and
// else its encoding.
func (m message) all(field protowire.Number) (values []message) {
	for {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			return values
		}
		if number == field {
			_, _, tag := protowire.ConsumeTag(m)
			value := []byte(m[tag:size])
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		m = m[size:]
	}
}

func (m message) has(field protowire.Number) bool { return m.all(field) != nil }

func (m message) last(field protowire.Number) message {
	if values := m.all(field); values != nil {
		return values[len(values)-1]
	}
	return nil
}

// unpack reads a google.protobuf.Any, and pack writes one.
func (m message) unpack() (typeURL string, value message) { return string(m.last(1)), m.last(2) }

func pack(typeURL string, value []byte) []byte {
	return append(field(1, []byte(typeURL)), field(2, value)...)
}

func field(number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), value)
}
