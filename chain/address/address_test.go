package address_test

import (
	"strings"
	"testing"

	"gcc-toolkit/chain/address"
)

func TestValid(t *testing.T) {
	const account = "gitopia19rl4cm2hmr8afy4kldpxz3fka4jguq0azc22sk"
	for s, want := range map[string]bool{
		account:                                         true,
		address.Of(make([]byte, 32)):                    true,
		address.Of(make([]byte, 21)):                    false,
		strings.ToUpper(account):                        false,
		account[:len(account)-1] + "q":                  false,
		"cosmos19rl4cm2hmr8afy4kldpxz3fka4jguq0auqdal4": false,
		"": false,
	} {
		if address.Valid(s) != want {
			t.Errorf("Valid(%q) is not %v", s, want)
		}
	}
}
