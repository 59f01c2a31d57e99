package serve

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var batchingInitialize = strings.Replace(initialize, "2025-11-25", "2025-03-26", 1)

func batchOf(messages ...string) string { return "[" + strings.Join(messages, ", ") + "]" }

var mixedBatch = batchOf(call(1, "add", `{"text":"first","pause_ms":20}`), initialized, "42", request(2, "unheard", "{}"), call(3, "show", "{}"))

func checkMixedBatch(t *testing.T, reply gjson.Result) {
	t.Helper()
	same(t, reply.Get("#.id").Raw, "[1,null,2,3]")
	same(t, reply.Get("#.error.code|#").Int(), 2)
	same(t, reply.Get("3."+said).Str, "first")
}

var badBatches = []string{"[]", batchOf(batchingInitialize), batchOf(slices.Repeat([]string{initialized}, maxBatch+1)...)}

func TestBatchOverStdio(t *testing.T) {
	s, k := newServer(t, "localwrite")
	p := connectWith(t, s, batchingInitialize)
	checkMixedBatch(t, p.ask(mixedBatch))
	for _, bad := range badBatches {
		same(t, p.ask(bad).Get("error.code").Int(), -32600)
	}

	// Neither notifications nor canceled calls are answered, or hold up the rest.
	p.send(batchOf(initialized), batchOf(call(4, "wait", "{}"), call(5, "add", `{"text":"never"}`), call(6, "show", "{}")))
	<-k.started
	reply := p.ask(batchOf(cancellation(5), cancellation(4)))
	same(t, reply.Get("#.id").Raw, "[6]")
	same(t, k.written(), "first")
}

func TestBatchOverHTTP(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	log := audited(t, s)
	at := listen(t, s, nil)
	session := at.post(batchingInitialize).header.Get(sessionHeader)
	checkMixedBatch(t, at.post(mixedBatch, sessionHeader, session).Result)
	same(t, log(`#(event_type=="mcp_tool_call")#.tool_name`), `["add","show"]`)
	same(t, at.post(batchOf(initialized), sessionHeader, session).status, http.StatusAccepted)
	same(t, at.post(mixedBatch, sessionHeader, "ended").status, http.StatusNotFound)
	same(t, at.post(mixedBatch, versionHeader, unbatchedRevision).status, http.StatusBadRequest)
	for _, bad := range badBatches {
		same(t, at.post(bad).status, http.StatusBadRequest)
	}
}
