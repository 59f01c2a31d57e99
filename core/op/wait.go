package op

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"
)

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// RetryAfter says how long to wait, in the details and, unless it has one, in the hint.
func (e *Error) RetryAfter(wait time.Duration) *Error {
	type details struct {
		Seconds int `json:"retry_after_seconds"`
	}
	seconds := int(math.Ceil(wait.Seconds()))
	e.Hint = cmp.Or(e.Hint, fmt.Sprintf("try again in %d s", seconds))
	return e.With(details{seconds})
}
