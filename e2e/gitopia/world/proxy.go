package world

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"

	txv1 "cosmossdk.io/api/cosmos/tx/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"gcc-toolkit/chain/pb/storage"
)

// Proxy is a gRPC endpoint in front of the node, which counts calls and can spoil them.
//
// A method is named by the end of its path: "BroadcastTx", or
// "cosmos.group.v1.Query/Proposal" where that is not enough. "" is every method.
type Proxy struct {
	Address string
	world   *World

	mu         sync.Mutex
	calls      []string
	broadcasts []Broadcast
	faults     []*armed
	conns      []net.Conn
	down       bool
}

// Broadcast is a transaction that reached the node, and the node's first answer.
type Broadcast struct {
	Hash      string
	Code      uint32 // 0 if it entered the mempool
	Codespace string
	Messages  []string // short names, such as "MsgCreateIssue"
	Tx        *txv1.Tx
}

// NewProxy returns a further endpoint, for tests of failover. Actors know only
// w.Proxy until GITOPIA_GRPC_ENDPOINTS is set anew.
func (w *World) NewProxy() *Proxy {
	w.t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(w.t)
	p := &Proxy{Address: listener.Addr().String(), world: w}
	server := grpc.NewServer(grpc.UnknownServiceHandler(p.serve), grpc.WaitForHandlers(true), grpc.MaxRecvMsgSize(10<<20))
	go func() { _ = server.Serve(gate{listener, p}) }()
	w.t.Cleanup(server.Stop)
	return p
}

func names(method, path string) bool {
	return method == "" || strings.HasSuffix(path, "/"+strings.TrimPrefix(method, "/"))
}

// Calls returns how often a method has been called, spoilt calls included.
func (p *Proxy) Calls(method string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(p.calls), func(path string) bool { return !names(method, path) }))
}

// Broadcasts returns the transactions that were passed to the node, in order.
func (p *Proxy) Broadcasts() []Broadcast {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.broadcasts)
}

// Messages pass as the unknown fields of an empty one, which keeps their bytes.
type opaque = emptypb.Empty

func wrap(encoded []byte) *opaque {
	m := &opaque{}
	m.ProtoReflect().SetUnknown(encoded)
	return m
}

func (p *Proxy) serve(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	fault := p.record(method)
	for { // Only reflection sends more than one request, and each gets one reply.
		var request opaque
		if err := stream.RecvMsg(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		call := &Call{Context: stream.Context(), Method: method, Request: request.ProtoReflect().GetUnknown(), proxy: p}
		reply, err := fault(call)
		_ = stream.SetHeader(call.header) // fails only after the first reply
		if err != nil {
			return err
		}
		if err := stream.SendMsg(wrap(reply)); err != nil {
			return err
		}
	}
}

// Call is a request that a proxy has had. Its context ends when the client gives up.
type Call struct {
	context.Context
	Method  string
	Request []byte

	proxy  *Proxy
	header metadata.MD
}

// Forward returns the node's reply, even if the client has left.
func (c *Call) Forward() ([]byte, error) {
	const height = "x-cosmos-block-height"
	w, ctx := c.proxy.world, context.Background()
	for _, asked := range metadata.ValueFromIncomingContext(c, height) {
		ctx = metadata.AppendToOutgoingContext(ctx, height, asked)
	}
	var wrapped opaque
	if err := w.Conn.Invoke(ctx, c.Method, wrap(c.Request), &wrapped, grpc.Header(&c.header)); err != nil {
		return nil, err
	}
	reply := wrapped.ProtoReflect().GetUnknown()
	switch {
	case names("ActiveProviders", c.Method):
		return edit(reply, w.relocate)
	case names("BroadcastTx", c.Method):
		return reply, c.proxy.noteBroadcast(c.Request, reply)
	}
	return reply, nil
}

// relocate gives the world's own URLs, and drops any other provider of a real node.
func (w *World) relocate(reply *storage.ProvidersResponse) {
	registered := reply.Providers
	reply.Providers = nil
	for _, own := range w.Providers {
		if i := slices.IndexFunc(registered, func(p *storage.Provider) bool { return p.Creator == own.Address }); i >= 0 {
			registered[i].ApiUrl = own.URL
			reply.Providers = append(reply.Providers, registered[i])
		}
	}
}

func (p *Proxy) noteBroadcast(encodedRequest, encodedReply []byte) error {
	var request txv1.BroadcastTxRequest
	var reply txv1.BroadcastTxResponse
	if err := errors.Join(proto.Unmarshal(encodedRequest, &request), proto.Unmarshal(encodedReply, &reply)); err != nil {
		return err
	}
	b := Broadcast{Hash: reply.TxResponse.Txhash, Code: reply.TxResponse.Code, Codespace: reply.TxResponse.Codespace, Tx: &txv1.Tx{}}
	_ = proto.Unmarshal(request.TxBytes, b.Tx) // what is no transaction has the node's code for that
	mayMerge := false
	for _, m := range b.Tx.GetBody().GetMessages() {
		b.Messages = append(b.Messages, string(m.MessageName().Name()))
		mayMerge = mayMerge || strings.Contains(m.TypeUrl, "MsgInvoke") || strings.HasPrefix(m.TypeUrl, "/cosmos.group.")
	}
	if mayMerge && b.Code == 0 {
		p.world.watch(b.Hash)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.broadcasts = append(p.broadcasts, b)
	return nil
}
