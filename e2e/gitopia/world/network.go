package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	bankv1 "cosmossdk.io/api/cosmos/bank/v1beta1"

	"gcc-toolkit/chain/key"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/wire"
)

const providerStake = 1_000_000 * LORE

var publicMnemonic = strings.Repeat("abandon ", 11) + "about"

// network is a chain with the accounts that worlds share.
type network struct {
	node      *direct.Node
	bank      *direct.Account // funds actors and grants fees
	providers [2]*direct.Account
	foreign   bool // not a test chain of this process
	closers   []func()
}

var sharedNetwork = sync.OnceValues(func() (*network, error) {
	return startNetwork(os.Getenv("GITOPIA_TEST_GRPC"), Options{})
})

// startNetwork uses the node at address, or else starts a test chain.
func startNetwork(address string, options Options) (_ *network, err error) {
	n := &network{foreign: address != ""}
	defer func() {
		if err != nil {
			n.close()
		}
	}()
	mnemonic := cmp.Or(os.Getenv("GITOPIA_TEST_MNEMONIC"), publicMnemonic)
	rich, err := key.Derive(mnemonic, "", key.DefaultPath)
	if err != nil {
		return nil, fmt.Errorf("GITOPIA_TEST_MNEMONIC: %w", err)
	}
	if address == "" {
		if address, err = n.startTestnet(options, rich.Public().Address()); err != nil {
			return nil, err
		}
	}
	if n.node, err = direct.Dial(context.Background(), address); err != nil {
		return nil, fmt.Errorf("the node at %s: %w", address, err)
	}
	n.closers = append(n.closers, func() { n.node.Conn.Close() })
	if n.bank, err = n.node.Account(mnemonic, 0); err != nil {
		return nil, err
	}
	// The URL on the chain leads to no world's provider.
	signpost := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "ask a world's proxy for the providers", http.StatusServiceUnavailable)
	}))
	n.closers = append(n.closers, signpost.Close)
	var failures [2]error
	var registering sync.WaitGroup
	for i := range n.providers {
		registering.Go(func() { n.providers[i], failures[i] = n.register(mnemonic, 3+i, signpost.URL) })
	}
	registering.Wait()
	return n, errors.Join(failures[:]...)
}

func (n *network) close() {
	for _, closer := range slices.Backward(n.closers) {
		closer()
	}
}

// startTestnet uses "go run", which keeps the linked program for other packages.
// The chain ends when its input closes, so it cannot outlive this process.
func (n *network) startTestnet(options Options, rich string) (address string, err error) {
	cmd := exec.Command("go", "run", "gcc-toolkit/e2e/gitopia/testnet")
	if options.Block != 0 {
		cmd.Args = append(cmd.Args, "-block", options.Block.String())
	}
	if options.ProposalTTL != 0 {
		cmd.Args = append(cmd.Args, "-proposal-ttl", options.ProposalTTL.String())
	}
	if options.ChainID != "" {
		cmd.Args = append(cmd.Args, "-chain-id", options.ChainID)
	}
	cmd.Args = append(cmd.Args, fmt.Sprint("-stock-groups=", options.StockGroups), rich)
	cmd.Stderr = io.MultiWriter(os.Stderr) // not the file itself, for which "go test" would wait
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return "", err
	}
	n.closers = append(n.closers, func() {
		input.Close()
		_ = cmd.Wait()
	})
	if _, err := fmt.Fscanln(output, &address); err != nil {
		return "", fmt.Errorf("the test chain did not start: %w", err)
	}
	return address, nil
}

func (n *network) fund(address string, ulore int64) error {
	_, err := n.bank.Send(context.Background(), &bankv1.MsgSend{FromAddress: n.bank.Address, ToAddress: address, Amount: direct.Ulore(ulore)})
	return err
}

// register makes an account a provider, unless it is one. On a real node,
// another process may be doing the same.
func (n *network) register(mnemonic string, index int, url string) (*direct.Account, error) {
	account, err := n.node.Account(mnemonic, index)
	if err != nil {
		return nil, err
	}
	active, err := n.node.Storage.ActiveProviders(context.Background(), &storage.ProvidersRequest{})
	if err != nil || slices.ContainsFunc(active.Providers, func(p *storage.Provider) bool { return p.Creator == account.Address }) {
		return account, err
	}
	if err := n.fund(account.Address, providerStake+10_000*LORE); err != nil {
		return nil, err
	}
	_, err = account.Send(context.Background(), &wire.MsgRegisterProvider{
		Creator: account.Address, ApiUrl: url, Moniker: "stand-in", Stake: direct.Ulore(providerStake)[0], IpfsClusterPeerMultiaddr: "/ip4/127.0.0.1",
	})
	if err != nil && !strings.Contains(err.Error(), "already registered") {
		return nil, err
	}
	return account, nil
}
