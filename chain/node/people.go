package node

import (
	"context"
	"fmt"
	"slices"
	"strings"

	group "cosmossdk.io/api/cosmos/group/v1"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/pb"
)

// User returns a user by name or address.
func (c *Client) User(ctx context.Context, who string) (*pb.User, error) {
	reply, err := c.Gitopia.User(ctx, &pb.NameRequest{Name: who})
	return reply.GetUser(), missing(err, "user %s", who)
}

// Dao returns a DAO by name or address.
func (c *Client) Dao(ctx context.Context, who string) (*pb.Dao, error) {
	reply, err := c.Gitopia.Dao(ctx, &pb.NameRequest{Name: who})
	return reply.GetDao(), missing(err, "DAO %s", who)
}

// Address returns the address of a user or a DAO. An address stands for itself.
func (c *Client) Address(ctx context.Context, who string) (string, error) {
	if who = strings.TrimPrefix(strings.TrimSpace(who), "@"); address.Valid(who) {
		return strings.ToLower(who), nil
	}
	user, err := c.User(ctx, who)
	if !IsNotFound(err) {
		return user.GetCreator(), err
	}
	dao, err := c.Dao(ctx, who)
	return dao.GetAddress(), missing(err, "user, DAO or valid address %q", who)
}

// Name returns the name of a user or a DAO, or the address if none is known.
func (c *Client) Name(ctx context.Context, addr string) string {
	if user, _ := c.User(ctx, addr); user.GetUsername() != "" {
		return user.Username
	}
	if dao, _ := c.Dao(ctx, addr); dao.GetName() != "" {
		return dao.Name
	}
	return addr
}

// Title returns a repository as OWNER/NAME.
func (c *Client) Title(ctx context.Context, repo *pb.Repository) string {
	return c.Name(ctx, repo.GetOwner().GetId()) + "/" + repo.GetName()
}

// Daos lists the DAOs of which a user is a member.
func (c *Client) Daos(user string) Page[*pb.Dao] {
	return func(ctx context.Context, offset, limit uint64) ([]*pb.Dao, error) {
		reply, err := c.Gitopia.UserDaoAll(ctx, &pb.OwnerPageRequest{Owner: user, Pagination: Window(offset, limit)})
		return reply.GetDaos(), err
	}
}

// Members lists the members of a DAO's group.
func (c *Client) Members(groupID uint64) Page[*group.GroupMember] {
	return func(ctx context.Context, offset, limit uint64) ([]*group.GroupMember, error) {
		reply, err := c.Group.GroupMembers(ctx, &group.QueryGroupMembersRequest{GroupId: groupID, Pagination: Window(offset, limit)})
		return reply.GetMembers(), err
	}
}

// Admin returns the address that signs for a group: for a DAO's, its policy.
func (c *Client) Admin(ctx context.Context, groupID uint64) (string, error) {
	reply, err := c.Group.GroupInfo(ctx, &group.QueryGroupInfoRequest{GroupId: groupID})
	return reply.GetInfo().GetAdmin(), missing(err, "group %d", groupID)
}

// Proposal returns a DAO's proposal.
func (c *Client) Proposal(ctx context.Context, id uint64) (*group.Proposal, error) {
	reply, err := c.Group.Proposal(ctx, &group.QueryProposalRequest{ProposalId: id})
	return reply.GetProposal(), missing(err, "proposal %d (a node may drop one that has run or expired)", id)
}

// Proposals lists those made to a policy, oldest first.
func (c *Client) Proposals(policy string) Page[*group.Proposal] {
	return func(ctx context.Context, offset, limit uint64) ([]*group.Proposal, error) {
		reply, err := c.Group.ProposalsByGroupPolicy(ctx, &group.QueryProposalsByGroupPolicyRequest{Address: policy, Pagination: Window(offset, limit)})
		return reply.GetProposals(), err
	}
}

// Role returns what an address may do in a repository. Its owner, and every
// member of a DAO that owns it, may do anything.
func (c *Client) Role(ctx context.Context, repo *pb.Repository, addr string) (pb.RepositoryCollaborator_Permission, error) {
	owners := []string{repo.GetOwner().GetId()}
	if repo.GetOwner().GetType() == pb.OwnerType_DAO {
		dao, err := c.Dao(ctx, owners[0])
		if err != nil {
			return 0, err
		}
		members, err := c.Members(dao.GetGroupId()).All(ctx)
		if err != nil {
			return 0, fmt.Errorf("cannot list the members of %s: %w", dao.GetName(), err)
		}
		for _, m := range members {
			owners = append(owners, m.GetMember().GetAddress())
		}
	}
	if slices.Contains(owners, addr) {
		return pb.RepositoryCollaborator_ADMIN, nil
	}
	for _, collaborator := range repo.GetCollaborators() {
		if collaborator.Id == addr {
			return collaborator.Permission, nil
		}
	}
	return pb.RepositoryCollaborator_READ, nil
}
