package node

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	sdkerrors "github.com/cosmos/cosmos-sdk/types/errors"
)

const maxTxBytes = 1 << 20

// Node is a chain with its mempool and its index of transactions.
type Node struct {
	mu        sync.Mutex // guards all below, as CometBFT serialises its calls to an app
	app       *app
	blockTime time.Time
	mempool   [][]byte
	seen      map[string]bool // the hashes of the mempool's and of successful transactions
	results   map[string]included
}

type included struct {
	raw    []byte
	result *sdk.TxResponse
}

// New returns a chain that has made its first block at the given time.
func New(config Config, start time.Time) (*Node, error) {
	app, err := newApp(config)
	if err != nil {
		return nil, err
	}
	n := &Node{app: app, seen: map[string]bool{}, results: map[string]included{}}
	return n, n.Block(start)
}

func hashOf(raw []byte) string { return fmt.Sprintf("%X", sha256.Sum256(raw)) }

// admit is a broadcast in sync mode.
func (n *Node) admit(raw []byte) (*sdk.TxResponse, error) {
	reply := &sdk.TxResponse{TxHash: hashOf(raw), Codespace: sdkerrors.RootCodespace}
	switch {
	case len(raw) > maxTxBytes:
		reply.Code = sdkerrors.ErrTxTooLarge.ABCICode()
	case n.seen[reply.TxHash]:
		reply.Code = sdkerrors.ErrTxInMempoolCache.ABCICode()
	default:
		checked, err := n.app.CheckTx(&abci.RequestCheckTx{Tx: raw})
		if err != nil {
			return nil, err
		}
		if reply.Code, reply.Codespace, reply.RawLog = checked.Code, checked.Codespace, checked.Log; checked.IsOK() {
			n.mempool, n.seen[reply.TxHash] = append(n.mempool, raw), true
		}
	}
	return reply, nil
}

// Block commits all that waits in the mempool.
func (n *Node) Block(now time.Time) error { return n.propose()(now) }

// propose chooses the next block's transactions, and returns the function that
// commits them. Those that arrive in between are checked again afterwards, and
// are dropped without a trace if they no longer pass.
func (n *Node) propose() (commit func(now time.Time) error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	count := len(n.mempool)
	return func(now time.Time) error {
		n.mu.Lock()
		defer n.mu.Unlock()
		if err := n.execute(n.mempool[:count], now.UTC()); err != nil {
			return err
		}
		n.mempool = slices.DeleteFunc(n.mempool[count:], func(raw []byte) bool {
			checked, err := n.app.CheckTx(&abci.RequestCheckTx{Tx: raw, Type: abci.CheckTxType_Recheck})
			passes := err == nil && checked.IsOK()
			n.seen[hashOf(raw)] = passes
			return !passes
		})
		return nil
	}
}

func (n *Node) execute(txs [][]byte, now time.Time) error {
	height := n.app.LastBlockHeight() + 1
	block, err := n.app.FinalizeBlock(&abci.RequestFinalizeBlock{Height: height, Time: now, Txs: txs})
	if err != nil {
		return err
	}
	for i, r := range block.TxResults {
		dropIndexes(r.Events)
		hash := hashOf(txs[i])
		n.seen[hash] = r.IsOK()
		n.results[hash] = included{txs[i], &sdk.TxResponse{
			Height: height, TxHash: hash, Codespace: r.Codespace, Code: r.Code, Data: fmt.Sprintf("%X", r.Data), RawLog: r.Log,
			GasWanted: r.GasWanted, GasUsed: r.GasUsed, Timestamp: now.Format(time.RFC3339), Events: r.Events,
		}}
	}
	n.blockTime = now
	_, err = n.app.Commit()
	return err
}

// Run makes a block every period, until one fails. The last fifth of a period
// stands for consensus: what arrives then waits for the block after.
func (n *Node) Run(period time.Duration) error {
	for ticks := time.Tick(period); ; <-ticks {
		commit := n.propose()
		time.Sleep(period / 5)
		if err := commit(time.Now()); err != nil {
			return err
		}
	}
}

// dropIndexes removes what Gitopia's version of the SDK does not say: which
// message an event is from.
func dropIndexes(events []abci.Event) {
	for i, event := range events {
		events[i].Attributes = slices.DeleteFunc(event.Attributes, func(a abci.EventAttribute) bool { return a.Key == "msg_index" })
	}
}
