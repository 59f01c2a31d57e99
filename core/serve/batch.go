package serve

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	// unbatchedRevision is the first that has no batches. In the one before, a
	// server must take them.
	unbatchedRevision = "2025-06-18"
	maxBatch          = 100
)

func isBatch(data []byte) bool { return bytes.HasPrefix(data, []byte("[")) && json.Valid(data) }

// splitBatch returns the messages of a batch from a client of some revision.
func splitBatch(data []byte, revision string) (messages [][]byte, _ *jsonrpc.Error) {
	if revision >= unbatchedRevision {
		return nil, invalidRequest("revision %.20s has no batches; send one message at a time", revision)
	}
	for _, item := range gjson.ParseBytes(data).ForEach {
		if item.Get("method").Str == methodInitialize {
			return nil, invalidRequest("initialize cannot be part of a batch")
		}
		if messages = append(messages, []byte(item.Raw)); len(messages) > maxBatch {
			break
		}
	}
	if len(messages) == 0 || len(messages) > maxBatch {
		return nil, invalidRequest("a batch has 1 to %d messages", maxBatch)
	}
	return messages, nil
}

// joinReplies returns the reply to a batch, which is nil if none of its messages got one.
func joinReplies(replies [][]byte) []byte {
	if replies = slices.DeleteFunc(replies, func(reply []byte) bool { return len(reply) == 0 }); len(replies) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(replies, []byte(",")), []byte("]"))
}

// acceptBatch takes a batch over stdio. Its calls queue like any others, and
// the last to end sends all the replies.
func (c *lineConn) acceptBatch(line []byte) {
	messages, fault := splitBatch(line, c.revision)
	if fault != nil {
		c.refuse(line, fault, c.writeLine)
		return
	}
	replies := make([][]byte, len(messages))
	var answered atomic.Int32
	for i, message := range messages {
		c.accept(message, func(reply []byte) error {
			if replies[i] = reply; int(answered.Add(1)) < len(replies) {
				return nil
			}
			return c.writeLine(joinReplies(replies))
		})
	}
}

// postBatch answers the messages of a batch over HTTP, one after another.
func (f *front) postBatch(w *replyWriter, r *http.Request, client string, body []byte) {
	messages, fault := splitBatch(body, r.Header.Get(versionHeader))
	if fault != nil {
		f.refuse(w, r, client, body, http.StatusBadRequest, fault)
		return
	}
	replies := make([][]byte, len(messages))
	for i, message := range messages {
		held := &heldReply{header: http.Header{}}
		one := &replyWriter{ResponseWriter: held}
		f.answer(one, r, client, message)
		switch {
		case one.status == http.StatusNotFound && i == 0: // the client must learn that its session has ended
			writeJSON(w, one.status, held.Bytes())
			return
		case held.Len() > 0 && !json.Valid(held.Bytes()): // the SDK refuses some messages in plain text
			replies[i] = errorReply(message, invalidRequest("%s", one.reason()))
		default:
			replies[i] = held.Bytes()
		}
	}
	if reply := joinReplies(replies); reply != nil {
		writeJSON(w, http.StatusOK, reply)
	} else {
		w.WriteHeader(http.StatusAccepted)
	}
}

// heldReply keeps the reply to one message of a batch.
type heldReply struct {
	bytes.Buffer
	header http.Header
}

func (h *heldReply) Header() http.Header { return h.header }

func (*heldReply) WriteHeader(int) {}
