package serve

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"log/slog"
	"sync/atomic"
	"time"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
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

// totalPhase is the whole of a call, guards included. The others are detail.
const totalPhase = "total"

func (s *Server) logPhase(c *op.Call, phase string, start time.Time, failure error) {
	level := slog.LevelDebug
	if phase == totalPhase {
		level = slog.LevelInfo
	}
	if s.Log == nil || !s.Log.Enabled(context.Background(), level) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 8),
		slog.String("correlation_id", c.Meta.CorrelationID), slog.String("tool_name", forLog(c.Op.Name())),
		slog.String("phase", phase), slog.String("status", op.Status(failure)),
		slog.Float64("elapsed_ms", float64(time.Since(start).Microseconds())/1000))
	if c.Client != "" {
		attrs = append(attrs, slog.String("client", c.Client))
	}
	if failure != nil {
		e := op.AsError(failure)
		attrs = append(attrs, slog.String("error_code", string(e.Code)), slog.String("cause", forLog(e.Message)))
	}
	s.Log.LogAttrs(context.Background(), level, "mcp_tool_phase", attrs...)
}

func forLog(s string) string {
	s, _ = secret.Mask(s)
	return text.Clip(s, 500)
}

// refusal is a message that was turned away before it became a call.
type refusal struct {
	Reason  string `json:"message"`
	Status  int    `json:"http_status,omitempty"`
	Address string `json:"remote_address,omitempty"`
	// Skipped is how many refusals before this one went unrecorded.
	Skipped int64 `json:"skipped,omitempty"`

	client string
	params []byte
}

// refused records r. The message is refused whether or not that works.
func (s *Server) refused(r refusal) {
	if s.Log != nil {
		s.Log.Warn("mcp_request_refused", "cause", forLog(r.Reason), "http_status", r.Status, "remote_address", r.Address, "skipped", r.Skipped)
	}
	if s.Policy.Audit == nil {
		return
	}
	response, _ := op.Marshal(r) // strings and numbers always encode
	event := audit.Event{Kind: audit.Refusal, Status: "error", Tool: toolNameIn(r.params), Client: r.client, Request: r.params, Response: response}
	if err := s.Policy.Audit.Append(event); err != nil {
		slog.Error("audit_failed", "cause", err)
	}
}
