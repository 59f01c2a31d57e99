package serve

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"sync/atomic"
	"time"

	"gcc-toolkit/core/op"
)

// peer is the other end of a request. It travels through the SDK in the context.
type peer struct {
	name    string
	shared  bool // it is one of many
	session *op.Scope
	// life, if set, ends the peer's calls when it ends.
	life context.Context
	// heard is set once a call of the peer's has reached the guards.
	heard atomic.Bool
}

type peerKey struct{}

func withPeer(ctx context.Context, p *peer) context.Context {
	return context.WithValue(ctx, peerKey{}, p)
}

func peerOf(ctx context.Context) *peer { return ctx.Value(peerKey{}).(*peer) }

// newCall binds JSON arguments to a call of o.
func (s *Server) newCall(ctx context.Context, o *op.Op, args []byte) *op.Call {
	start, from := time.Now(), peerOf(ctx)
	var id [6]byte
	_, _ = rand.Read(id[:]) // never fails
	c := &op.Call{
		Op: o, Input: o.NewInput(), Arguments: args, Meta: op.Meta{CorrelationID: hex.EncodeToString(id[:])},
		Client: from.name, Shared: from.shared, Session: from.session, Process: s.Process, Progress: func(_, _ int64) {},
	}
	var ignored *[]string
	if o.Lenient {
		ignored = &c.Meta.Ignored
	}
	c.Invalid = o.Params().Decode(args, c.Input, ignored)
	s.logPhase(c, "validation", start, c.Invalid)
	return c
}

// run takes a call through the guards.
func (s *Server) run(ctx context.Context, c *op.Call) (op.Result, error) {
	start, from := time.Now(), peerOf(ctx)
	from.heard.Store(true)
	if from.life != nil {
		ctx = from.life
	}
	result, err := s.Policy.Guard(s.execute)(ctx, c)
	s.logPhase(c, totalPhase, start, err)
	return result, err
}

func (s *Server) execute(ctx context.Context, c *op.Call) (op.Result, error) {
	start := time.Now()
	result, err := op.Run(ctx, c)
	s.logPhase(c, "operation_execution", start, err)
	return result, err
}
