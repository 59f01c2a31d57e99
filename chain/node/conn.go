package node

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"gcc-toolkit/core/op"
)

// heightHeader tells the block that a reply was read from.
const heightHeader = "x-cosmos-block-height"

// Conn sends each call to the endpoint that last worked, and tries the others
// when that one does not answer.
type Conn struct {
	timeout time.Duration
	current atomic.Pointer[link]

	turn      chan struct{} // held while the fields below are used
	endpoints []string      // in the order to try
	chainID   string
}

// Once is the option for a call that must not be repeated on another endpoint.
type Once struct{ grpc.EmptyCallOption }

// Invoke implements [grpc.ClientConnInterface]. Its error is a [Refusal], has
// the code [Unavailable], or is the context's.
func (c *Conn) Invoke(ctx context.Context, method string, request, reply any, opts ...grpc.CallOption) error {
	for tries := 1; ; tries++ {
		l, err := c.connect(ctx)
		if err != nil {
			return err
		}
		err = l.invoke(ctx, c.timeout, method, request, reply, opts)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !isLost(err):
			return newRefusal(status.Convert(err))
		}
		c.drop(l)
		// A connection that broke is worth a second try; a silent endpoint is not.
		spent := tries > l.peers || tries == l.peers && status.Code(err) == codes.DeadlineExceeded
		if spent || slices.Contains(opts, grpc.CallOption(Once{})) {
			return op.Errorf(Unavailable, "%s did not answer: %s", l.endpoint, status.Convert(err).Message()).Hintf(mendEndpoints)
		}
	}
}

// isLost tells a fault of the endpoint or the network from an answer of the chain.
func isLost(err error) bool {
	switch status.Code(err) {
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.ResourceExhausted:
		return true
	}
	return false
}

// NewStream implements [grpc.ClientConnInterface]. The caller sets its deadline.
func (c *Conn) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	l, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return l.conn.NewStream(ctx, desc, method, opts...)
}

// ChainID returns the id that the endpoint has been checked to have. If none
// was asked for it is [Mainnet], though a node on this machine may have its
// own, which all later endpoints must then share.
func (c *Conn) ChainID(ctx context.Context) (string, error) {
	l, err := c.connect(ctx)
	if err != nil {
		return "", err
	}
	return l.chainID, nil
}

// IsLocal reports whether the endpoint in use is on this machine.
func (c *Conn) IsLocal() bool {
	l := c.current.Load()
	return l != nil && l.local
}

// Height returns the newest block that the endpoint has answered from, or 0.
func (c *Conn) Height() uint64 {
	if l := c.current.Load(); l != nil {
		return l.height.Load()
	}
	return 0
}

// Close ends the connection.
func (c *Conn) Close() error {
	if l := c.current.Swap(nil); l != nil {
		return l.conn.Close()
	}
	return nil
}

func (c *Conn) connect(ctx context.Context) (*link, error) {
	if l := c.current.Load(); l != nil {
		return l, nil
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if l := c.current.Load(); l != nil {
		return l, nil
	}
	l, err := dialFirst(ctx, c.endpoints, c.chainID, c.timeout)
	if err != nil {
		return nil, err
	}
	// Should this one fail, it is the last to be tried again.
	next := slices.Index(c.endpoints, l.endpoint) + 1
	c.endpoints, c.chainID, l.peers = slices.Concat(c.endpoints[next:], c.endpoints[:next]), l.chainID, len(c.endpoints)
	c.current.Store(l)
	return l, nil
}

func (c *Conn) drop(l *link) {
	if c.current.CompareAndSwap(l, nil) {
		time.AfterFunc(c.timeout, func() { l.conn.Close() }) // others' calls may yet be answered
	}
}

// link is a connection to an endpoint that has answered.
type link struct {
	conn              *grpc.ClientConn
	endpoint, chainID string
	local             bool
	peers             int // how many endpoints there are, this one included
	height            atomic.Uint64
}

func (l *link) invoke(ctx context.Context, timeout time.Duration, method string, request, reply any, opts []grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var header metadata.MD
	err := l.conn.Invoke(ctx, method, request, reply, append(opts, grpc.Header(&header))...)
	for _, value := range header.Get(heightHeader) {
		if height, _ := strconv.ParseUint(value, 10, 63); height > l.height.Load() {
			l.height.Store(height)
		}
	}
	return err
}
