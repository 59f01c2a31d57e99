package tx

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	abci "cosmossdk.io/api/cosmos/base/abci/v1beta1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	comet "cosmossdk.io/api/tendermint/abci"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
)

// Receipt is a transaction as its block recorded it.
type Receipt struct {
	Hash   string
	Height int64
	Fee    coin.Coins
	Msgs   []proto.Message
	// Failure is why it failed in the block, which still costs the fee.
	Failure error
	// Resumed says that an earlier run sent it, and never learnt the outcome.
	Resumed bool

	responses []*anypb.Any     // one for each message
	events    [][]*comet.Event // likewise
}

// Lookup returns the receipt of a transaction that is in a block.
func Lookup(ctx context.Context, n *node.Client, hash string) (*Receipt, error) {
	reply, err := n.Tx.GetTx(ctx, &wire.GetTxRequest{Hash: hash})
	if err != nil {
		return nil, err
	}
	return NewReceipt(reply.GetTx(), reply.GetTxResponse())
}

// NewReceipt decodes a transaction's result.
func NewReceipt(sent *wire.Tx, result *abci.TxResponse) (*Receipt, error) {
	r := &Receipt{
		Hash: result.GetTxhash(), Height: result.GetHeight(),
		Fee: node.Coins(sent.GetAuthInfo().GetFee().GetAmount()), Msgs: msg.Unpack(sent.GetBody().GetMessages()),
	}
	if result.GetCode() != 0 {
		type details struct {
			Hash string `json:"tx_hash"`
			Fee  string `json:"fee"`
		}
		cause := op.AsError(node.Refused(result.RawLog))
		r.Failure = op.Errorf(cause.Code, "transaction %s failed in its block, at a fee of %s; %s", r.Hash, r.Fee, cause.Message).
			With(details{r.Hash, r.Fee.String()})
		return r, nil
	}
	var data abci.TxMsgData
	encoded, err := hex.DecodeString(result.GetData())
	if err == nil {
		err = proto.Unmarshal(encoded, &data)
	}
	if err != nil {
		return nil, fmt.Errorf("transaction %s succeeded, but its result cannot be read: %w", r.Hash, err)
	}
	r.responses, r.events = data.MsgResponses, byMessage(result.GetEvents())
	return r, nil
}

// byMessage leaves out the events of the fee. Each message's start with one
// whose action is its type.
func byMessage(events []*comet.Event) (groups [][]*comet.Event) {
	for _, event := range events {
		if event.Type_ == "message" && strings.HasPrefix(attribute(event, "action"), "/") {
			groups = append(groups, nil)
		}
		if last := len(groups) - 1; last >= 0 {
			groups[last] = append(groups[last], event)
		}
	}
	return groups
}

// IsEmpty reports whether there was nothing to send.
func (r *Receipt) IsEmpty() bool { return len(r.Msgs) == 0 }

// Part returns what n messages did, starting at from. The hash and the fee stay with the whole.
func (r *Receipt) Part(from, n int) *Receipt {
	return &Receipt{Msgs: window(r.Msgs, from, n), responses: window(r.responses, from, n), events: window(r.events, from, n)}
}

func window[T any](list []T, from, n int) []T {
	return list[min(from, len(list)):min(from+n, len(list))]
}

// Decode fills response with the first one of its type.
func (r *Receipt) Decode(response proto.Message) error {
	for _, packed := range r.responses {
		if packed.MessageIs(response) {
			return packed.UnmarshalTo(response)
		}
	}
	return fmt.Errorf("the transaction succeeded, but the node gave no %s", proto.MessageName(response).Name())
}

// Attribute returns the first value of a key among the events of a type, or "".
func (r *Receipt) Attribute(eventType, key string) string {
	for _, events := range r.events {
		for _, event := range events {
			if value := attribute(event, key); event.Type_ == eventType && value != "" {
				return value
			}
		}
	}
	return ""
}

func attribute(event *comet.Event, key string) string {
	for _, a := range event.Attributes {
		if a.Key == key {
			return a.Value
		}
	}
	return ""
}

// Execution is what became of a proposal that a transaction tried to run.
type Execution string

// The executions. A transaction succeeds whichever it is.
const (
	NotTried Execution = ""
	NotRun   Execution = "PROPOSAL_EXECUTOR_RESULT_NOT_RUN"
	Ran      Execution = "PROPOSAL_EXECUTOR_RESULT_SUCCESS"
	RunError Execution = "PROPOSAL_EXECUTOR_RESULT_FAILURE"
)

// Execution tells whether a proposal ran and, if its messages failed, why.
func (r *Receipt) Execution() (result Execution, log string) {
	const event = "cosmos.group.v1.EventExec" // whose values are JSON
	outcome, _ := strconv.Unquote(r.Attribute(event, "result"))
	log, _ = strconv.Unquote(r.Attribute(event, "logs"))
	return Execution(outcome), node.Refused(log).Reason
}
