package guard

import (
	"context"
	"log/slog"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// AuditFailed is the code of a call that could not be recorded.
const AuditFailed op.Code = "AUDIT_FAILED"

// recordIntent puts a write on record before it starts, so that none can
// happen unrecorded, whatever becomes of the disk or the process.
func recordIntent(log *audit.Log, next op.Handler) op.Handler {
	return func(ctx context.Context, c *op.Call) (op.Result, error) {
		if c.Effect() != op.Read {
			if err := record(log, c, audit.Event{Kind: audit.Intent, Status: "started"}); err != nil {
				return nil, err
			}
		}
		return next(ctx, c)
	}
}

// recordOutcome records every call. A read that cannot be recorded is withheld.
// A write keeps its answer: it is on record already, and to call it failed
// would have it made twice.
func recordOutcome(log *audit.Log, next op.Handler) op.Handler {
	return func(ctx context.Context, c *op.Call) (op.Result, error) {
		result, failure := next(ctx, c)
		event := audit.Event{Kind: audit.Call, Status: op.Status(failure)}
		event.Response, _ = op.Encode(result, failure, c.Meta) // the server reports a result that has no encoding
		if err := record(log, c, event); err != nil && c.Effect() == op.Read {
			return nil, err
		}
		return result, failure
	}
}

func record(log *audit.Log, c *op.Call, event audit.Event) error {
	event.Tool, event.Client, event.Request = c.Op.Name(), c.Client, c.Arguments
	if filled, err := op.Marshal(c.Input); err == nil && c.Invalid == nil {
		event.Request = filled
	}
	event.Context, _ = op.Marshal(c.Meta) // strings always encode
	if err := log.Append(event); err != nil {
		slog.Error("audit_failed", "correlation_id", c.Meta.CorrelationID, "cause", err)
		return op.Errorf(AuditFailed, "the call is refused, because the audit log cannot be written").
			Hintf("nothing changed; whoever runs the server will find the cause in its log")
	}
	return nil
}
