package serve

import (
	"container/list"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"gcc-toolkit/core/op"
)

const (
	// maxSessions are kept; one more ends the one that was used longest ago.
	maxSessions = 10_000
	// sessionLife is how long a session lasts unused. It is long because an
	// editor left open overnight must still be on its branch in the morning.
	sessionLife = 7 * 24 * time.Hour
)

// session is an HTTP client's state between its requests. The SDK's sessions
// each hold a goroutine and buffers, so they could not be kept for long; this
// one is a few hundred bytes.
type session struct {
	id, owner string
	scope     op.Scope

	// The rest is guarded by the table's lock.
	used    time.Time
	running map[*context.CancelFunc]jsonrpc.ID
	ended   bool
}

// sessions is a table of bounded size. The zero value is ready to use.
type sessions struct {
	mu    sync.Mutex
	byID  map[string]*list.Element
	byUse list.List // of *session, the latest first
}

// start adds a session, and ends those that must make room or have lapsed.
func (t *sessions) start(owner string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for last := t.byUse.Back(); last != nil && (t.byUse.Len() >= maxSessions || lapsed(last)); last = t.byUse.Back() {
		t.remove(last)
	}
	if t.byID == nil {
		t.byID = map[string]*list.Element{}
	}
	s := &session{id: rand.Text(), owner: owner, used: time.Now()}
	t.byID[s.id] = t.byUse.PushFront(s)
	return s.id
}

func lapsed(e *list.Element) bool { return time.Since(e.Value.(*session).used) > sessionLife }

// find returns nil for a session that has ended, or is someone else's.
func (t *sessions) find(id, owner string) *list.Element {
	if e := t.byID[id]; e != nil && e.Value.(*session).owner == owner && !lapsed(e) {
		return e
	}
	return nil
}

// enter lends a session's scope to a request until leave is called. Meanwhile
// the client can stop the request, through cancel.
func (t *sessions) enter(id, owner string, request jsonrpc.ID, cancel context.CancelFunc) (scope *op.Scope, leave func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.find(id, owner)
	if e == nil {
		return nil, nil
	}
	t.byUse.MoveToFront(e)
	s := e.Value.(*session)
	if s.used = time.Now(); s.running == nil {
		s.running = map[*context.CancelFunc]jsonrpc.ID{}
	}
	s.running[&cancel] = request
	return &s.scope, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(s.running, &cancel)
		s.release()
	}
}

// release frees what no request needs any more.
func (s *session) release() {
	if len(s.running) > 0 {
		return
	}
	if s.running = nil; s.ended {
		_ = s.scope.Close() // nobody is left to tell
	}
}

func (t *sessions) cancel(id, owner string, request jsonrpc.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.find(id, owner); e != nil && request.IsValid() {
		for cancel, running := range e.Value.(*session).running {
			if running == request {
				(*cancel)()
			}
		}
	}
}

// end reports whether there was such a session.
func (t *sessions) end(id, owner string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.find(id, owner)
	if e != nil {
		t.remove(e)
	}
	return e != nil
}

func (t *sessions) endAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.byUse.Len() > 0 {
		t.remove(t.byUse.Back())
	}
}

func (t *sessions) remove(e *list.Element) {
	s := t.byUse.Remove(e).(*session)
	delete(t.byID, s.id)
	s.ended = true
	s.release()
}
