package coin

import (
	"fmt"
	"math/big"
	"strings"
)

const (
	maxBits  = 256 // the chain's limit
	maxText  = 4096
	digits   = "0123456789"
	letters  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	examples = "5LORE, 0.5LORE or 5000000ulore"
)

// Parse reads an amount such as "5LORE", "1.5 lore" or "5000000ulore", or several
// with commas between. Only zero may go without a denomination.
func Parse(s string) (sum Coins, err error) {
	if len(s) > maxText {
		return nil, fmt.Errorf("the amount is longer than %d bytes", maxText)
	}
	parts := strings.Split(s, ",")
	for _, part := range parts {
		part = strings.TrimSpace(part)
		denom := strings.TrimLeft(part, digits+".-+")
		number := strings.TrimSuffix(part, denom)
		switch {
		case number == "":
			return nil, fmt.Errorf("%.40q is not an amount such as %s", part, examples)
		case denom == "" && len(parts) > 1:
			return nil, fmt.Errorf("the comma in %.40q is ambiguous: write decimals with a point, and thousands without a mark", s)
		case denom == "" && isZero(number):
			return nil, nil
		case denom == "" && number[0] != '-':
			return nil, fmt.Errorf("%.40q names no denomination, so it is ambiguous: write it like %s", part, examples)
		}
		c, err := Of(denom, number)
		if err != nil {
			return nil, err
		}
		sum = sum.Add(c)
	}
	return checked(sum)
}

func isZero(number string) bool {
	return strings.Trim(strings.Replace(number, ".", "", 1), "0") == "" && number != "."
}

// Of reads an amount whose denomination is given apart. LORE becomes ulore.
func Of(denom, amount string) (Coins, error) {
	denom, amount = strings.TrimSpace(denom), strings.TrimSpace(amount)
	whole, fraction, _ := strings.Cut(amount, ".")
	switch {
	case len(amount) > maxText:
		return nil, fmt.Errorf("the amount is longer than %d bytes", maxText)
	case strings.HasPrefix(amount, "-"):
		return nil, fmt.Errorf("the amount %.40q is negative", amount)
	case strings.Contains(amount, ","):
		return nil, fmt.Errorf("the comma in %.40q is ambiguous: write decimals with a point, and thousands without a mark", amount)
	case whole+fraction == "" || strings.Trim(whole+fraction, digits) != "":
		return nil, fmt.Errorf("the amount %.40q is not a number such as 5 or 0.5", amount)
	}
	denom, places, err := Unit(denom)
	if err != nil {
		return nil, err
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		return nil, fmt.Errorf("the amount %.40q has a fraction of one %s, which cannot be divided", amount, denom)
	}
	n, _ := new(big.Int).SetString("0"+whole+fraction+strings.Repeat("0", places-len(fraction)), 10) // all are digits
	return checked(New(denom, n))
}

// Unit returns the chain's name for a denomination as a person typed it, and by
// how many decimal places the typed one is the larger.
func Unit(typed string) (denom string, places int, err error) {
	switch strings.ToLower(typed) {
	case "lore":
		return Base, decimals, nil
	case Base:
		return Base, 0, nil
	}
	if len(typed) < 3 || len(typed) > 128 || !strings.Contains(letters, typed[:1]) || strings.Trim(typed, letters+digits+"/:._-") != "" {
		return "", 0, fmt.Errorf("%.40q is not a denomination such as LORE or ulore", typed)
	}
	if power := strings.TrimLeft(typed[1:], "+-"); strings.EqualFold(typed[:1], "e") && strings.IndexAny(power, digits) == 0 {
		return "", 0, fmt.Errorf("%.40q reads as an exponent: write the number out in full", typed)
	}
	return typed, 0, nil
}

func checked(c Coins) (Coins, error) {
	for denom, n := range c {
		if n.BitLen() > maxBits {
			return nil, fmt.Errorf("the amount of %s is over the chain's limit of %d bits", denom, maxBits)
		}
	}
	return c, nil
}
