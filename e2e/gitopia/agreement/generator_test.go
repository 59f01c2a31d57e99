package agreement_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	bankv1 "cosmossdk.io/api/cosmos/bank/v1beta1"
	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/wire"
	"gcc-toolkit/e2e/gitopia/world"
)

// people is how many accounts take part. The last never registers.
const people = 5

// generator fills messages by their fields' names, from pools so small that they
// meet what earlier ones made.
type generator struct {
	*rand.Rand
	*testing.T
	world    *world.World
	people   []string
	provider string

	repositories []*pb.Repository
	daos         []world.DAO
	proposals    uint64
	bounties     uint64
	queue        []proto.Message // to be sent before any random one

	// What the message in hand is about.
	kind       string
	signer     string
	repository *pb.Repository
	dao        world.DAO
}

var (
	personNames = []string{"alpha", "Beta", "gamma-3", "delta", "first-dao", "second-dao"}
	objects     = []string{strings.Repeat("a", 40), strings.Repeat("b", 40)}
	oddTexts    = []string{
		"", "a", "ab", " ", "a b", "é€é", "-ab", "a--b", "a..b", "a/b", "a.lock", "a~1", "a^b", "a:b", "a@{1}", "@", "v@1", "HEAD", "refs/heads/x", "admin",
		"http://example.com", "ftp://example.com", "0", "-1", "2", strings.Repeat("A", 40), strings.Repeat("a", 39), strings.Repeat("a", 40),
		strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 74), strings.Repeat("a", 101), strings.Repeat("a", 255),
		strings.Repeat("a", 256), strings.Repeat("a", 20_000), strings.Repeat("a", 20_001),
	}
)

func pick[T any](g *generator, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[g.IntN(len(choices))]
	}
	return choice
}

func fresh(d protoreflect.MessageDescriptor) protoreflect.Message {
	t, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName())
	return t.New()
}

// kinds are the client's messages, but for the one that came with v6.0.0, and those of the harness.
var kinds = func() (all []protoreflect.MessageDescriptor) {
	for _, m := range []proto.Message{
		&groupv1.MsgVote{}, &groupv1.MsgExec{}, &groupv1.MsgUpdateGroupMembers{}, &wire.MsgUpdateRepositoryPackfile{},
		&wire.MsgSetDefaultBranch{}, &wire.MsgToggleForcePush{},
		&pb.MsgMultiSetBranch{}, &pb.MsgMultiSetBranch{}, &pb.MsgCreatePullRequest{}, &pb.MsgCreatePullRequest{}, // others need these
	} {
		all = append(all, m.ProtoReflect().Descriptor())
	}
	declared := pb.File_chain_pb_tx_proto.Messages()
	for i := range declared.Len() {
		if name := string(declared.Get(i).Name()); strings.HasPrefix(name, "Msg") && !strings.HasSuffix(name, "Response") && name != "MsgMergePullRequest" {
			all = append(all, declared.Get(i))
		}
	}
	return all
}()

// prepare queues what most messages need: users, a DAO that one vote carries,
// and two repositories with branches, of which the DAO owns one.
func (g *generator) prepare() {
	owner := g.people[0]
	for i, address := range g.people[:3] {
		g.queue = append(g.queue, &pb.MsgCreateUser{Creator: address, Username: personNames[i]})
	}
	g.queue = append(g.queue, &pb.MsgCreateDao{
		Creator: owner, Name: personNames[4], VotingPeriod: "1", Percentage: "0.01", Config: &pb.DaoConfig{},
		Members: []*groupv1.MemberRequest{{Address: owner, Weight: "1"}, {Address: g.people[1], Weight: "1"}},
	})
	for id, name := range []string{owner, personNames[4]} {
		repository := &pb.RepositoryId{Id: name, Name: "one"}
		g.queue = append(g.queue,
			&pb.MsgCreateRepository{Creator: owner, Owner: name, Name: "one"},
			&wire.MsgUpdateRepositoryPackfile{Creator: g.provider, RepositoryId: uint64(id), Name: "pack", Cid: "bafy", RootHash: []byte("hash"), Size: 1},
			&pb.MsgMultiSetBranch{Creator: owner, RepositoryId: repository, Branches: []*pb.Ref{{Name: "main", Sha: objects[1]}, {Name: "fix", Sha: objects[0]}}})
	}
}

// learn reads what exists from the test chain.
func (g *generator) learn(last direct.Result) {
	if len(last.Attributes("TaskId")) > 0 && len(last.Attributes("Provider")) > 0 {
		number := func(key string) (n uint64) {
			_, _ = fmt.Sscan(last.Attributes(key)[0], &n)
			return n
		}
		g.queue = append(g.queue, &wire.MsgMergePullRequest{
			Creator: g.provider, RepositoryId: number("RepositoryId"), PullRequestIid: number("PullRequestIid"), TaskId: number("TaskId"), MergeCommitSha: objects[1],
		})
	}
	ctx := g.Context()
	g.repositories = nil
	for id := range uint64(20) {
		if r, err := g.world.Repository(ctx, id); err == nil {
			g.repositories = append(g.repositories, r)
		}
	}
	g.daos = nil
	groups := groupv1.NewQueryClient(g.world.Conn)
	for _, name := range personNames {
		if found, err := g.world.Gitopia.Dao(ctx, &pb.NameRequest{Name: name}); err == nil {
			group, _ := groups.GroupInfo(ctx, &groupv1.QueryGroupInfoRequest{GroupId: found.Dao.GroupId})
			g.daos = append(g.daos, world.DAO{Dao: found.Dao, Policy: group.Info.Admin})
			if g.world.Balance(found.Dao.Address) == 0 && len(g.queue) == 0 {
				g.queue = append(g.queue, &bankv1.MsgSend{FromAddress: g.people[0], ToAddress: found.Dao.Address, Amount: direct.Ulore(9)})
			}
		}
	}
	for next := true; next; {
		_, err := groups.Proposal(ctx, &groupv1.QueryProposalRequest{ProposalId: g.proposals + 1})
		if next = err == nil; next {
			g.proposals++
		}
	}
	all, _ := g.world.Gitopia.BountyAll(ctx, &pb.PageRequest{Pagination: direct.Everything})
	for _, bounty := range all.Bounties {
		g.bounties = bounty.Id
	}
}

func (g *generator) choose(d protoreflect.MessageDescriptor) proto.Message {
	g.kind, g.signer, g.dao = string(d.Name()), pick(g, g.people...), pick(g, g.daos...)
	// The earliest repositories get the most attention, so that their state grows deep.
	if g.repository = pick(g, g.repositories[:min(len(g.repositories), pick(g, 2, 2, 3, 20))]...); g.repository == nil {
		g.repository = &pb.Repository{Creator: g.signer, Owner: &pb.RepositoryOwner{Id: g.signer}, Name: "one"}
	}
	switch {
	case g.kind == "MsgCreateUser":
		g.signer = pick(g, g.people[:people-1]...)
	case d.ParentFile().Package() == "gitopia.gitopia.storage":
		g.signer = g.provider
	case g.IntN(4) > 0:
		g.signer = g.repository.Creator
	}
	if d.Fields().ByName("admin") != nil && g.IntN(4) > 0 {
		g.signer, g.repository = g.people[0], g.repositories[1]
	}
	if i := slices.IndexFunc(g.daos, func(d world.DAO) bool { return d.Address == g.repository.Owner.Id }); i >= 0 && g.IntN(8) > 0 {
		g.dao = g.daos[i]
	}
	return g.fill(fresh(d)).Interface()
}

// message returns a message to send. One that a DAO signs comes inside a proposal.
func (g *generator) message() (signer string, msg proto.Message, name string) {
	if len(g.queue) > 0 {
		msg, g.queue = g.queue[0], g.queue[1:]
		m := msg.ProtoReflect()
		return m.Get(m.Descriptor().Fields().ByNumber(1)).String(), msg, string(m.Descriptor().Name())
	}
	kind := pick(g, kinds...)
	if r := pick(g, g.repositories...); g.IntN(300) == 0 || r.Archived && g.IntN(4) == 0 {
		return r.Creator, &wire.MsgToggleRepositoryArchived{Creator: r.Creator, RepositoryId: r.Address()}, "MsgToggleRepositoryArchived"
	}
	if msg = g.choose(kind); kind.Fields().ByName("admin") != nil {
		msg = &groupv1.MsgSubmitProposal{
			GroupPolicyAddress: g.dao.Policy, Proposers: []string{g.signer}, Messages: []*anypb.Any{direct.Pack(msg)},
			Title: g.text("title"), Summary: g.text("title"), Exec: pick(g, groupv1.Exec_EXEC_TRY, groupv1.Exec_EXEC_TRY, 0),
		}
	}
	return g.signer, msg, string(kind.Name())
}

func (g *generator) query() (protoreflect.MethodDescriptor, proto.Message) {
	methods := pb.File_chain_pb_query_proto.Services().Get(0).Methods()
	method := methods.Get(g.IntN(methods.Len()))
	if groups := groupv1.File_cosmos_group_v1_query_proto.Services().Get(0).Methods(); g.IntN(6) == 0 {
		method = pick(g, groups.ByName("Proposal"), groups.ByName("TallyResult"), groups.ByName("VotesByProposal"), groups.ByName("GroupMembers"),
			storage.File_chain_pb_storage_storage_proto.Services().Get(0).Methods().ByName("RepositoryPackfile"))
	}
	return method, g.choose(method.Input())
}

func (g *generator) fill(m protoreflect.Message) protoreflect.Message {
	fields, optional := m.Descriptor().Fields(), strings.HasSuffix(string(m.Descriptor().Name()), "Options")
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case optional && g.IntN(5) > 0:
		case field.IsList():
			for range g.length(field) {
				m.Mutable(field).List().Append(g.value(field))
			}
		default:
			m.Set(field, g.value(field))
		}
	}
	return m
}

func (g *generator) length(field protoreflect.FieldDescriptor) int {
	switch {
	case g.IntN(40) == 0:
		return pick(g, 0, 11)
	case field.Name() == "members":
		return 2
	case field.Name() == "amount" || strings.HasPrefix(g.kind, "MsgMultiDelete"):
		return 1
	case field.Name() == "issue_iids":
		return pick(g, 0, 1, 1)
	case strings.HasPrefix(g.kind, "MsgCreate"):
		return pick(g, 0, 0, 0, 0, 1)
	}
	return pick(g, 1, 1, 2)
}

func (g *generator) value(field protoreflect.FieldDescriptor) protoreflect.Value {
	name := string(field.Name())
	switch parent := string(field.Parent().Name()); {
	case field.Message() != nil:
		if name == "head_repository_id" && g.IntN(3) == 0 {
			defer func(base *pb.Repository) { g.repository = base }(g.repository)
			g.repository = pick(g, append(g.repositories, g.repository)...)
		}
		return protoreflect.ValueOfMessage(g.fill(fresh(field.Message())))
	case field.Enum() != nil:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(g.IntN(field.Enum().Values().Len())))
	case field.Kind() == protoreflect.BoolKind:
		return protoreflect.ValueOfBool(g.IntN(3) == 0)
	case field.Kind() == protoreflect.BytesKind && name == "key":
		return protoreflect.ValueOfBytes(pick(g, nil, nil, nil, nil, []byte{7: 1}))
	case field.Kind() == protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte("hash"))
	case field.Kind() == protoreflect.Int64Kind:
		return protoreflect.ValueOfInt64(pick[int64](g, world.FarFuture, world.FarFuture, world.FarFuture+1, world.FarFuture+2, 1, 0))
	case field.Kind() == protoreflect.Uint64Kind:
		return protoreflect.ValueOfUint64(g.number(name))
	case name == "name" || name == "id":
		return protoreflect.ValueOfString(g.text(parent + "." + name))
	}
	return protoreflect.ValueOfString(g.text(name))
}

func (g *generator) number(name string) uint64 {
	switch name {
	case "repository_id":
		return pick(g, g.repository.Id, g.repository.Id, g.repository.Id, g.repository.Id, g.repository.Id, 99)
	case "id":
		return max(g.bounties+1, 3) - g.Uint64N(4)
	case "proposal_id":
		return max(g.proposals+1, 3) - g.Uint64N(4)
	case "group_id":
		return g.dao.GetGroupId()
	case "offset":
		return pick[uint64](g, 0, 0, 0, 1, 2)
	case "label_id", "label_ids":
		return recent(g, g.repository.LabelsCount)
	case "iid", "parent_iid", "issue_iid", "issue_iids", "pull_request_iid":
		if strings.Contains(g.kind, "PullRequest") && !strings.HasPrefix(name, "issue") {
			return recent(g, g.repository.PullsCount)
		}
		return recent(g, g.repository.IssuesCount)
	}
	return pick[uint64](g, 1, 1, 2, 2, 3, 4, 0)
}

// recent returns a number that is most often the last of a count, or just before.
func recent(g *generator, count uint64) uint64 {
	return pick(g, count, count, count, count, max(count, 1)-1, max(count, 1)-1, 1, count+1)
}

func (g *generator) text(name string) string {
	switch name {
	case "creator", "voter", "executor":
		return g.signer
	case "admin":
		return g.dao.Policy
	}
	if g.IntN(30) == 0 {
		return pick(g, oddTexts...)
	}
	switch name {
	case "username":
		return pick(g, personNames[:4]...)
	case "MsgCreateDao.name":
		return pick(g, personNames[4:]...)
	case "user", "NameRequest.name", "created_by", "assignee", "reviewer":
		return pick(g, pick(g, g.people...), pick(g, personNames...))
	case "assignees", "reviewers", "address", "recipient":
		return pick(g, g.signer, pick(g, g.people...))
	case "owner", "RepositoryId.id":
		if name == "owner" && strings.HasPrefix(g.kind, "Msg") {
			return pick(g, g.signer, g.signer, pick(g, personNames...))
		}
		return pick(g, g.repository.Owner.Id, g.repository.Owner.Id, g.repository.Owner.Id, g.repository.Owner.Id, g.repository.Owner.Id, pick(g, personNames...))
	case "MsgDaoTreasurySpend.id", "MsgUpdateDaoConfig.id":
		return pick(g, g.dao.GetAddress(), g.dao.GetName())
	case "MsgCreateRepository.name", "fork_repository_name", "MsgCreateRepositoryLabel.name":
		return pick(g, "one", "One", "two", "three", "four", "five")
	case "Ref.name", "ref", "branch", "branches", "tags", "tag_name", "target", "branch_name", "head_branch", "base_branch":
		return pick(g, "main", "fix", "x/y", "v1")
	case "sha", "base_commit_sha", "merge_commit_sha":
		return pick(g, objects[0], objects[1], objects[1])
	case "packfile_cid":
		packfile, _ := g.world.Packfile(g.Context(), g.repository.Id)
		return packfile.GetOldCid()
	case "cid":
		return fmt.Sprint("bafy", g.IntN(100))
	case "provider":
		return g.provider
	case "role":
		return pick(g, "READ", "TRIAGE", "WRITE", "MAINTAIN", "ADMIN")
	case "state":
		return pick(g, "OPEN", "CLOSED", "MERGED")
	case "labels", "sort":
		return pick(g, "ANY", "NONE", "ASC", "DESC")
	case "denom":
		return wire.Denom
	case "amount", "weight", "voting_period":
		return pick(g, "1", "2", "2")
	case "percentage":
		return pick(g, "0.3", "0.51")
	case "old_cid", "attachments", "metadata":
		return ""
	case "path", "diff_hunk", "comment_body":
		return pick(g, "", "", "text")
	case "avatar_url", "website":
		return pick(g, "", "https://example.com")
	}
	if strings.HasSuffix(name, ".name") && (name == "RepositoryId.name" || !strings.HasPrefix(g.kind, "Msg")) {
		return pick(g, g.repository.Name, strings.ToUpper(g.repository.Name))
	}
	return pick(g, "Some text", "other")
}
