package coin_test

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gcc-toolkit/chain/coin"
)

var (
	limit    = new(big.Int).Lsh(big.NewInt(1), 256)
	greatest = new(big.Int).Sub(limit, big.NewInt(1)).String()
)

var accepted = map[string]string{
	"5LORE":                      "5 LORE",
	" 1.5 lore ":                 "1.5 LORE",
	"1\u00a0LORE":                "1 LORE",
	".5Lore":                     "0.5 LORE",
	"5000000ulore":               "5 LORE",
	"372 uLORE":                  "0.000372 LORE",
	"10.000ulore":                "0.00001 LORE",
	"100LORE":                    "100 LORE",
	"010LORE":                    "10 LORE",
	"1LORE, 12uatom,500000ulore": "12 uatom, 1.5 LORE",
	"7ibc/27A6":                  "7 ibc/27A6",
	"0":                          "0 LORE",
	"0.0":                        "0 LORE",
	"0uatom":                     "0 LORE",
	greatest + "uatom":           greatest + " uatom",
}

var refused = map[string]string{
	"":                         "is not an amount",
	"LORE":                     "is not an amount",
	"5LORE,":                   "is not an amount",
	"5":                        "names no denomination",
	"-5":                       "negative",
	"-5LORE":                   "negative",
	"1,5LORE":                  "comma",
	"0,5LORE":                  "comma",
	"1,000,000ulore":           "comma",
	"1.000.000ulore":           "not a number",
	"0.5ulore":                 "fraction of one ulore",
	"0.0000001LORE":            "fraction of one ulore",
	"1.5uatom":                 "fraction of one uatom",
	"1e6ulore":                 "exponent",
	"1 000ulore":               "not a denomination",
	"5 LORE please":            "not a denomination",
	"5$":                       "not a denomination",
	limit.String() + "ulore":   "256 bits",
	greatest + "LORE":          "256 bits",
	greatest + "uatom,1uatom":  "256 bits",
	strings.Repeat("9", 1<<20): "longer than",
}

func TestParse(t *testing.T) {
	for typed, want := range accepted {
		if got, err := coin.Parse(typed); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", typed, got, err, want)
		}
	}
	for typed, cause := range refused {
		if got, err := coin.Parse(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Parse(%.80q) = %v, %v; want %q", typed, got, err, cause)
		}
	}
}

func TestOf(t *testing.T) {
	if got, err := coin.Of("LORE", "2.5"); err != nil || got[coin.Base].Int64() != 2_500_000 {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range [][2]string{{"", "5"}, {"ulore", ""}, {"ulore", "-1"}, {"LORE", "1,5"}, {"ulore", "5LORE"}, {"!", "1"}} {
		if got, err := coin.Of(bad[0], bad[1]); err == nil {
			t.Errorf("Of(%q, %q) = %v", bad[0], bad[1], got)
		}
	}
}

func TestAnotherCoinCannotPassForLORE(t *testing.T) {
	if got := coin.New("LORE", big.NewInt(5)).String(); got == "5 LORE" {
		t.Error(got)
	}
}

func TestArithmetic(t *testing.T) {
	coins := rapid.Map(
		rapid.MapOf(rapid.SampledFrom([]string{coin.Base, "uatom", "ibc/27A6"}), rapid.Map(rapid.Int64Min(0), big.NewInt)),
		func(m map[string]*big.Int) coin.Coins { return m })
	rapid.Check(t, func(t *rapid.T) {
		a, b := coins.Draw(t, "a"), coins.Draw(t, "b")
		before := a.String() + b.String()
		sum := a.Add(b)
		if a.Exceeds(sum) || sum.Exceeds(a) == b.IsZero() || a.Exceeds(nil) == a.IsZero() || sum.String() != b.Add(a).String() {
			t.Errorf("%v + %v = %v", a, b, sum)
		}
		for _, n := range sum {
			n.SetInt64(1)
		}
		if after := a.String() + b.String(); after != before {
			t.Errorf("%s became %s", before, after)
		}
	})
}

func FuzzParse(f *testing.F) {
	for typed := range accepted {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		c, err := coin.Parse(typed)
		if err != nil {
			return
		}
		for _, n := range c {
			if n.Sign() <= 0 || n.Cmp(limit) >= 0 {
				t.Errorf("%q gives %v", typed, n)
			}
		}
		if back, err := coin.Parse(c.String()); len(typed) < 1000 && (err != nil || back.Exceeds(c) || c.Exceeds(back)) {
			t.Errorf("%q is worded %q, which reads as %v, %v", typed, c, back, err)
		}
	})
}
