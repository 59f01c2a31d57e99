package serve

import (
	"context"
	"log/slog"
	"time"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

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
