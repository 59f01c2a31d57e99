package serve

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/op"
)

// pipe is a client of a server on stdio, past the handshake.
type pipe struct {
	t       *testing.T
	in      io.WriteCloser
	replies chan gjson.Result // closed when the server has returned
	signal  context.CancelFunc
}

func connect(t *testing.T, s *Server) *pipe { return connectWith(t, s, initialize) }

func connectWith(t *testing.T, s *Server, handshake string) *pipe {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	ctx, signal := context.WithCancel(t.Context())
	p := &pipe{t, inW, make(chan gjson.Result, 4096), signal}
	go func() { outW.CloseWithError(s.Stdio(ctx, inR, outW)) }()
	go func() {
		defer close(p.replies)
		lines := bufio.NewScanner(outR)
		for lines.Scan() {
			p.replies <- gjson.Parse(lines.Text())
		}
		if lines.Err() != nil {
			t.Error(lines.Err())
		}
	}()
	t.Cleanup(func() { p.hangUp() })
	p.ask(handshake)
	p.send(initialized)
	return p
}

func (p *pipe) send(lines ...string) {
	_, err := io.WriteString(p.in, strings.Join(lines, "\n")+"\n")
	must(p.t, err)
}

func (p *pipe) ask(line string) gjson.Result {
	p.send(line)
	return <-p.replies
}

// hangUp ends the input, and returns the remaining replies by their ids.
func (p *pipe) hangUp() map[int64]gjson.Result {
	p.in.Close()
	rest := map[int64]gjson.Result{}
	for reply := range p.replies {
		rest[reply.Get("id").Int()] = reply
	}
	return rest
}

func TestEndOfInputWaitsForPendingCalls(t *testing.T) {
	s, k := newServer(t, "localwrite")
	p := connect(t, s)
	p.send(call(1, "add", `{"text":"slow","pause_ms":30}`), request(2, "tools/list", "{}"))
	_, err := io.WriteString(p.in, call(3, "show", "{}")) // the last line has no end
	must(t, err)
	replies := p.hangUp()
	same(t, len(replies), 3)
	same(t, replies[3].Get(said).Str, "slow")
	same(t, k.written(), "slow")
}

func TestCallThatNeverEndsIsCanceledAfterTheClientLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, k := newServer(t, "localwrite")
		p := connect(t, s)
		p.send(call(1, "wait", "{}"))
		start := time.Now()
		p.hangUp()
		same(t, <-k.ended, context.Canceled)
		same(t, time.Since(start), patience)
	})
}

func TestSignalFinishesTheCallsThatWereTaken(t *testing.T) {
	s, k := newServer(t, "localwrite")
	p := connect(t, s)
	p.send(call(1, "wait", "{}"))
	<-k.started
	p.signal()
	close(k.release)
	same(t, (<-p.replies).Get(said).Str, "released")
	_, open := <-p.replies
	same(t, open, false)
}

func TestBadLinesAreAnsweredRecordedAndSurvived(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	log := audited(t, s)
	p := connect(t, s)
	for i, bad := range []struct{ line, id, code string }{
		{`{"jsonrpc":`, "null", "-32700"},
		{"\xff\x00", "null", "-32700"},
		{strings.Repeat("[", 100_000), "null", "-32700"},
		{`{"id":7,"method":"ping"}`, "7", "-32600"},
		{`{"jsonrpc":"1.0","id":"a","method":"ping"}`, `"a"`, "-32600"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null", "-32600"},
		{`{"jsonrpc":"2.0"}`, "null", "-32600"},
		{`42`, "null", "-32600"},
		{"[" + request(1, "ping", "{}") + "]", "null", "-32600"},
		{`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"add"}}`, "null", "-32600"},
		{call(8, "add", `{"text":"`+strings.Repeat("x", maxLine)+`"}`), "8", "-32600"},
		{request(9, methodCallTool, `{"name":5}`), "9", "-32602"},
		{`{"jsonrpc":"2.0","id":10,"method":"tools/call"}`, "10", "-32600"},
	} {
		reply := p.ask(bad.line)
		if reply.Get("id").Raw != bad.id || reply.Get("error.code").Raw != bad.code {
			t.Errorf("%.60q got %s", bad.line, reply)
		}
		same(t, log(`#(event_type=="mcp_request_refused")#|#`), fmt.Sprint(i+1))
	}
	p.send("", "  \r", `{"jsonrpc":"2.0","id":99,"result":{}}`, `{"jsonrpc":"2.0","method":"notifications/unheard"}`)
	same(t, p.ask("\ufeff"+request(1, "ping", "{}")+"\r").Get("result").Raw, "{}")
}

func TestFailuresAreToolErrorsWithACodeAndARecord(t *testing.T) {
	s, _ := newServer(t, "readonly")
	log := audited(t, s)
	p := connect(t, s)
	for i, bad := range []struct{ tool, args, code string }{
		{"fail", `{}`, "INTERNAL_ERROR"},
		{"panic", `{}`, "INTERNAL_ERROR"},
		{"show", `{"pause_ms":"soon"}`, "INVALID_INPUT"},
		{"show", `{"txet":"a"}`, "INVALID_INPUT"},
		{"show", `[1]`, "INVALID_INPUT"},
		{"add", `{}`, "PERMISSION_DENIED"},
		{"absent", `{}`, "UNKNOWN_TOOL"},
	} {
		reply := p.ask(call(1, bad.tool, bad.args))
		same(t, reply.Get("result.isError").Bool(), true)
		same(t, reply.Get(errorCode).Str, bad.code)
		same(t, reply.Get("result.content.0.text").Str, reply.Get("result.structuredContent").Raw)
		same(t, log(fmt.Sprint(i, ".tool_name")), bad.tool)
		same(t, log(fmt.Sprint(i, ".response.error_code")), bad.code)
		same(t, log(fmt.Sprint(i, ".request.correlation_id")), reply.Get("result.structuredContent.correlation_id").Str)
	}
	same(t, log("2.request.pause_ms"), "soon")
}

func TestPanicOutsideAnOperationFailsOnlyTheCall(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	p := connect(t, s)
	same(t, p.ask(call(1, "unprintable", "{}")).Get("error.code").Int(), -32603)
	same(t, p.ask(call(2, "add", "{}")).Get(said).Str, "added")
}

func TestPipelinedCallsKeepTheirOrder(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	p := connect(t, s)
	var want []string
	for i := 1; i <= maxPending+50; i++ {
		want = append(want, fmt.Sprint(i))
		p.send(call(i, "add", fmt.Sprintf(`{"text":"%d","pause_ms":%d}`, i, max(10-i, 0))))
	}
	p.send(call(-1, "show", "{}"), call(-2, "add", `{"text":"later"}`))
	same(t, p.hangUp()[-1].Get(said).Str, strings.Join(want, " "))
}

func TestCancellation(t *testing.T) {
	s, k := newServer(t, "localwrite")
	p := connect(t, s)
	p.send(call(1, "wait", "{}"), call(2, "add", `{"text":"dropped"}`), call(3, "add", `{"text":"kept"}`))
	<-k.started
	same(t, p.ask(request(4, "ping", "{}")).Get("id").Int(), 4)
	same(t, p.ask(call(3, "show", "{}")).Get("error.code").Int(), -32600) // that id is in use
	p.send(cancellation(2), cancellation(77), cancellation(1))
	same(t, <-k.ended, context.Canceled)
	replies := p.hangUp()
	same(t, len(replies), 1)
	same(t, replies[3].Get(said).Str, "added")
	same(t, k.written(), "kept")
}

func TestOnlyWhatIsAdvertisedIsAnswered(t *testing.T) {
	s, _ := newServer(t, "readonly")
	p := connect(t, s)
	for method, params := range map[string]string{
		"prompts/list": "{}", "resources/list": "{}", "resources/templates/list": "{}", "logging/setLevel": `{"level":"debug"}`, "no/such": "{}",
	} {
		same(t, p.ask(request(1, method, params)).Get("error.code").Int(), -32601)
	}
	same(t, p.ask(request(1, "tools/list", "{}")).Get("result.tools.#.name").Raw, `["choose","fail","panic","repeat","show","unprintable"]`)
	discover := request(1, "server/discover", "{"+statelessMeta+"}")
	same(t, p.ask(discover).Get("result.capabilities").Raw, `{"tools":{}}`)
}

func TestPromptsAndResourcesPassTheGuards(t *testing.T) {
	echo := tool("", op.Read, func(_ context.Context, _ *op.Call, in *note) (string, error) { return "about " + in.Text, nil })
	s, _ := newServer(t, "readonly", op.Toolset{
		Name:      "documents",
		Prompts:   []op.Prompt{{Name: "brief", Op: echo}},
		Resources: []op.Resource{{Name: "topic", URI: "kit://topics/{text}", Op: echo}},
	})
	log := audited(t, s)
	p := connect(t, s)
	same(t, p.ask(request(1, "prompts/get", `{"name":"brief","arguments":{"text":"a"}}`)).Get("result.messages.0.content.text").Str, "about a\n")
	same(t, p.ask(request(2, "resources/read", `{"uri":"kit://topics/b"}`)).Get("result.contents.0.text").Str, "about b\n")
	same(t, p.ask(request(3, "prompts/get", `{"name":"brief","arguments":{"x":"a"}}`)).Get("error.code").Int(), -32602)
	same(t, log("#.status"), `["success","success","error"]`)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(call(1, "add", `{"text":"a"}`)))
	f.Add([]byte(`{"id":1e,"params":{"name":"\ud800`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, fault := decode(trim(data)); fault != nil && !gjson.ValidBytes(errorReply(data, fault)) {
			t.Errorf("the reply to %q is not JSON", data)
		}
		toolNameIn(paramsOf(data))
	})
}
