package rules

import (
	_ "embed"
	"errors"
	"math"
	"slices"
	"strings"

	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/types/query"
	"github.com/cosmos/cosmos-sdk/x/group"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/wire"
)

//go:embed reserved.txt
var reservedNames string

var errNobody = errors.New("username or address not exists")

func createUser(c *call, m *pb.MsgCreateUser) *pb.MsgCreateUserResponse {
	refuseIf(users.get(c, m.Creator) != nil, invalid, "user already exists: %v", m.Creator)
	c.claimName("username", m.Username, m.Creator, pb.OwnerType_USER)
	user := &pb.User{
		Creator: m.Creator, Id: users.nextID(c), Username: m.Username, Name: m.Name, AvatarUrl: m.AvatarUrl, Bio: m.Bio,
		CreatedAt: c.now, UpdatedAt: c.now,
	}
	users.put(c, user)
	c.report("UserId", user.Id)
	return &pb.MsgCreateUserResponse{Id: m.Creator}
}

// claimName takes a name from the one namespace of users and DAOs.
func (c *call) claimName(what, name, address string, kind pb.OwnerType) {
	lower := strings.ToLower(name)
	refuseIf(names.get(c, lower) != nil, invalid, "%s is already taken: (%v)", what, name)
	refuseIf(slices.Contains(strings.Fields(reservedNames), lower), invalid, "(%v) is reserved name", name)
	names.put(c, &wire.Whois{Name: lower, Address: address, OwnerType: kind})
}

// lookUp returns the user or DAO of a name or address, or nil.
func (c *call) lookUp(id string) *pb.RepositoryOwner {
	switch whois := names.get(c, strings.ToLower(id)); {
	case whois != nil:
		return &pb.RepositoryOwner{Id: whois.Address, Type: whois.OwnerType}
	case users.get(c, id) != nil:
		return &pb.RepositoryOwner{Id: id, Type: pb.OwnerType_USER}
	case daos.get(c, id) != nil:
		return &pb.RepositoryOwner{Id: id, Type: pb.OwnerType_DAO}
	}
	return nil
}

// resolve is lookUp for what must exist. The refusal's kind depends on who asks.
func (c *call) resolve(id string, kind error) *pb.RepositoryOwner {
	owner := c.lookUp(id)
	refuseIf(owner == nil, kind, "%s", errNobody)
	return owner
}

func (c *call) needUser() { c.needUsers("creator", c.signer) }

func (c *call) needUsers(role string, addresses ...string) {
	for _, address := range addresses {
		refuseIf(users.get(c, address) == nil, missing, "%s (%v) doesn't exist", role, address)
	}
}

// The roles, from the weakest.
const (
	triage   = pb.RepositoryCollaborator_TRIAGE
	write    = pb.RepositoryCollaborator_WRITE
	maintain = pb.RepositoryCollaborator_MAINTAIN
	admin    = pb.RepositoryCollaborator_ADMIN
)

const notPermitted = "user (%v) doesn't have permission to perform this operation"

func (c *call) needRole(r *pb.Repository, role pb.RepositoryCollaborator_Permission) {
	refuseIf(!c.hasRole(r, role), forbidden, notPermitted, c.signer)
}

func (c *call) hasRole(r *pb.Repository, role pb.RepositoryCollaborator_Permission) bool {
	return r.Owner.Id == c.signer || c.isMember(daos.get(c, r.Owner.Id), c.signer) ||
		slices.ContainsFunc(r.Collaborators, func(o *pb.RepositoryCollaborator) bool { return o.Id == c.signer && o.Permission >= role })
}

func (c *call) isMember(dao *pb.Dao, address string) bool {
	return dao != nil && slices.ContainsFunc(c.members(dao, &query.PageRequest{Limit: math.MaxUint32}).Members,
		func(m *group.GroupMember) bool { return m.Member.Address == address })
}

func (c *call) members(dao *pb.Dao, page *query.PageRequest) *group.QueryGroupMembersResponse {
	members, err := c.Groups.GroupMembers(c.ctx, &group.QueryGroupMembersRequest{GroupId: dao.GroupId, Pagination: page})
	internal(err)
	return members
}

func account(address string) sdk.AccAddress {
	parsed, err := sdk.AccAddressFromBech32(address)
	must(err)
	return parsed
}
