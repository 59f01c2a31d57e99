package guard

import (
	"sync"
	"time"

	"gcc-toolkit/core/op"
)

// Rates are the settings of a server's rate limits. Zero is no limit.
type Rates struct {
	CallsPerMinute  int `json:"rate_limit_per_minute" env:"GCC_MCP_RATE_LIMIT_PER_MINUTE" min:"0" help:"the most calls a minute, from all clients together"`
	RemotePerMinute int `json:"remote_writes_per_minute" env:"GCC_MCP_REMOTE_WRITES_PER_MINUTE" min:"0" help:"the most remote writes a minute"`
	RemotePerHour   int `json:"remote_writes_per_hour" env:"GCC_MCP_REMOTE_WRITES_PER_HOUR" min:"0" help:"the most remote writes an hour"`
}

// Limits counts calls in sliding windows. A call that it refuses does not count.
type Limits struct {
	mu      sync.Mutex
	windows []*window
}

type window struct {
	limit int
	span  time.Duration
	from  op.Effect // the mildest effect that counts
	what  string
	calls []time.Time // oldest first
}

// Limits returns the limits for r, or nil if it sets none.
func (r Rates) Limits() *Limits {
	if r == (Rates{}) {
		return nil
	}
	return &Limits{windows: []*window{
		{limit: r.RemotePerHour, span: time.Hour, from: op.RemoteWrite, what: "remote writes an hour"},
		{limit: r.RemotePerMinute, span: time.Minute, from: op.RemoteWrite, what: "remote writes a minute"},
		{limit: r.CallsPerMinute, span: time.Minute, from: op.Read, what: "calls a minute"},
	}}
}

func (l *Limits) take(effect op.Effect) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	var counting []*window
	for _, w := range l.windows {
		if w.limit == 0 || effect < w.from {
			continue
		}
		if err := w.check(now); err != nil {
			return err
		}
		counting = append(counting, w)
	}
	for _, w := range counting {
		w.calls = append(w.calls, now)
	}
	return nil
}

func (w *window) check(now time.Time) error {
	for len(w.calls) > 0 && now.Sub(w.calls[0]) >= w.span {
		w.calls = w.calls[1:]
	}
	if len(w.calls) < w.limit {
		return nil
	}
	return op.Errorf(op.RateLimited, "the limit of %d %s is reached", w.limit, w.what).RetryAfter(w.span - now.Sub(w.calls[0]))
}
