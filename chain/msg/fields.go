package msg

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	base "cosmossdk.io/api/cosmos/base/v1beta1"
	group "cosmossdk.io/api/cosmos/group/v1"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
)

// The chain's limits on text, in bytes.
const (
	Body  = 20000
	short = 255
)

func size(field, s string, least, most int) error {
	switch {
	case len(s) < least:
		return op.BadField(field, "must be at least %d bytes, not %d", least, len(s))
	case len(s) > most:
		return op.BadField(field, "must be at most %d bytes, not %d", most, len(s)).Hintf("shorten it")
	}
	return nil
}

func account(field, name string) error {
	for part := range strings.SplitSeq(name, "-") {
		if part == "" || strings.ContainsFunc(part, func(r rune) bool { return r > unicode.MaxASCII || !isAlphanumeric(r) }) {
			return op.BadField(field, "must be ASCII letters and digits, with single hyphens between them, not %.60q", name)
		}
	}
	return size(field, name, 3, 39)
}

func repoName(field, name string) error {
	if strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-", r) }) {
		return op.BadField(field, "may hold only letters, digits, '.', '_' and '-', not %.60q", name)
	}
	return size(field, name, 3, 100)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func addr(field, s string) error {
	if !address.Valid(s) {
		return op.BadField(field, "must be an address, not %.80q", s)
	}
	return nil
}

func sha(field, s string) error {
	if len(s) != 40 && len(s) != 64 || strings.Trim(s, "0123456789abcdef") != "" {
		return op.BadField(field, "must be a whole object id, not %.80q", s)
	}
	return nil
}

func refs(field string, refs []*pb.Ref) (err error) {
	for _, ref := range refs {
		err = cmp.Or(err, size(field, ref.Name, 1, short), sha(field+" "+ref.Name, ref.Sha))
	}
	return err
}

func role(name string) error {
	if _, ok := pb.RepositoryCollaborator_Permission_value[name]; !ok {
		return op.BadField("role", "must be READ, TRIAGE, WRITE, MAINTAIN or ADMIN, not %.40q", name)
	}
	return nil
}

func list[T cmp.Ordered](field string, items []T, most int) error {
	if len(items) > most {
		return op.BadField(field, "must be at most %d at a time, not %d", most, len(items))
	}
	for i, item := range items {
		if slices.Contains(items[:i], item) {
			return op.BadField(field, "names %v twice", item)
		}
	}
	return nil
}

func link(field, s string, schemes ...string) error {
	if u, err := url.Parse(s); s != "" && (err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme)) {
		return op.BadField(field, "must be a URL that starts with %s://", schemes[0])
	}
	return size(field, s, 0, 2048)
}

// amount takes only digits of a denomination on the wire: the chain would read
// other spellings, such as 0x10, as a sum that a person was not shown.
func amount(coins []*base.Coin) error {
	for _, c := range coins {
		parsed, err := coin.Of(c.Denom, c.Amount)
		if err != nil {
			return op.BadField("amount", "is not valid: %v", err)
		}
		if parsed.IsZero() || parsed[c.Denom].String() != c.Amount {
			return op.BadField("amount", "must be a whole number above zero of a denomination such as ulore, not %.80q", c.Amount+c.Denom)
		}
	}
	if len(coins) == 0 {
		return op.BadField("amount", "must be above zero")
	}
	return nil
}

func decimal(s string) (float64, bool) {
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil && strings.Trim(s, "0123456789.") == ""
}

func members(field string, members []*group.MemberRequest, least float64) (err error) {
	var addresses []string
	for _, m := range members {
		if weight, ok := decimal(m.Weight); !ok || weight < least {
			return op.BadField(field, "needs a weight such as 1 for %s, not %.40q", m.Address, m.Weight)
		}
		addresses = append(addresses, m.Address)
		err = cmp.Or(err, addr(field, m.Address), size("metadata", m.Metadata, 0, short))
	}
	if len(members) == 0 {
		return op.BadField(field, "must name someone")
	}
	return cmp.Or(err, list(field, addresses, 1000))
}
