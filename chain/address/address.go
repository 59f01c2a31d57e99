// Package address writes and checks Gitopia's account addresses.
package address

import (
	"strings"

	"github.com/cosmos/cosmos-sdk/types/bech32"
)

// Prefix starts every address.
const Prefix = "gitopia"

// Valid reports whether s is an address as the chain writes it, in lower case.
// A key's has 20 bytes, and that of a DAO or a bounty 32.
func Valid(s string) bool {
	prefix, bytes, err := bech32.DecodeAndConvert(s)
	return err == nil && prefix == Prefix && (len(bytes) == 20 || len(bytes) == 32) && s == strings.ToLower(s)
}

// Of returns the address with these bytes.
func Of(bytes []byte) string {
	s, _ := bech32.ConvertAndEncode(Prefix, bytes) // any bytes can be regrouped into fives
	return s
}
