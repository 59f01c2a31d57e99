//go:build interop

package recorded

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	abci "cosmossdk.io/api/cosmos/base/abci/v1beta1"
	group "cosmossdk.io/api/cosmos/group/v1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
	"gcc-toolkit/e2e"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func records(t *testing.T, file string) (all []gjson.Result) {
	for line := range bytes.Lines(must(os.ReadFile(e2e.Shared(t, "fixtures", "gitopia", file)))(t)) {
		all = append(all, gjson.ParseBytes(line))
	}
	return all
}

func binary(t *testing.T, value gjson.Result) []byte {
	return must(base64.StdEncoding.DecodeString(value.Str))(t)
}

// byName fills m from the node's JSON, and so owes nothing to our field numbers.
func byName[M proto.Message](t *testing.T, value gjson.Result, m M) M {
	t.Helper()
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(value.Raw), m); err != nil {
		t.Fatal(err)
	}
	return m
}

// foreign are the recorded messages that the client has no use for.
var foreign = []string{
	"/gitopia.gitopia.gitopia.MsgSetBranch", "/gitopia.gitopia.storage.MsgRegisterProvider",
	"/gitopia.gitopia.storage.MsgUpdateRepositoryPackfile", "/gitopia.gitopia.storage.MsgMergePullRequest",
}

func ours(t *testing.T) []gjson.Result {
	all := slices.DeleteFunc(records(t, "txs.jsonl"), func(r gjson.Result) bool {
		return slices.Contains(foreign, r.Get(`tx.body.messages.0.\@type`).Str)
	})
	if len(all) != 54 {
		t.Fatalf("%d records use our messages", len(all))
	}
	return all
}

func signer(t *testing.T, index int64) *wallet.Wallet {
	web := fmt.Sprintf(`{"mnemonic": "%sabout", "pathIncrement": %d}`, strings.Repeat("abandon ", 11), index)
	return must(wallet.Load(wallet.Settings{Backend: "web", Web: wallet.Secret(web), Dir: t.TempDir()}))(t)
}

func TestSignedBytesReproduce(t *testing.T) {
	for _, r := range ours(t) {
		t.Run(r.Get("name").Str, func(t *testing.T) {
			recorded := byName(t, r.Get("tx"), &wire.Tx{})
			fee := recorded.AuthInfo.Fee
			e := tx.Envelope{
				Msgs: msg.Unpack(recorded.Body.Messages), ChainID: r.Get("chain_id").Str, Account: r.Get("account_number").Uint(),
				Sequence: r.Get("sequence").Uint(), Gas: fee.GasLimit, Fee: node.Coins(fee.Amount), Granter: fee.Granter,
			}
			raw := must(proto.Marshal(must(e.Sign(signer(t, r.Get("hd_index").Int())))(t)))(t)
			if !bytes.Equal(raw, binary(t, r.Get("tx_b64"))) || tx.Hash(raw) != r.Get("hash").Str {
				t.Errorf("the bytes differ:\n%x\n%x", raw, binary(t, r.Get("tx_b64")))
			}
		})
	}
}

func TestOurRulesAgreeWithTheChain(t *testing.T) {
	refused := []string{"fail-short-title", "fail-merge-stale-base", "fail-dao-without-config", "fund-dao", "grant-fees"}
	for _, r := range ours(t) {
		var err error
		for _, m := range msg.Unpack(byName(t, r.Get("tx"), &wire.Tx{}).Body.Messages) {
			err = cmp.Or(err, msg.Check(m))
		}
		if name := r.Get("name").Str; (err != nil) != slices.Contains(refused, name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestResultsDecode(t *testing.T) {
	codes := map[int64]op.Code{4: node.Denied, 22: op.NotFound, 11: node.Failed, 111222: node.Failed}
	executions := map[string]tx.Execution{
		"exec-too-early": tx.NotRun, "exec": tx.Ran, "vote-and-exec": tx.Ran, "vote-and-exec-inner-failure": tx.RunError,
		"submit-proposal-overspend": tx.NotRun, "submit-proposal-collaborator": tx.NotRun,
	}
	for _, r := range ours(t) {
		name, result := r.Get("name").Str, r.Get("result")
		t.Run(name, func(t *testing.T) {
			if result.Type == gjson.Null {
				checkReason(t, node.Refused(r.Get("check.raw_log").Str))
				return
			}
			receipt := must(tx.NewReceipt(byName(t, r.Get("tx"), &wire.Tx{}), byName(t, result, &abci.TxResponse{})))(t)
			if code := result.Get("code").Int(); code != 0 {
				checkReason(t, receipt.Failure)
				if want, got := codes[code], op.AsError(receipt.Failure).Code; want != "" && got != want {
					t.Errorf("%v has the code %s, not %s", receipt.Failure, got, want)
				}
				return
			}
			if got, log := receipt.Execution(); got != executions[name] || (got == tx.RunError) != strings.Contains(log, "insufficient") {
				t.Errorf("the execution is %q: %s", got, log)
			}
			for i, m := range receipt.Msgs {
				checkResponse(t, receipt.Part(i, 1), m)
			}
		})
	}
}

func checkReason(t *testing.T, err error) {
	if err == nil || strings.HasSuffix(err.Error(), ": ") || strings.Contains(err.Error(), ".go:") || strings.Contains(err.Error(), "message index") {
		t.Errorf("the reason reads %q", err)
	}
}

// checkResponse compares what a message's response says with its events.
func checkResponse(t *testing.T, part *tx.Receipt, m proto.Message) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(proto.MessageName(m) + "Response")
	if err != nil {
		return // it has no fields that the client reads
	}
	response := kind.New().Interface()
	if err := part.Decode(response); err != nil || len(response.ProtoReflect().GetUnknown()) > 0 {
		t.Fatalf("%T: %v", response, err)
	}
	agree := func(got any, event, key string) {
		if want := strings.Trim(part.Attribute(event, key), `"`); fmt.Sprint(got) != want {
			t.Errorf("%T says %v, and %s says %q", response, got, key, want)
		}
	}
	switch r := response.(type) {
	case *pb.MsgCreateIssueResponse:
		agree(r.Iid, "message", "IssueIid")
	case *pb.MsgCreatePullRequestResponse:
		agree(r.Iid, "message", "PullRequestIid")
	case *pb.MsgCreateBountyResponse:
		agree(r.Id, "message", "BountyId")
	case *pb.MsgCreateReleaseResponse:
		agree(r.Id, "message", "ReleaseId")
	case *pb.MsgCreateRepositoryLabelResponse:
		agree(r.Id, "message", "RepositoryLabelId")
	case *pb.MsgForkRepositoryResponse:
		agree(r.Id, "message", "RepositoryId")
	case *pb.MsgCreateDaoResponse:
		agree(r.Id, "message", "DaoAddress")
	case *group.MsgSubmitProposalResponse:
		agree(r.ProposalId, "cosmos.group.v1.EventSubmitProposal", "proposal_id")
	}
}
