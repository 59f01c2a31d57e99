// Package node is a client of Gitopia's chain: a gRPC connection that moves to
// another endpoint when one fails, and lookups that say what is missing.
package node

import (
	"time"

	auth "cosmossdk.io/api/cosmos/auth/v1beta1"
	bank "cosmossdk.io/api/cosmos/bank/v1beta1"
	feegrant "cosmossdk.io/api/cosmos/feegrant/v1beta1"
	group "cosmossdk.io/api/cosmos/group/v1"
	tx "cosmossdk.io/api/cosmos/tx/v1beta1"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
)

// Client is the chain's services. It is safe for concurrent use.
type Client struct {
	*Conn
	Gitopia pb.QueryClient
	Storage storage.QueryClient
	Group   group.QueryClient
	Tx      tx.ServiceClient

	auth     auth.QueryClient
	bank     bank.QueryClient
	feegrant feegrant.QueryClient
	catalog  catalog
}

// New returns a client, which connects when it is first used. The endpoints
// must serve the chain with that id; for "", see [Conn.ChainID]. The timeout
// is for one call to one endpoint.
func New(endpoints []string, chainID string, timeout time.Duration) *Client {
	conn := &Conn{endpoints: endpoints, chainID: chainID, timeout: timeout, turn: make(chan struct{}, 1)}
	return &Client{
		Conn: conn, Gitopia: pb.NewQueryClient(conn), Storage: storage.NewQueryClient(conn),
		Group: group.NewQueryClient(conn), Tx: tx.NewServiceClient(conn),
		auth: auth.NewQueryClient(conn), bank: bank.NewQueryClient(conn), feegrant: feegrant.NewQueryClient(conn),
	}
}
