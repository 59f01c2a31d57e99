package world_test

import (
	"context"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	authv1 "cosmossdk.io/api/cosmos/auth/v1beta1"
	bankv1 "cosmossdk.io/api/cosmos/bank/v1beta1"
	feegrantv1 "cosmossdk.io/api/cosmos/feegrant/v1beta1"
	groupv1 "cosmossdk.io/api/cosmos/group/v1"
	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"
	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/world"
)

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func dial(t *testing.T, p *world.Proxy) *grpc.ClientConn {
	conn := ok(grpc.NewClient(p.Address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { conn.Close() })
	return conn
}

// broadcast sends a transaction through the proxy, as a client would.
func broadcast(t *testing.T, w *world.World, a *world.Actor, sequence uint64, body *txv1.TxBody) (*txv1.BroadcastTxResponse, error) {
	number := ok(w.AccountInfo(t.Context(), a.Address)).AccountNumber
	tx := a.Account.Sign(w.ChainID, number, sequence, body, &txv1.Fee{Amount: direct.Ulore(300), GasLimit: 300_000})
	request := &txv1.BroadcastTxRequest{TxBytes: ok(proto.Marshal(tx)), Mode: txv1.BroadcastMode_BROADCAST_MODE_SYNC}
	return txv1.NewServiceClient(dial(t, w.Proxy)).BroadcastTx(t.Context(), request)
}

func payment(from, to *world.Actor) *txv1.TxBody {
	return &txv1.TxBody{Messages: []*anypb.Any{direct.Pack(&bankv1.MsgSend{FromAddress: from.Address, ToAddress: to.Address, Amount: direct.Ulore(7)})}}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	world.Scripts(t, testscript.Params{})
}

func TestMergePaysTheSoleAssignee(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	maintainer, hunter := w.User(), w.User()
	repo := maintainer.Repo("hello")
	maintainer.Seed(repo, "main", "fix", "refs/tags/v1")
	issue := func(assignee string) proto.Message {
		return &pb.MsgCreateIssue{
			Creator: maintainer.Address, RepositoryId: repo.Address(), Title: "A bug", Assignees: []string{assignee},
			BountyAmount: direct.Ulore(5 * world.LORE), BountyExpiry: world.FarFuture,
		}
	}
	maintainer.Send(issue(hunter.Address), issue(maintainer.Address))
	hunter.Send(&pb.MsgCreatePullRequest{
		Creator: hunter.Address, Title: "A fix", IssueIids: []uint64{1, 2},
		HeadRepositoryId: repo.Address(), HeadBranch: "fix", BaseRepositoryId: repo.Address(), BaseBranch: "main",
	})
	before := w.Balance(hunter.Address)
	maintainer.Merge(repo, 1)
	equal(t, "the gain", w.Balance(hunter.Address)-before, 5*world.LORE)
	equal(t, "the hunter's issue", w.Issue(repo, 1).State, pb.Issue_CLOSED)
	equal(t, "the other issue", w.Issue(repo, 2).State, pb.Issue_OPEN)
	equal(t, "main", w.Refs(repo)["refs/heads/main"], w.PullRequest(repo, 1).MergeCommitSha)
}

func TestStandalone(t *testing.T) {
	t.Parallel()
	w, end := world.Standalone(world.Options{ChainID: "standalone"})
	a := w.User()
	a.Run("git", "init", "--quiet")
	equal(t, "the chain", a.Getenv("GITOPIA_CHAIN_ID"), "standalone")
	end()
	_, err := os.Stat(a.Dir)
	equal(t, "the actor's folder is gone", os.IsNotExist(err), true)
}

func TestProposalsThatHaveRun(t *testing.T) {
	t.Parallel()
	for stock, w := range map[bool]*world.World{false: world.New(t), true: world.Private(t, world.Options{StockGroups: true})} {
		member := w.User()
		dao := member.DAO(&pb.DaoConfig{})
		id := member.Propose(dao, "Nothing")
		member.Send(&groupv1.MsgVote{ProposalId: id, Voter: member.Address, Option: groupv1.VoteOption_VOTE_OPTION_YES, Exec: groupv1.Exec_EXEC_TRY})
		found, err := groupv1.NewQueryClient(w.Conn).Proposal(t.Context(), &groupv1.QueryProposalRequest{ProposalId: id})
		equal(t, "deleted", err != nil, stock)
		equal(t, "kept as run", found.GetProposal().GetExecutorResult() == groupv1.ProposalExecutorResult_PROPOSAL_EXECUTOR_RESULT_SUCCESS, !stock)
	}
}

func TestVestingAccount(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := w.Vesting()
	a.Send(&pb.MsgCreateUser{Creator: a.Address, Username: a.Name})
	account := ok(authv1.NewQueryClient(w.Conn).Account(t.Context(), &authv1.QueryAccountRequest{Address: a.Address})).Account
	equal(t, "its type", account.TypeUrl, "/cosmos.vesting.v1beta1.DelayedVestingAccount")
}

func TestFaucet(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	claim := func(a *world.Actor) int {
		reply, err := http.Post(w.Faucet.URL, "application/json", strings.NewReader(`{"address":"`+a.Address+`"}`))
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		return reply.StatusCode
	}
	granted := func(a *world.Actor) bool {
		_, err := feegrantv1.NewQueryClient(w.Conn).Allowance(t.Context(), &feegrantv1.QueryAllowanceRequest{Granter: w.Faucet.Granter, Grantee: a.Address})
		return err == nil
	}
	first, late, never := w.Newcomer(), w.Newcomer(), w.Newcomer()
	equal(t, "a claim", claim(first), http.StatusOK)
	equal(t, "its grant", granted(first), true)
	equal(t, "a second claim", claim(first), http.StatusBadRequest)
	w.Faucet.Delay(time.Hour)
	equal(t, "a slow claim", claim(never), http.StatusOK)
	w.Faucet.Delay(time.Millisecond)
	claim(late)
	w.Eventually("the late grant", func() bool { return granted(late) })
	equal(t, "the slow grant", granted(never), false)
	equal(t, "the calls", w.Faucet.Calls(), 4)
}

func TestProxyFaults(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	client := storage.NewQueryClient(dial(t, w.Proxy))
	var header metadata.MD
	ask := func(ctx context.Context) (*storage.ProvidersResponse, error) {
		return client.ActiveProviders(ctx, &storage.ProvidersRequest{}, grpc.Header(&header))
	}
	equal(t, "the first provider", ok(ask(t.Context())).Providers[0].ApiUrl, w.Providers[0].URL)
	equal(t, "heights in the header", len(header.Get("x-cosmos-block-height")), 1)

	w.Proxy.Once("ActiveProviders", world.Fail(codes.Internal, "broken"))
	w.Proxy.Once("ActiveProviders", world.Rewrite(func(r *storage.ProvidersResponse) { r.Providers = nil }))
	_, err := ask(t.Context())
	equal(t, "a failure", status.Code(err), codes.Internal)
	equal(t, "rewritten providers", len(ok(ask(t.Context())).Providers), 0)
	equal(t, "providers afterwards", len(ok(ask(t.Context())).Providers), 2)
	equal(t, "the calls", w.Proxy.Calls("ActiveProviders"), 4)

	w.Proxy.On("", world.Hang)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = ask(brief)
	equal(t, "a hang", status.Code(err), codes.DeadlineExceeded)
}

func TestProxyDiesAfterABroadcast(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	payer, payee := w.Funded(), w.Newcomer()
	w.Proxy.Once("BroadcastTx", world.Die)
	for range 2 {
		_, err := broadcast(t, w, payer, 0, payment(payer, payee))
		equal(t, "a broadcast", status.Code(err), codes.Unavailable)
	}
	w.Eventually("the payment", func() bool { return w.Balance(payee.Address) == 7 })
	w.Proxy.Mend()
	equal(t, "the same bytes again", ok(broadcast(t, w, payer, 0, payment(payer, payee))).TxResponse.Code, 19)
	sent := w.Proxy.Broadcasts()
	if len(sent) != 2 || sent[0].Code != 0 || sent[1].Code != 19 || !slices.Equal(sent[0].Messages, []string{"MsgSend"}) {
		t.Errorf("broadcasts: %v", sent)
	}
}

func TestMempool(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	payer, payee := w.Funded(), w.Newcomer()
	late := payment(payer, payee)
	late.TimeoutHeight = 1
	equal(t, "past its height", ok(broadcast(t, w, payer, 0, late)).TxResponse.Code, 30)
	// Each follows the one before without waiting, across several blocks.
	const count = 30
	for sequence := range uint64(count) {
		equal(t, "in turn", ok(broadcast(t, w, payer, sequence, payment(payer, payee))).TxResponse.Code, 0)
	}
	equal(t, "out of turn", ok(broadcast(t, w, payer, count+1, payment(payer, payee))).TxResponse.Code, 32)
	w.Eventually("all payments", func() bool { return w.Sequence(payer.Address) == count })
	equal(t, "the sum", w.Balance(payee.Address), 7*count)
}
