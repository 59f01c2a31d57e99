// Package world gives a test of git-gitopia its surroundings: a chain, people, a
// faucet and storage providers, all on loopback.
//
//	func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia") }
//
//	func TestIssue(t *testing.T) {
//		t.Parallel()
//		w := world.New(t)
//		maintainer := w.User()
//		repo := maintainer.Repo("hello")
//		maintainer.Run("git", "gitopia", "issue", "create", ...) // an Actor is an e2e.Shell
//		if w.Proxy.Calls("BroadcastTx") != 1 { ... }
//	}
//
// The tests of a package share one chain, which starts on first use and ends with
// the process. Everything else belongs to one [World], so tests run in parallel,
// and no test may count on an id or a name, or on what a chain-wide list holds.
//
//   - People: [World.User], [World.Funded], [World.Newcomer], [World.Stranger].
//   - Preparing without the client: [Actor.Send], [Actor.Repo], [Actor.Seed] (refs
//     without git), [Actor.Publish] (real objects), [Actor.Merge], [Actor.DAO].
//   - Asserting: [World.Balance], [World.Sequence], [World.Refs], [World.CheckStored],
//     and any query through the embedded [direct.Node].
//   - Faults: [Proxy] for the node, [Faucet], and [provider.Provider].
//   - Testscripts: [Scripts]. A chain of one's own, with another pace: [Private].
//   - Benchmarks and other programs: [Standalone].
//
// # A real node
//
// With GITOPIA_TEST_GRPC set to a plaintext HOST:PORT, [New] uses that node. Index
// 0 of GITOPIA_TEST_MNEMONIC (by default the public BIP-39 test mnemonic) must hold
// coins there. Indexes 3 and 4 become its providers, each staking 1,000,000 LORE.
// If the node is from before v6.0.0, w.Legacy is true: seeding, publishing, cloning
// and browsing work, but there are no storage proposals, so no client can push or
// merge. A test that does so starts with [World.NeedProposals].
package world

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"testing"
	"time"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/provider"
	"gcc-toolkit/e2e/gitopia/wire"
)

// LORE is one coin, in ulore.
const LORE = 1_000_000

// World is one test's view of a chain.
type World struct {
	// Node reaches the chain itself: its calls are not counted and meet no fault.
	*direct.Node
	// Proxy is the endpoint that actors are given.
	Proxy  *Proxy
	Faucet *Faucet
	// Providers are the chain's two, with caches and URLs of this world's own.
	// Proxies put those URLs into the reply of ActiveProviders.
	Providers [2]*provider.Provider

	t       testing.TB
	network *network
}

// New returns a world on the package's shared chain, which makes a block every 50 ms.
func New(t testing.TB) *World {
	t.Helper()
	return newWorld(t, must(sharedNetwork())(t))
}

// Options are the settings of a private chain. A zero leaves the default.
type Options struct {
	Block       time.Duration // between blocks
	ProposalTTL time.Duration // of a storage proposal; 5 minutes
	ChainID     string        // gitopia-local
	StockGroups bool          // a DAO's proposal is deleted once it has run; Gitopia's own SDK keeps it
}

// Private returns a world on a test chain of its own, whatever GITOPIA_TEST_GRPC says.
func Private(t testing.TB, options Options) *World {
	t.Helper()
	n := must(startNetwork("", options))(t)
	t.Cleanup(n.close)
	return newWorld(t, n)
}

func newWorld(t testing.TB, n *network) *World {
	t.Helper()
	w := &World{Node: n.node, t: t, network: n}
	dir := t.TempDir()
	for i, account := range n.providers {
		w.Providers[i] = must(provider.Start(provider.Config{
			Node: n.node, Account: account, Dir: filepath.Join(dir, fmt.Sprint(i)), Pins: filepath.Join(dir, "pins"),
			Log: log.New(testLog{t}, fmt.Sprintf("provider %d: ", i), 0),
		}))(t)
		t.Cleanup(w.Providers[i].Close)
	}
	w.Faucet, w.Proxy = w.newFaucet(), w.NewProxy()
	return w
}

type testLog struct{ t testing.TB }

func (l testLog) Write(p []byte) (int, error) {
	l.t.Logf("%s", p)
	return len(p), nil
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Env returns the variables that point the client at this world, and lift its
// rate limits. Every actor has them.
func (w *World) Env() []string {
	return []string{
		"GITOPIA_GRPC_ENDPOINTS=" + w.Proxy.Address, "GITOPIA_CHAIN_ID=" + w.ChainID,
		"GITOPIA_FAUCET_URL=" + w.Faucet.URL, "GITOPIA_FEE_GRANTER=" + w.Faucet.Granter,
		"CHAIN_TX_PER_MINUTE=10000", "CHAIN_TX_PER_HOUR=100000",
	}
}

// NeedProposals skips the test on a node from before v6.0.0.
func (w *World) NeedProposals() {
	w.t.Helper()
	if w.Legacy {
		w.t.Skip("the node has no storage proposals")
	}
}

// Fund sends ulore to any address, a DAO's too.
func (w *World) Fund(address string, ulore int64) {
	w.t.Helper()
	check(w.t, w.network.fund(address, ulore))
}

// Balance returns an address's ulore.
func (w *World) Balance(address string) int64 {
	w.t.Helper()
	return must(w.Node.Balance(context.Background(), address))(w.t)
}

// Sequence returns how many of an address's transactions are in blocks, failed ones included.
func (w *World) Sequence(address string) uint64 {
	w.t.Helper()
	return must(w.AccountInfo(context.Background(), address))(w.t).GetSequence()
}

// Repo returns a repository that must exist. The owner is a name or an address.
func (w *World) Repo(owner, name string) *pb.Repository {
	w.t.Helper()
	return must(w.Gitopia.AnyRepository(context.Background(), &pb.RepositoryRequest{Owner: owner, Name: name}))(w.t).Repository
}

// Issue returns an issue that must exist.
func (w *World) Issue(r *pb.Repository, iid uint64) *pb.Issue {
	w.t.Helper()
	return must(w.Gitopia.RepositoryIssue(context.Background(), &pb.NumberRequest{Owner: r.Owner.Id, Name: r.Name, Iid: iid}))(w.t).Issue
}

// PullRequest returns a pull request that must exist.
func (w *World) PullRequest(r *pb.Repository, iid uint64) *pb.PullRequest {
	w.t.Helper()
	request := &pb.NumberRequest{Owner: r.Owner.Id, Name: r.Name, Iid: iid}
	return must(w.Gitopia.RepositoryPullRequest(context.Background(), request))(w.t).PullRequest
}

// Refs returns the chain's refs of a repository, such as "refs/heads/main", and their objects.
func (w *World) Refs(r *pb.Repository) map[string]string {
	w.t.Helper()
	refs, _, err := w.Node.Refs(context.Background(), r)
	check(w.t, err)
	return refs
}

// CheckStored fails the test if the chain's refs reach an object that is in no approved pack.
func (w *World) CheckStored(r *pb.Repository) {
	w.t.Helper()
	if err := w.Providers[0].CheckStored(r.Id); err != nil {
		w.t.Fatalf("the chain names objects of %s that nobody stored: %v", r.Name, err)
	}
}

// Proposal returns the repository's pending packfile proposal for an address, or nil.
func (w *World) Proposal(r *pb.Repository, address string) *wire.ProposedPackfileUpdate {
	w.t.Helper()
	return must(w.PackProposal(context.Background(), r.Id, address))(w.t)
}

// ExpireProposals ends the repository's pending storage proposals now. On a real
// node, which cannot be hurried, it skips the rest of the test.
func (w *World) ExpireProposals(r *pb.Repository) {
	w.t.Helper()
	if w.network.foreign {
		w.t.Skip("only the test chain can expire proposals at once")
	}
	account := w.network.providers[0]
	must(account.Send(context.Background(), &wire.MsgExpireProposals{Creator: account.Address, RepositoryId: r.Id}))(w.t)
}

// Eventually waits up to a minute for a condition, and otherwise fails the test.
func (w *World) Eventually(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("still waiting for %s", what)
		}
	}
}

// watch tells the providers of a transaction that may invoke a merge.
func (w *World) watch(hash string) {
	for _, p := range w.Providers {
		p.Watch(hash)
	}
}
