package serve

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/auth"
)

const statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"test","version":"0"}}`

// site is a server on loopback.
type site struct {
	t       *testing.T
	address string
	stop    func() error // returns when the server has
}

func listen(t *testing.T, s *Server, change func(*HTTPSettings)) *site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	settings := HTTPSettings{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, MaxBody: 1 << 20, ClientTimeout: 10, CallTimeout: 10, ShutdownTimeout: 10}
	if change != nil {
		change(&settings)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.HTTP(ctx, listener, settings) }()
	at := &site{t, listener.Addr().String(), sync.OnceValue(func() error { cancel(); return <-done })}
	t.Cleanup(func() { must(t, at.stop()) })
	return at
}

type answer struct {
	gjson.Result
	status int
	header http.Header
}

// do takes headers as names and values in turn. A request that fails has status 0.
func (at *site) do(ctx context.Context, method, path, body string, headers ...string) answer {
	req, _ := http.NewRequestWithContext(ctx, method, "http://"+at.address+path, strings.NewReader(body))
	req.Close = true
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return answer{}
	}
	defer resp.Body.Close()
	content, _ := io.ReadAll(resp.Body)
	return answer{gjson.ParseBytes(content), resp.StatusCode, resp.Header}
}

func (at *site) post(body string, headers ...string) answer {
	return at.do(at.t.Context(), http.MethodPost, endpointPath, body, headers...)
}

func (at *site) later(body string, headers ...string) <-chan answer {
	done := make(chan answer, 1)
	go func() { done <- at.post(body, headers...) }()
	return done
}

func (at *site) stateless(ctx context.Context, tool, args string) answer {
	body := request(1, methodCallTool, fmt.Sprintf(`{"name":%q,"arguments":%s,%s}`, tool, args, statelessMeta))
	return at.do(ctx, http.MethodPost, endpointPath, body, versionHeader, statelessRevision, "Mcp-Method", methodCallTool, "Mcp-Name", tool)
}

// open starts a request by hand, and leaves the rest of it to the test.
func (at *site) open(framing, body string) net.Conn {
	conn, err := net.Dial("tcp", at.address)
	must(at.t, err)
	at.t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: */*\r\n%s%s", framing, body)
	return conn
}

func length(n int) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n", n) }

func statusLine(conn net.Conn) string {
	line, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.TrimSpace(line)
}

func TestSessionsKeepTheirOwnState(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	at := listen(t, s, nil)
	a, b := at.post(initialize).header.Get(sessionHeader), at.post(initialize).header.Get(sessionHeader)
	choose := func(session, text string) answer {
		return at.post(call(1, "choose", `{"text":"`+text+`"}`), sessionHeader, session)
	}
	same(t, at.post(initialized, sessionHeader, a).status, http.StatusAccepted)
	choose(a, "a")
	choose(b, "b")
	same(t, choose(a, "!").Get(said).Str, "a!")
	same(t, choose(b, "?").Get(said).Str, "b?")
	for range 2 {
		same(t, choose("", "alone").Get(said).Str, "alone")
		same(t, at.stateless(t.Context(), "choose", `{"text":"alone"}`).Get(said).Str, "alone")
	}
	same(t, at.do(t.Context(), http.MethodGet, endpointPath, "", sessionHeader, a).status, http.StatusMethodNotAllowed)
	same(t, at.do(t.Context(), http.MethodDelete, endpointPath, "", sessionHeader, a).status, http.StatusNoContent)
	same(t, choose(a, "").status, http.StatusNotFound)
	same(t, choose(b, "").Get(said).Str, "b?")
}

func TestCancellationOverHTTP(t *testing.T) {
	s, k := newServer(t, "localwrite")
	at := listen(t, s, nil)
	mine, other := at.post(initialize).header.Get(sessionHeader), at.post(initialize).header.Get(sessionHeader)
	waiting := at.later(call(5, "wait", "{}"), sessionHeader, mine)
	<-k.started
	at.post(cancellation(5), sessionHeader, other)
	same(t, len(k.ended), 0)
	at.post(cancellation(5), sessionHeader, mine)
	same(t, (<-waiting).Get(errorCode).Str, "CANCELED")
	<-k.ended

	// Hanging up cancels in the stateless revision, and in no other.
	ctx, hangUp := context.WithCancel(t.Context())
	go at.stateless(ctx, "wait", "{}")
	go at.do(ctx, http.MethodPost, endpointPath, call(6, "wait", "{}"), sessionHeader, mine)
	<-k.started
	<-k.started
	hangUp()
	same(t, <-k.ended, context.Canceled)
	close(k.release)
	same(t, <-k.ended, nil)
}

func TestCallHasItsOwnDeadline(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	at := listen(t, s, func(h *HTTPSettings) { h.ClientTimeout, h.CallTimeout = 0.2, 0.4 })
	same(t, at.stateless(t.Context(), "wait", "{}").Get(errorCode).Str, "TIMEOUT")
}

func TestShutdownFinishesWhatIsInFlight(t *testing.T) {
	s, k := newServer(t, "localwrite")
	at := listen(t, s, nil)
	waiting := at.later(call(1, "wait", "{}"))
	<-k.started
	go func() { _ = at.stop() }() // the cleanup checks it
	for at.post(initialize).status != 0 {
		time.Sleep(time.Millisecond)
	}
	close(k.release)
	same(t, (<-waiting).Get(said).Str, "released")
}

func TestShutdownCancelsWhatOutlastsIt(t *testing.T) {
	s, k := newServer(t, "localwrite")
	at := listen(t, s, func(h *HTTPSettings) { h.ShutdownTimeout = 0.05 })
	waiting := at.later(call(1, "wait", "{}"))
	<-k.started
	must(t, at.stop())
	same(t, (<-waiting).Get(errorCode).Str, "CANCELED")
}

func TestBadClientsAreShedWhileOthersAreServed(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	at := listen(t, s, func(h *HTTPSettings) { h.ClientTimeout = 0.5 })
	greedy := call(1, "repeat", `{"text":"12345678"}`)
	slowHeader, slowBody, deaf := at.open("X-Slow: ", ""), at.open(length(100), "{"), at.open(length(len(greedy)), greedy)
	for range 2 * maxLargeBodies {
		at.open(length(4*largeBody), strings.Repeat(" ", 2*largeBody))
	}
	at.open(length(100), "{").Close()
	same(t, at.post(call(1, "add", "{}")).Get(said).Str, "added")

	same(t, statusLine(at.open(length(1<<30), "")), "HTTP/1.1 413 Request Entity Too Large")
	same(t, statusLine(slowBody), "HTTP/1.1 408 Request Timeout")
	_, err := io.Copy(io.Discard, slowHeader)
	must(t, err) // the server has closed it
	endless := at.open("Transfer-Encoding: chunked\r\n\r\n", "")
	go fmt.Fprintf(endless, "%x\r\n%s\r\n", 1<<20+1, strings.Repeat(" ", 1<<20+1))
	same(t, statusLine(endless), "HTTP/1.1 413 Request Entity Too Large")
	same(t, at.post(call(1, "add", `{"text":"`+strings.Repeat("x", 8*largeBody)+`"}`)).Get(said).Str, "added")

	must(t, at.stop())
	if n, _ := io.Copy(io.Discard, deaf); n >= 16<<20 {
		t.Errorf("a client that did not read was waited for: it got %d bytes", n)
	}
}

func TestHostAndOrigin(t *testing.T) {
	s, _ := newServer(t, "localwrite")
	at := listen(t, s, func(h *HTTPSettings) {
		h.Hosts, h.Origins, h.Resource = []string{"MCP.example.com"}, []string{"https://app.example.com/"}, "https://public.example.com/mcp"
	})
	for _, c := range []struct {
		host, origin string
		status       int
	}{
		{"localhost:1", "", 200},
		{"[::1]:1", "", 200},
		{"mcp.example.com.:443", "", 200},
		{"public.example.com", "https://public.example.com", 200},
		{"localhost", "https://app.example.com", 200},
		{"other.example.com", "", 403},
		{"other.example.com", "http://other.example.com", 403},
		{"localhost.example.com", "", 403},
		{"localhost:1", "http://localhost:2", 403},
		{"localhost", "http://app.example.com", 403},
		{"localhost", "null", 403},
	} {
		if got := at.post(initialize, "Host", c.host, "Origin", c.origin); got.status != c.status {
			t.Errorf("%+v got %d: %s", c, got.status, got)
		}
	}
	preflight := at.do(t.Context(), http.MethodOptions, endpointPath, "", "Origin", "https://app.example.com")
	same(t, preflight.header.Get("Access-Control-Allow-Origin"), "https://app.example.com")
}

func TestRefusalsOverHTTPAreRecorded(t *testing.T) {
	s, k := newServer(t, "localwrite")
	log := audited(t, s)
	at := listen(t, s, func(h *HTTPSettings) { h.Settings = auth.Settings{Mode: "token", Token: "open-sesame"} })
	token := []string{"Authorization", "Bearer open-sesame"}

	denied := at.post(call(1, "add", `{"text":"no"}`), "Authorization", "Bearer guess")
	same(t, denied.Get("error").Str, "invalid_token")
	_, metadata, _ := strings.Cut(strings.TrimSuffix(denied.header.Get("WWW-Authenticate"), `"`), at.address)
	same(t, at.do(t.Context(), http.MethodGet, metadata, "").Get("resource").Str, "http://"+at.address+"/mcp")
	same(t, at.do(t.Context(), http.MethodGet, healthPath, "").status, http.StatusOK)

	same(t, at.post("{", token...).Get("error.code").Int(), -32700)
	same(t, at.post(request(1, methodCallTool, `{"name":5}`), token...).Get("error.code").Int(), -32602)
	at.post(call(1, "add", `{"text":"no"}`), append(token, sessionHeader, "gone")...)
	at.post(call(1, "add", `{"text":"yes"}`), token...)
	same(t, k.written(), "yes")
	same(t, log("#.response.http_status"), "[401,400,200,404]")
	same(t, log("#.status"), `["error","error","error","error","started","success"]`)
	same(t, log("3.tool_name")+" by "+log("3.client"), "add by token")

	for range 200 {
		at.post(initialize)
	}
	if lines := gjson.Parse(log("#")).Int(); lines > 100 {
		t.Errorf("strangers grew the log to %d lines", lines)
	}
}
