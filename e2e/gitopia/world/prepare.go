package world

import (
	"context"
	"crypto/rand"
	"crypto/sha1"
	"fmt"
	"strconv"
	"strings"

	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/git"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/wire"
)

// Repo creates an empty repository of the actor's or, given as "OWNER/NAME", of a DAO's.
func (a *Actor) Repo(name string) *pb.Repository {
	a.T.Helper()
	owner := a.Address
	if dao, rest, ok := strings.Cut(name, "/"); ok {
		owner, name = dao, rest
	}
	a.Send(&pb.MsgCreateRepository{Creator: a.Address, Owner: owner, Name: name})
	return a.world.Repo(owner, name)
}

func madeUpObject() string { return fmt.Sprintf("%x", sha1.Sum([]byte(rand.Text()))) }

// Seed sets refs without git, to made-up objects in a made-up pack, so providers
// cannot serve the repository. A ref is a branch's name or "refs/tags/NAME". The
// first branch of a repository becomes its default.
func (a *Actor) Seed(r *pb.Repository, names ...string) {
	a.T.Helper()
	provider, id := a.world.network.providers[0], madeUpObject()
	must(provider.Send(context.Background(), &wire.MsgUpdateRepositoryPackfile{
		Creator: provider.Address, RepositoryId: r.Id, Name: "pack-" + id + ".pack", Cid: "bafy" + id, RootHash: []byte(id), Size: 1000,
	}))(a.T)
	var refs []*pb.Ref
	for _, name := range names {
		refs = append(refs, &pb.Ref{Name: name, Sha: madeUpObject()})
	}
	a.setRefs(r, refs)
}

// Publish stores all branches and tags of the git repository in dir, and sets them
// on the chain, without the client. The branch that is checked out goes first.
// A fork must bring at least one object that its parent lacks.
func (a *Actor) Publish(r *pb.Repository, dir string) {
	a.T.Helper()
	check(a.T, a.world.Providers[0].Import(r.Id, dir))
	listing := must(git.Runner{Dir: dir}.Output(context.Background(),
		"for-each-ref", "--sort=-HEAD", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"))(a.T)
	var refs []*pb.Ref
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		refs = append(refs, &pb.Ref{Name: fields[0], Sha: fields[1]})
	}
	a.setRefs(r, refs)
}

func (a *Actor) setRefs(r *pb.Repository, refs []*pb.Ref) {
	a.T.Helper()
	cid := must(a.world.Packfile(context.Background(), r.Id))(a.T).GetOldCid()
	branches := &pb.MsgMultiSetBranch{Creator: a.Address, RepositoryId: r.Address(), PackfileCid: cid}
	tags := &pb.MsgMultiSetTag{Creator: a.Address, RepositoryId: r.Address(), PackfileCid: cid}
	for _, ref := range refs {
		if name, ok := strings.CutPrefix(ref.Name, "refs/tags/"); ok {
			tags.Tags = append(tags.Tags, &pb.Ref{Name: name, Sha: ref.Sha})
		} else {
			branches.Branches = append(branches.Branches, &pb.Ref{Name: strings.TrimPrefix(ref.Name, "refs/heads/"), Sha: ref.Sha})
		}
	}
	var msgs []proto.Message
	if len(branches.Branches) > 0 {
		msgs = append(msgs, branches)
	}
	if len(tags.Tags) > 0 {
		msgs = append(msgs, tags)
	}
	a.Send(msgs...)
}

// Merge merges a pull request of a seeded repository, with a made-up commit.
// Bounties are paid as in any merge.
func (a *Actor) Merge(r *pb.Repository, iid uint64) {
	a.T.Helper()
	ctx, provider := context.Background(), a.world.network.providers[0]
	base := a.world.Refs(r)["refs/heads/"+a.world.PullRequest(r, iid).Base.Branch]
	invoked := must(a.Account.Send(ctx, &pb.MsgInvokeMergePullRequest{
		Creator: a.Address, RepositoryId: r.Id, Iid: iid, Provider: provider.Address, BaseCommitSha: base,
	}))(a.T)
	must(provider.Send(ctx, &wire.MsgMergePullRequest{
		Creator: provider.Address, RepositoryId: r.Id, PullRequestIid: iid, MergeCommitSha: madeUpObject(),
		TaskId: must(strconv.ParseUint(invoked.Attributes("TaskId")[0], 10, 64))(a.T),
	}))(a.T)
}

// DAO is a DAO and the address of its group policy, which signs its proposals' messages.
type DAO struct {
	*pb.Dao
	Policy string
}

// DAO creates one with a unique name, in which the actor and the others have one
// vote each, voting lasts an hour, and a proposal needs 51%.
func (a *Actor) DAO(config *pb.DaoConfig, others ...*Actor) DAO {
	a.T.Helper()
	msg := &pb.MsgCreateDao{Creator: a.Address, Name: UniqueName("dao"), VotingPeriod: "1", Percentage: "0.51", Config: &pb.DaoConfig{}}
	proto.Merge(msg.Config, config)
	for _, member := range append([]*Actor{a}, others...) {
		msg.Members = append(msg.Members, &groupv1.MemberRequest{Address: member.Address, Weight: "1"})
	}
	a.Send(msg)
	ctx := context.Background()
	dao := must(a.world.Gitopia.Dao(ctx, &pb.NameRequest{Name: msg.Name}))(a.T).Dao
	group := must(groupv1.NewQueryClient(a.world.Conn).GroupInfo(ctx, &groupv1.QueryGroupInfoRequest{GroupId: dao.GroupId}))(a.T)
	return DAO{dao, group.Info.Admin}
}

// Propose submits a proposal without voting on it, and returns its id.
func (a *Actor) Propose(dao DAO, title string, msgs ...proto.Message) uint64 {
	a.T.Helper()
	proposal := &groupv1.MsgSubmitProposal{GroupPolicyAddress: dao.Policy, Proposers: []string{a.Address}, Title: title, Summary: title}
	for _, m := range msgs {
		proposal.Messages = append(proposal.Messages, direct.Pack(m))
	}
	var response groupv1.MsgSubmitProposalResponse
	check(a.T, a.Send(proposal).Response(&response))
	return response.ProposalId
}
