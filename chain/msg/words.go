package msg

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	base "cosmossdk.io/api/cosmos/base/v1beta1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/text"
)

// Of a long text or list, a description shows this much.
const (
	shownText  = 200
	shownItems = 20
)

// Words describes a message on one line, from its own fields: "Create bounty:
// amount 5 LORE, ...". Texts are quoted, so none can pose as a field.
func Words(m proto.Message) string {
	if wrapped, ok := m.(*anypb.Any); ok {
		return fmt.Sprintf("A message that this program cannot read: %.200q", wrapped.TypeUrl)
	}
	var name strings.Builder
	last := ' '
	for _, r := range strings.TrimPrefix(string(proto.MessageName(m).Name()), "Msg") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			name.WriteByte(' ')
		}
		if last = r; name.Len() > 0 {
			r = unicode.ToLower(r)
		}
		name.WriteRune(r)
	}
	return name.String() + ": " + fields(m.ProtoReflect())
}

// AllWords is Words for each message.
func AllWords(msgs []proto.Message) []string {
	words := make([]string, len(msgs))
	for i, m := range msgs {
		words[i] = Words(m)
	}
	return words
}

func fields(m protoreflect.Message) string {
	var parts []string
	for i := range m.Descriptor().Fields().Len() {
		f := m.Descriptor().Fields().Get(i)
		name := string(f.Name())
		// Ids start at 0, so an id that is absent is still one.
		isID := f.Kind() == protoreflect.Uint64Kind && (name == "id" || name == "repository_id")
		if (m.Has(f) || isID) && name != "creator" {
			parts = append(parts, strings.ReplaceAll(name, "_", " ")+" "+values(f, m.Get(f)))
		}
	}
	return strings.Join(parts, ", ")
}

func values(f protoreflect.FieldDescriptor, v protoreflect.Value) string {
	if !f.IsList() {
		return value(f, v)
	}
	var items []string
	for i := range min(v.List().Len(), shownItems) {
		items = append(items, value(f, v.List().Get(i)))
	}
	if more := v.List().Len() - len(items); more > 0 {
		items = append(items, fmt.Sprintf("%d more", more))
	}
	return strings.Join(items, " and ")
}

func value(f protoreflect.FieldDescriptor, v protoreflect.Value) string {
	switch v := v.Interface().(type) {
	case string:
		return strconv.Quote(text.Clip(v, shownText))
	case int64:
		return time.Unix(v, 0).UTC().Format(time.RFC3339) // the only signed numbers are times
	case protoreflect.EnumNumber:
		if known := f.Enum().Values().ByNumber(v); known != nil {
			return string(known.Name())
		}
	case protoreflect.Message:
		switch m := v.Interface().(type) {
		case *base.Coin:
			if coins := []*base.Coin{m}; amount(coins) == nil {
				return node.Coins(coins).String()
			}
		case *anypb.Any:
			inner := Unpack([]*anypb.Any{m})[0]
			if CheckProposed(inner) != nil {
				inner = m // and so no proposal unfolds without end
			}
			return "[" + Words(inner) + "]"
		}
		return "(" + fields(v) + ")"
	}
	return text.Clip(v.String(), shownText)
}
