// Package coin reads, adds and words amounts of money.
package coin

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

// Base is the denomination that the chain counts in: a millionth of a LORE.
const Base = "ulore"

const (
	display  = "LORE"
	decimals = 6
)

// Coins is an amount in each of several denominations. Nil is none. No method
// changes its receiver or its argument.
type Coins map[string]*big.Int

// New returns n of one denomination, as the chain names it.
func New(denom string, n *big.Int) Coins { return Coins(nil).Add(Coins{denom: n}) }

func (c Coins) amount(denom string) *big.Int {
	if n := c[denom]; n != nil {
		return n
	}
	return new(big.Int)
}

// Add returns the sum.
func (c Coins) Add(other Coins) (sum Coins) {
	for _, denom := range append(c.Denoms(), other.Denoms()...) {
		if sum == nil {
			sum = Coins{}
		}
		sum[denom] = new(big.Int).Add(c.amount(denom), other.amount(denom))
	}
	return sum
}

// Exceeds reports whether c is over the limit in any denomination. One that the
// limit does not name has a limit of zero.
func (c Coins) Exceeds(limit Coins) bool {
	return slices.ContainsFunc(c.Denoms(), func(denom string) bool { return c[denom].Cmp(limit.amount(denom)) > 0 })
}

// IsZero reports whether there is nothing.
func (c Coins) IsZero() bool { return len(c.Denoms()) == 0 }

// Denoms returns the denominations of which there is something, sorted.
func (c Coins) Denoms() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(denom string) bool { return c.amount(denom).Sign() == 0 })
}

// String words the amount, such as "12 uatom, 0.5 LORE". [Parse] reads it back.
func (c Coins) String() string {
	if c.IsZero() {
		return "0 " + display
	}
	var words []string
	for _, denom := range c.Denoms() {
		number := c[denom].String()
		switch {
		case denom == Base:
			number = new(big.Rat).SetFrac(c[denom], big.NewInt(1e6)).FloatString(decimals)
			number, denom = strings.TrimSuffix(strings.TrimRight(number, "0"), "."), display
		case strings.EqualFold(denom, display):
			denom = `"` + denom + `" (not the chain's own coin)`
		}
		words = append(words, number+" "+denom)
	}
	return strings.Join(words, ", ")
}
