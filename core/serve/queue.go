package serve

import (
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"gcc-toolkit/core/op"
)

const (
	// maxPending calls are held before the client is made to wait.
	maxPending = 1024
	// patience is how long a call may run on after the client has hung up.
	patience = 30 * time.Second
)

// order is how a call may overlap with those sent before it.
type order int

const (
	unordered order = iota // pings, lists, and reads that may wait long on a network
	reading                // after earlier writes, except those that overlap
	writing                // after earlier reads and writes
)

type pending struct {
	request                     *jsonrpc.Request
	send                        sender
	order                       order
	started, canceled, replying bool
}

// queue hands messages to the SDK, which would run them all at once, in an
// order that keeps "add" ahead of "commit".
type queue struct {
	tools map[string]*op.Op

	mu      sync.Mutex
	changed sync.Cond
	calls   []*pending        // unanswered, in the order sent
	ready   []jsonrpc.Message // for the SDK to take
	hungUp  *time.Timer       // set at the end of input
	closed  bool
}

func newQueue(tools map[string]*op.Op) *queue {
	q := &queue{tools: tools}
	q.changed.L = &q.mu
	return q
}

// update changes the queue, then starts the calls whose turn has come.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	earlier := unordered
	for _, call := range q.calls {
		blocked := call.order == reading && earlier == writing || call.order == writing && earlier != unordered
		if !call.started && !blocked {
			call.started = true
			q.ready = append(q.ready, call.request)
		}
		earlier = max(earlier, call.order)
	}
	q.changed.Broadcast()
}

// pass hands on a message that gets no reply. A cancellation silences a call
// that has started, and drops and returns one that has not.
func (q *queue) pass(msg jsonrpc.Message) (dropped *pending) {
	q.update(func() {
		q.ready = append(q.ready, msg)
		request, _ := msg.(*jsonrpc.Request)
		if request == nil || request.Method != methodCancelled {
			return
		}
		if i := q.find(canceledID(request.Params)); i >= 0 {
			if q.calls[i].canceled = true; !q.calls[i].started {
				dropped = q.calls[i]
				q.calls = slices.Delete(q.calls, i, i+1)
			}
		}
	})
	return dropped
}

// add queues a call, and waits while too many are pending.
func (q *queue) add(request *jsonrpc.Request, send sender) (err error) {
	call := &pending{request: request, send: send, order: q.orderOf(request)}
	q.update(func() {
		for len(q.calls) >= maxPending && !q.closed {
			q.changed.Wait()
		}
		switch {
		case q.hungUp != nil:
			err = errors.New("the server is stopping")
		case q.find(request.ID) >= 0:
			err = errors.New("its id belongs to a call that is still running")
		default:
			q.calls = append(q.calls, call)
		}
	})
	return err
}

func (q *queue) orderOf(request *jsonrpc.Request) order {
	if request.Method == "prompts/get" || request.Method == "resources/read" {
		return reading
	}
	if request.Method != methodCallTool {
		return unordered
	}
	switch o := q.tools[toolNameIn(request.Params)]; {
	case o == nil, o.Effect == op.Read && o.OpenWorld:
		return unordered
	case o.Effect == op.Read, o.Overlaps:
		return reading
	}
	return writing
}

func (q *queue) find(id jsonrpc.ID) int {
	return slices.IndexFunc(q.calls, func(call *pending) bool { return call.request.ID == id && !call.replying })
}

// reply returns the call that a response answers, or nil. Its id is free from
// here on, as the client may reuse it the moment that the response arrives.
func (q *queue) reply(id jsonrpc.ID) *pending {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := q.find(id)
	if i < 0 {
		return nil
	}
	q.calls[i].replying = true
	return q.calls[i]
}

func (q *queue) answered(call *pending) {
	q.update(func() {
		q.calls = slices.DeleteFunc(q.calls, func(other *pending) bool { return other == call })
		if q.hungUp != nil {
			q.hungUp.Reset(patience)
		}
	})
}

// end says that no more calls will be taken.
func (q *queue) end() {
	q.update(func() {
		if q.hungUp == nil {
			q.hungUp = time.AfterFunc(patience, q.close)
		}
	})
}

func (q *queue) close() { q.update(func() { q.closed = true }) }

// next waits for a message. It gives io.EOF only when nothing is left to answer.
func (q *queue) next() (jsonrpc.Message, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.ready) == 0 || q.closed {
		if q.closed || q.hungUp != nil && len(q.calls) == 0 {
			return nil, io.EOF
		}
		q.changed.Wait()
	}
	msg := q.ready[0]
	q.ready = slices.Delete(q.ready, 0, 1)
	return msg, nil
}
