package chaintools

import (
	"fmt"
	"strings"
	"testing"
	"time"

	abci "cosmossdk.io/api/cosmos/base/abci/v1beta1"
	nodeconfig "cosmossdk.io/api/cosmos/base/node/v1beta1"
	comet "cosmossdk.io/api/cosmos/base/tendermint/v1beta1"
	wire "cosmossdk.io/api/cosmos/tx/v1beta1"
	events "cosmossdk.io/api/tendermint/abci"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"gcc-toolkit/e2e/gitopia/world"
)

var fund = []string{"bounty", "create", "1", "5LORE"}

// patron returns a maintainer whose bounties need no approval.
func patron(t *testing.T, w *world.World) *world.Actor {
	t.Helper()
	a := maintainer(t, w)
	a.Setenv("GITOPIA_ALLOWANCE", "100LORE")
	return a
}

func expectBounties(t *testing.T, w *world.World, a *world.Actor, want int) {
	t.Helper()
	if got := len(w.Issue(w.Repo(a.Name, "widgets"), 1).Bounties); got != want {
		t.Fatalf("the issue has %d bounties, not %d", got, want)
	}
}

func TestALostReplyIsLookedUp(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := patron(t, w)
	w.Proxy.Once("BroadcastTx", world.LoseReply)
	expect(t, run(a, fund...), "message", "holds 5 LORE")
	expectBounties(t, w, a, 1)
}

func TestANodeThatDiesAfterABroadcastCausesNoSecondPayment(t *testing.T) {
	t.Parallel()
	for name, again := range map[string]func(*testing.T, *world.World, *world.Actor){
		"another node answers": func(t *testing.T, w *world.World, a *world.Actor) {
			a.Setenv("GITOPIA_GRPC_ENDPOINTS", w.Proxy.Address+","+w.NewProxy().Address)
			expect(t, run(a, fund...), "message", "holds 5 LORE")
		},
		"the user tries again": func(t *testing.T, w *world.World, a *world.Actor) {
			a.Setenv("GITOPIA_TX_TIMEOUT", "500ms")
			hash := expect(t, run(a, fund...), "error_code", "TX_OUTCOME_UNKNOWN").Get("details.tx_hash").Str
			w.Proxy.Mend()
			a.Setenv("GITOPIA_TX_TIMEOUT", "")
			time.Sleep(time.Second) // so that the default expiry differs
			expect(t, run(a, fund...), "tx_hash", hash, "notices.0", "Nothing was sent again")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a := patron(t, w)
			w.Proxy.Once("BroadcastTx", world.Die)
			again(t, w, a)
			expectBounties(t, w, a, 1)
			// Once the outcome has been told, the same request is a new one.
			expect(t, run(a, fund...), "message", "holds 5 LORE")
			expectBounties(t, w, a, 2)
		})
	}
}

func TestAKilledClientPaysOnce(t *testing.T) {
	t.Parallel()
	for name, reaches := range map[string]bool{"before the node has it": false, "after": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a, sent := patron(t, w), make(chan struct{})
			w.Proxy.Once("BroadcastTx", func(c *world.Call) ([]byte, error) {
				if reaches {
					_, _ = c.Forward()
				}
				close(sent)
				return world.Hang(c)
			})
			client := a.Command("git-gitopia", fund...)
			if err := client.Start(); err != nil {
				t.Fatal(err)
			}
			<-sent
			_ = client.Process.Kill()
			_ = client.Wait()
			expect(t, run(a, fund...), "notices.0", "Nothing was sent again")
			expectBounties(t, w, a, 1)
		})
	}
}

// A second try plans other messages, since part of what it asks for is so by then.
func TestASecondTryRepeatsNoPartOfAWrite(t *testing.T) {
	t.Parallel()
	for name, operations := range map[string]string{
		"a toggle":  `[{"tool":"update_issue","params":{"issue_iid":1,"toggle_state":true,"title":"A new title"}}]`,
		"a comment": `[{"tool":"update_issue","params":{"issue_iid":1,"state":"closed"}},{"tool":"comment_on_issue","params":{"issue_iid":1,"body":"Once."}}]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a := maintainer(t, w)
			before := w.Sequence(a.Address)
			w.Proxy.Once("BroadcastTx", world.Die)
			a.Setenv("GITOPIA_TX_TIMEOUT", "300ms")
			expect(t, run(a, "batch", "--operations", operations), "error_code", "TX_OUTCOME_UNKNOWN")
			w.Proxy.Mend()
			w.Eventually("its block", func() bool { return w.Sequence(a.Address) > before })
			expect(t, run(a, "batch", "--operations", operations), "status", "success")
			if sent := w.Sequence(a.Address) - before; sent != 1 {
				t.Errorf("%d transactions were sent", sent)
			}
		})
	}
}

func TestEndpointsFailOver(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := maintainer(t, w)
	down, silent, otherChain := w.NewProxy(), w.NewProxy(), w.NewProxy()
	down.Down()
	silent.On("", world.Hang)
	otherChain.On("GetNodeInfo", world.Rewrite(func(r *comet.GetNodeInfoResponse) { r.DefaultNodeInfo.Network = "another" }))
	a.Setenv("GITOPIA_GRPC_ENDPOINTS", strings.Join([]string{down.Address, otherChain.Address, silent.Address, w.Proxy.Address}, ","))
	expect(t, run(a, "issue", "view", "1"), "data.title", "The total is wrong")
	if otherChain.Calls("") != 1 {
		t.Error("a node of another chain was used")
	}

	// A server outlives the node that it started with.
	spare := w.NewProxy()
	a.Setenv("GITOPIA_GRPC_ENDPOINTS", w.Proxy.Address+","+spare.Address)
	server := a.Serve("git-gitopia", "mcp")
	for range 2 {
		if out, err := server.Call("get_issue", `{"issue_iid":1}`); err != nil {
			t.Fatal(out)
		}
		w.Proxy.Down()
	}

	a.Setenv("GITOPIA_GRPC_ENDPOINTS", otherChain.Address+","+silent.Address)
	a.Setenv("GITOPIA_TIMEOUT", "300ms")
	expect(t, run(a, "issue", "list"), "code", "CLIENT_UNAVAILABLE", "message", `serves the chain "another"`, "message", silent.Address)
}

func TestANodeCannotRunUpTheFee(t *testing.T) {
	t.Parallel()
	for method, lie := range map[string]world.Fault{
		"Simulate": world.Rewrite(func(r *wire.SimulateResponse) { r.GasInfo.GasUsed = 1 << 63 }),
		"Config":   world.Rewrite(func(r *nodeconfig.ConfigResponse) { r.MinimumGasPrice = "900.0ulore" }),
	} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			w := world.New(t)
			a := maintainer(t, w)
			w.Proxy.On(method, lie)
			expect(t, run(a, "label", "create", "bug"), "error_code", "FEE_CAP_EXCEEDED")
			if w.Proxy.Calls("BroadcastTx") != 0 {
				t.Error("it was sent")
			}
		})
	}
}

func TestAChargeThatOnlyTheSimulationShowsIsHeld(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := patron(t, w)
	w.Proxy.On("Simulate", world.Rewrite(func(r *wire.SimulateResponse) {
		r.Result.Events = append(r.Result.Events, &events.Event{Type_: "coin_spent", Attributes: []*events.EventAttribute{
			{Key: "spender", Value: a.Address}, {Key: "amount", Value: "7000000ulore"},
		}})
	}))
	held := expect(t, run(a, fund...), "needs_person", "true", "detail", "Pay 12 LORE from this wallet")
	expect(t, run(a, "tx", "confirm", held.Get("pending_id").Str), "message", "holds 5 LORE")
}

func TestANodeGetsOneSignatureForAPayment(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := patron(t, w)
	w.Proxy.On("BroadcastTx", func(c *world.Call) ([]byte, error) {
		_, _ = c.Forward()
		log := fmt.Sprintf("account sequence mismatch, expected %d, got 0: incorrect account sequence", w.Sequence(a.Address)+1)
		return proto.Marshal(&wire.BroadcastTxResponse{TxResponse: &abci.TxResponse{Code: 32, RawLog: log}})
	})
	expect(t, run(a, fund...), "status", "error")
	if signed := w.Proxy.Calls("BroadcastTx"); signed != 1 {
		t.Errorf("it was signed %d times", signed)
	}
}

func TestAFailureInTheBlockIsReportedWithItsFee(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := maintainer(t, w)
	w.Proxy.On("Simulate", world.Rewrite(func(r *wire.SimulateResponse) { r.GasInfo.GasUsed = r.GasInfo.GasUsed * 52 / 100 }))
	expect(t, run(a, "issue", "comment", "1", "--body", strings.Repeat("long ", 3000)),
		"code", "CHAIN_TX_FAILED", "message", "failed in its block", "message", "out of gas", "details.fee", "LORE")
}

func TestARiskThatCannotBeLookedUpStopsTheWrite(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := patron(t, w)
	id := expect(t, run(a, fund...), "status", "success").Get("bounty_id").Raw
	a.Setenv("GITOPIA_ALLOWANCE", "")
	w.Proxy.On("Bounty", world.Fail(codes.Internal, "broken"))
	expect(t, run(a, "bounty", "close", id), "status", "error")
	if w.Proxy.Calls("BroadcastTx") != 1 {
		t.Error("it was sent")
	}
}

func TestAWriteWaitsForItsFeeGrant(t *testing.T) {
	t.Parallel()
	w := world.New(t)
	a := w.Newcomer()
	w.Faucet.Answer(429)
	expect(t, run(a, "user", "create", a.Name), "error_code", "INSUFFICIENT_FUNDS", "message", "429")
	w.Faucet.Answer(0)
	w.Faucet.Delay(500 * time.Millisecond)
	expect(t, run(a, "user", "create", a.Name), "username", a.Name)
}
