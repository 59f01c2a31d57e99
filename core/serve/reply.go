package serve

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/op"
)

// replyWriter starts the client's time to read when there is something to
// read, however long the call took, and remembers what was answered.
type replyWriter struct {
	http.ResponseWriter
	patience time.Duration

	status  int
	opening []byte // of the body
}

func (w *replyWriter) WriteHeader(status int) {
	w.status = status
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.patience)) // if the connection is gone, so says the write
	w.ResponseWriter.WriteHeader(status)
}

func (w *replyWriter) Write(p []byte) (int, error) {
	if w.status == 0 {
		w.WriteHeader(http.StatusOK)
	}
	if w.opening == nil {
		w.opening = append(w.opening, p[:min(len(p), 512)]...)
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets an [http.ResponseController] flush.
func (w *replyWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// reason returns the message of an error that was sent as JSON-RPC or as text.
func (w *replyWriter) reason() string {
	return cmp.Or(gjson.GetBytes(w.opening, "error.message").Str, strings.TrimSpace(string(w.opening)))
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that is gone needs no answer
}

func writeEnvelope(w http.ResponseWriter, status int, code op.Code, message string) {
	body, _ := op.Encode(nil, op.Errorf(code, "%s", message), op.Meta{}) // strings always encode
	writeJSON(w, status, body)
}
