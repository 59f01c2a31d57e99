// Package msg knows the messages that the toolkit will sign: which they are,
// the chain's rules for their fields, and how they read to a person.
package msg

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

// TypeURL returns a message's type as the chain writes it: with no host.
func TypeURL(m proto.Message) string { return "/" + string(proto.MessageName(m)) }

// Pack wraps messages for a transaction or a proposal.
func Pack(msgs ...proto.Message) ([]*anypb.Any, error) {
	packed := make([]*anypb.Any, len(msgs))
	for i, m := range msgs {
		value, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", proto.MessageName(m).Name(), err)
		}
		packed[i] = &anypb.Any{TypeUrl: TypeURL(m), Value: value}
	}
	return packed, nil
}

// Unpack undoes Pack. A message of a type that the toolkit does not know stays
// wrapped, and [Check] refuses it.
func Unpack(packed []*anypb.Any) []proto.Message {
	msgs := make([]proto.Message, len(packed))
	for i, wrapped := range packed {
		msgs[i] = wrapped
		if m, err := wrapped.UnmarshalNew(); err == nil {
			msgs[i] = m
		}
	}
	return msgs
}

// Parse reads a message in protobuf's JSON form, with its type under "@type".
func Parse(object []byte) (proto.Message, error) {
	var wrapped anypb.Any
	if err := (protojson.UnmarshalOptions{RecursionLimit: 16}).Unmarshal(object, &wrapped); err != nil {
		return nil, err
	}
	return wrapped.UnmarshalNew()
}
