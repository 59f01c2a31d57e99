package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	comet "cosmossdk.io/api/cosmos/base/tendermint/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"gcc-toolkit/core/op"
)

// Mainnet is the id of the public chain.
const Mainnet = "gitopia"

const (
	// headStart is how long an endpoint has to itself before the next is tried too.
	headStart = 500 * time.Millisecond
	maxReply  = 32 << 20

	mendEndpoints = "check the network, or name other nodes in GITOPIA_GRPC_ENDPOINTS"
)

// dialFirst returns a link to the first endpoint that proves to serve the chain.
func dialFirst(ctx context.Context, endpoints []string, chainID string, timeout time.Duration) (*link, error) {
	racing, cancel := context.WithCancel(ctx)
	defer cancel()
	links, failures := make(chan *link), make(chan string, len(endpoints))
	try := func(endpoint string) {
		l, err := dial(racing, endpoint, chainID, timeout)
		if err != nil {
			failures <- fmt.Sprintf("%s: %v", endpoint, err)
			return
		}
		select {
		case links <- l:
		case <-racing.Done():
			l.conn.Close()
		}
	}
	var causes []string
	for waiting := endpoints; len(causes) < len(endpoints); {
		if len(waiting) > 0 {
			go try(waiting[0])
			waiting = waiting[1:]
		}
		select {
		case l := <-links:
			return l, nil
		case cause := <-failures:
			causes = append(causes, cause)
		case <-time.After(headStart):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, op.Errorf(Unavailable, "no Gitopia node can be used: %s", strings.Join(causes, "; ")).Hintf(mendEndpoints)
}

func dial(ctx context.Context, endpoint, chainID string, timeout time.Duration) (*link, error) {
	host, port, secure, err := parseEndpoint(endpoint)
	if err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if secure {
		transport = credentials.NewTLS(nil)
	}
	// The default resolver would first ask DNS for a service's settings.
	conn, err := grpc.NewClient("passthrough:///"+net.JoinHostPort(host, port),
		grpc.WithTransportCredentials(transport), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxReply)))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	info, err := comet.NewServiceClient(conn).GetNodeInfo(ctx, &comet.GetNodeInfoRequest{})
	found := info.GetDefaultNodeInfo().GetNetwork()
	if chainID == "" && IsLocal(host) {
		chainID = found
	}
	switch chainID = cmp.Or(chainID, Mainnet); {
	case err != nil:
		err = errors.New(status.Convert(err).Message())
	case found != chainID:
		err = fmt.Errorf("it serves the chain %.50q, not %q (GITOPIA_CHAIN_ID chooses)", found, chainID)
	default:
		return &link{conn: conn, endpoint: endpoint, chainID: chainID, local: IsLocal(host)}, nil
	}
	conn.Close()
	return nil, err
}

// parseEndpoint reads HOST:PORT, where only port 443 has TLS, or a URL whose
// scheme says whether it has.
func parseEndpoint(endpoint string) (host, port string, secure bool, err error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "//" + endpoint
	}
	u, err := url.Parse(endpoint)
	if err == nil && u.Hostname() != "" && u.User == nil && strings.Trim(u.Path, "/") == "" {
		switch host, port = u.Hostname(), cmp.Or(u.Port(), "443"); u.Scheme {
		case "":
			return host, port, port == "443", nil
		case "https", "grpcs":
			return host, port, true, nil
		case "http", "grpc", "tcp":
			return host, cmp.Or(u.Port(), "80"), false, nil
		}
	}
	return "", "", false, errors.New("an endpoint is HOST:PORT, or https://HOST:PORT for TLS")
}

// IsLocal reports whether a host's name means this machine.
func IsLocal(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || strings.EqualFold(host, "localhost")
}
