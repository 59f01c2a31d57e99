package config

import (
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/coin"
	"gcc-toolkit/core/op"
)

func port(s string) (string, error) {
	n, err := strconv.ParseUint(s, 10, 16)
	if err != nil || n == 0 {
		return "", mustBe("a port from 1 to 65535", s)
	}
	return strconv.FormatUint(n, 10), nil
}

// endpoints reads a list of HOST:PORT, each of which may follow a scheme.
func endpoints(s string) ([]string, error) {
	list := op.SplitList(s)
	if len(list) == 0 {
		return nil, errors.New("names no endpoint")
	}
	for i, endpoint := range list {
		list[i] = strings.TrimSuffix(endpoint, "/")
		if !strings.Contains(endpoint, "://") {
			endpoint = "//" + endpoint
		}
		u, err := url.Parse(endpoint)
		if err == nil && (u.Scheme != "https" || u.Port() != "") {
			_, err = port(u.Port())
		}
		if err != nil || u.Hostname() == "" || u.User != nil || len(u.Path) > 1 || !slices.Contains([]string{"", "http", "https"}, u.Scheme) {
			return nil, fmt.Errorf("endpoint %d must be HOST:PORT, or https://HOST:PORT for TLS", i+1)
		}
	}
	return list, nil
}

// preferredEndpoint reads gitopia.grpcHost. The official tooling writes one of
// the public nodes there, so the others stand behind it. Any other host may be
// on another chain, and stands alone.
func preferredEndpoint(s string) ([]string, error) {
	if at := slices.Index(publicNodes, s); at >= 0 {
		return slices.Concat([]string{s}, publicNodes[:at], publicNodes[at+1:]), nil
	}
	return endpoints(s)
}

// webURL does not repeat a bad value, which may hold a password.
func webURL(s string) (string, error) {
	if u, err := url.Parse(s); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("must be a URL that starts with https:// or http://")
	}
	return s, nil
}

func baseURL(s string) (string, error) { return webURL(strings.TrimRight(s, "/")) }

func granter(s string) (string, error) {
	if s == "" || strings.EqualFold(s, "none") {
		return "", nil
	}
	if !address.Valid(strings.ToLower(s)) {
		return "", mustBe("a gitopia1 address, or none", s)
	}
	return strings.ToLower(s), nil
}

func denom(s string) (string, error) {
	name, _, err := coin.Unit(s)
	return name, err
}

// gasPrice picks the price in the fees' denomination from a list such as "0.001ulore".
func (c *Config) gasPrice(s string) (price *big.Rat, err error) {
	for _, item := range op.SplitList(s) {
		unit := strings.TrimLeft(item, "0123456789.")
		n, isNumber := new(big.Rat).SetString(strings.TrimSuffix(item, unit))
		name, places, err := coin.Unit(strings.TrimSpace(unit))
		if !isNumber || err != nil {
			return nil, mustBe("a price such as 0.001"+c.Denom, s)
		}
		if name == c.Denom {
			price = n.Mul(n, new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)))
		}
	}
	if price == nil {
		return nil, fmt.Errorf("has no price in %s, which fees are paid in (GITOPIA_DENOM or gitopia.denom changes that)", c.Denom)
	}
	return price, nil
}
