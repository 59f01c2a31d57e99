package forge

import (
	"strings"

	base "cosmossdk.io/api/cosmos/base/v1beta1"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
)

// Coin is a sum in one denomination. As input it may also be text, such as 5LORE.
type Coin struct {
	Denom  string `json:"denom"`
	Amount string `json:"amount"`
}

// UnmarshalText leaves the text to [Amount].
func (c *Coin) UnmarshalText(text []byte) error {
	c.Amount = string(text)
	return nil
}

// Amount returns the sum of what was given, for the wire.
func Amount(given []Coin) ([]*base.Coin, error) {
	var sum coin.Coins
	for _, c := range given {
		part, err := coin.Parse(c.Amount)
		if strings.TrimSpace(c.Denom) != "" {
			part, err = coin.Of(c.Denom, c.Amount)
		}
		if err != nil {
			return nil, op.BadField("amount", "is not valid: %v", err)
		}
		sum = sum.Add(part)
	}
	return node.Wire(sum), nil
}

// Coins returns a sum as replies give it.
func Coins(sum coin.Coins) []Coin {
	coins := []Coin{}
	for _, c := range node.Wire(sum) {
		coins = append(coins, Coin{c.Denom, c.Amount})
	}
	return coins
}
