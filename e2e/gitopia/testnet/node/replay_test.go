//go:build interop

package node_test

import (
	"encoding/json"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/testnet/node"
)

type outcome struct {
	Code      uint32
	Codespace string
}

type recorded struct {
	Name   string
	Tx     []byte `json:"tx_b64"`
	Check  outcome
	Result *struct {
		outcome
		Data      string
		Timestamp time.Time
	}
}

// The transactions that a real node had must end in the same way, byte for byte.
func TestRecordedTransactions(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	lines, err := os.ReadFile(e2e.Shared(t, "fixtures", "gitopia", "txs.jsonl"))
	check(err)
	chain, err := node.New(node.Config{ChainID: "gitopia-local", StockGroups: true, Funds: []node.Fund{
		{Address: "gitopia19rl4cm2hmr8afy4kldpxz3fka4jguq0azc22sk", Ulore: 1e15},
		{Address: "gitopia1jrkmdcwgq94uaamx6zax2luewlhf7u4kzqpxep", Ulore: 1e15},
		{Address: "gitopia1zuvk68xw4y9swp06796rx8zarjvvkrt63z53yu", Ulore: 1e15},
	}}, time.Unix(1, 0))
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	server := chain.Server()
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	client, err := direct.Dial(t.Context(), listener.Addr().String())
	check(err)
	defer client.Conn.Close()

	records := slices.Collect(strings.Lines(string(lines)))
	if len(records) == 0 {
		t.Fatal("there are no records")
	}
	for _, line := range records {
		var want recorded
		check(json.Unmarshal([]byte(line), &want))
		reply, err := txv1.NewServiceClient(client.Conn).BroadcastTx(t.Context(),
			&txv1.BroadcastTxRequest{TxBytes: want.Tx, Mode: txv1.BroadcastMode_BROADCAST_MODE_SYNC})
		check(err)
		if got := reply.TxResponse; (outcome{got.Code, got.Codespace}) != want.Check {
			t.Fatalf("%s: the broadcast gave %v, want %v", want.Name, got, want.Check)
		}
		if want.Result == nil {
			continue
		}
		check(chain.Block(want.Result.Timestamp))
		got, err := client.Await(t.Context(), reply.TxResponse.Txhash)
		check(err)
		if (outcome{got.Code, got.Codespace}) != want.Result.outcome || got.Data != want.Result.Data {
			t.Errorf("%s: the block gave code %d, data %s, log %q; want %v", want.Name, got.Code, got.Data, got.RawLog, want.Result)
		}
	}
}
