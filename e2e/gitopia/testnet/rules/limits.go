package rules

import (
	"net/url"
	"regexp"
	"slices"

	basev1 "cosmossdk.io/api/cosmos/base/v1beta1"
	"cosmossdk.io/math"
	sdk "github.com/cosmos/cosmos-sdk/types"
	sdkerrors "github.com/cosmos/cosmos-sdk/types/errors"

	"gcc-toolkit/chain/pb"
)

// Lengths are in bytes.
const (
	maxLine = 255
	maxBody = 20_000
)

var (
	personName     = regexp.MustCompile(`^[a-zA-Z0-9]+(-[a-zA-Z0-9]+)*$`)
	repositoryName = regexp.MustCompile(`^[\pL\p{Nd}._-]+$`)
	objectID       = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	// A ref's name is parsed as a revision, which rules out "v@1" though git allows it.
	notARevision = regexp.MustCompile(`^[./]|[./]$|\.\.|//|/\.|\.lock($|/)|[\x00-\x20\x7f\\?*\[]|@[^{]|.@$|[~^]\pL`)
)

func checkLength(what, text string, least, most int) {
	refuseIf(len(text) > most, invalid, "%s length exceeds limit: %d", what, most)
	refuseIf(len(text) < least, invalid, "%s too short", what)
}

func checkName(what, name string) {
	checkLength(what, name, 3, 39)
	refuseIf(!personName.MatchString(name), invalid, "invalid %s (%v)", what, name)
}

func checkAddress(what, address string) {
	_, err := sdk.AccAddressFromBech32(address)
	refuseIf(err != nil, sdkerrors.ErrInvalidAddress, "invalid %s address (%s)", what, err)
}

// checkOwner takes the name or address of a user or DAO.
func checkOwner(id string) {
	if _, err := sdk.AccAddressFromBech32(id); err != nil {
		checkName("id", id)
	}
}

func checkRepository(id *pb.RepositoryId) {
	checkOwner(id.GetId())
	checkLength("repository name", id.Name, 3, 100)
	refuseIf(!repositoryName.MatchString(id.Name), invalid, "repository name is not sanitized")
}

func checkURL(text string, schemes ...string) {
	checkLength("url", text, 0, 2048)
	parsed, err := url.ParseRequestURI(text)
	refuseIf(text != "" && (err != nil || !slices.Contains(schemes, parsed.Scheme)), invalid, "invalid url (%s)", text)
}

func checkRefs(what string, refs ...*pb.Ref) {
	var names []string
	for _, ref := range refs {
		names = append(names, ref.GetName())
		checkSHA(ref.GetSha())
	}
	checkRefNames(what, names...)
}

func checkRefNames(what string, names ...string) {
	refuseIf(len(names) == 0, invalid, "atleast one %s should be set", what)
	for _, name := range names {
		checkLength(what, name, 1, maxLine)
		refuseIf(notARevision.MatchString(name), invalid, "Revision invalid : %s", name)
	}
}

func checkSHA(sha string) { refuseIf(!objectID.MatchString(sha), invalid, "invalid sha") }

func checkSet[T comparable](what string, items []T, least, most int) {
	refuseIf(len(items) < least, invalid, "empty %ss list", what)
	refuseIf(len(items) > most, invalid, "can't give more than %d %ss at a time", most, what)
	with(nil, items, "duplicate "+what+" (%v)")
}

func checkPeople(what string, addresses []string, least int) {
	checkSet(what, addresses, least, 10)
	for _, address := range addresses {
		checkAddress(what, address)
	}
}

func checkBounty(amount []*basev1.Coin, expiry int64) {
	refuseIf(len(amount) == 0, invalid, "empty amount")
	err := coins(amount...).Validate()
	refuseIf(err != nil, invalid, "%s", err)
	refuseIf(expiry < 0, invalid, "invalid expiry time")
}

func decimal(what, text string) math.LegacyDec {
	value, err := math.LegacyNewDecFromStr(text)
	refuseIf(err != nil, invalid, "invalid %s: %s", what, err)
	return value
}
