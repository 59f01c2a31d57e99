package serve

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"gcc-toolkit/core/op"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// statelessRevision is the first without sessions, in which a client
	// cancels a call by hanging up.
	statelessRevision = "2026-07-28"

	// A body past largeBody waits for one of maxLargeBodies buffers, so that
	// big requests neither exhaust memory nor delay ordinary ones.
	largeBody      = 64 << 10
	maxLargeBodies = 4
)

// post answers a request from a client who has authenticated.
func (f *front) post(w *replyWriter, r *http.Request, client string) {
	f.running.RLock()
	defer f.running.RUnlock()
	body, release, status, fault := f.readBody(w, r)
	defer release()
	switch {
	case fault != nil:
		f.refuse(w, r, client, body, status, fault)
	case isBatch(body):
		f.postBatch(w, r, client, body)
	default:
		f.answer(w, r, client, body)
	}
}

// answer answers one message, and records it if that never reached the guards.
func (f *front) answer(w *replyWriter, r *http.Request, client string, message []byte) {
	from := &peer{name: client, shared: true}
	switch method, status, fault := f.dispatch(w, r, from, message); {
	case fault != nil:
		f.refuse(w, r, client, message, status, fault)
	case !from.heard.Load() && (w.status >= http.StatusBadRequest || method == methodCallTool):
		f.record(w, r, client, message)
	}
}

// refuse answers a message that the SDK must not see.
func (f *front) refuse(w *replyWriter, r *http.Request, client string, message []byte, status int, fault *jsonrpc.Error) {
	writeJSON(w, status, errorReply(message, fault))
	f.record(w, r, client, message)
}

func (f *front) record(w *replyWriter, r *http.Request, client string, message []byte) {
	f.refused(refusal{Reason: w.reason(), Status: w.status, Address: r.RemoteAddr, client: client, params: paramsOf(message)})
}

// readBody returns as much of the body as it has read, even with a fault.
func (f *front) readBody(w *replyWriter, r *http.Request) (body []byte, release func(), status int, fault *jsonrpc.Error) {
	release = func() {}
	if r.ContentLength > f.settings.MaxBody {
		w.Header().Set("Connection", "close")
		return nil, release, http.StatusRequestEntityTooLarge, tooLong(f.settings.MaxBody)
	}
	limited := http.MaxBytesReader(w.ResponseWriter, r.Body, f.settings.MaxBody)
	body, err := io.ReadAll(io.LimitReader(limited, largeBody))
	if len(body) == largeBody {
		select {
		case b := <-f.large:
			release = func() { f.large <- b }
			b.Reset()
			b.Grow(int(f.settings.MaxBody) + bytes.MinRead)
			_, err = b.ReadFrom(io.MultiReader(bytes.NewReader(body), limited))
			body = b.Bytes()
		case <-time.After(w.patience):
			w.Header().Set("Retry-After", "1")
			return body, release, http.StatusServiceUnavailable, invalidRequest("too many large requests are in flight; try again")
		}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return body, release, http.StatusRequestEntityTooLarge, tooLong(f.settings.MaxBody)
	}
	if err != nil {
		return body, release, http.StatusRequestTimeout, invalidRequest("the body did not arrive whole within %s", w.patience)
	}
	return trim(body), release, 0, nil
}

// dispatch gives a message to the SDK, within its session. It returns a fault
// if it has not answered.
func (f *front) dispatch(w *replyWriter, r *http.Request, from *peer, body []byte) (method string, status int, _ *jsonrpc.Error) {
	msg, fault := decode(body)
	if fault != nil {
		return "", http.StatusBadRequest, fault
	}
	request, ok := msg.(*jsonrpc.Request)
	if !ok {
		request = &jsonrpc.Request{} // a response, though we ask nothing
	}
	var cancel context.CancelFunc
	from.life, cancel = context.WithTimeout(f.calls, seconds(f.settings.CallTimeout))
	defer cancel()

	id := r.Header.Get(sessionHeader)
	if r.Header.Get(versionHeader) >= statelessRevision {
		id = ""
		defer context.AfterFunc(r.Context(), cancel)()
	} else if request.Method == methodInitialize {
		id = f.sessions.start(from.name)
		w.Header().Set(sessionHeader, id)
	}
	if id == "" {
		from.session = new(op.Scope)
		defer from.session.Close()
	} else {
		var leave func()
		if from.session, leave = f.sessions.enter(id, from.name, request.ID, cancel); from.session == nil {
			return request.Method, http.StatusNotFound, invalidRequest("the session has ended; initialize a new one")
		}
		defer leave()
		if request.Method == methodCancelled {
			f.sessions.cancel(id, from.name, canceledID(request.Params))
		}
	}
	// The SDK must not return before the call does, even if the client has left.
	r = r.WithContext(withPeer(context.WithoutCancel(r.Context()), from))
	r.Body = io.NopCloser(bytes.NewReader(body))
	f.sdk.ServeHTTP(w, r)
	return request.Method, 0, nil
}
