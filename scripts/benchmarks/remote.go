package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const requestStart = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + loadToken +
	"\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"

// serveHTTP starts a server on loopback, with a token, and waits until it answers.
func (r *repo) serveHTTP(flags ...string) (server *exec.Cmd, address string) {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	check(free.Close())
	address = free.Addr().String()
	_, port, _ := strings.Cut(address, ":")
	server = r.command("git-gcc", append([]string{"mcp", "--transport", "streamable-http", "--port", port, "--auth-mode", "token"}, flags...)...)
	server.Env = slices.Concat(r.env, []string{"GCC_MCP_AUTH_TOKEN=" + loadToken})
	server.Stderr = must(os.Create(filepath.Join(r.bin, "..", "server.log")))
	check(server.Start())
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if resp, err := http.Get("http://" + address + "/healthz"); err == nil {
			check(resp.Body.Close())
			return server, address
		} else if time.Since(start) > 10*time.Second {
			log.Panic(err)
		}
	}
}

// stop ends a server as Ctrl-C would.
func stop(server *exec.Cmd) {
	check(server.Process.Signal(os.Interrupt))
	check(server.Wait())
}

// remote is [client] for HTTP, on one connection of its own.
type remote struct {
	conn    net.Conn
	replies *bufio.Reader
	session string // empty in the stateless revision
	calls   int
	reply   bytes.Buffer // the last one
}

func dialHTTP(address string, stateless bool) *remote {
	r := &remote{conn: must(net.Dial("tcp", address))}
	if r.replies = bufio.NewReaderSize(r.conn, 64<<10); !stateless {
		header, _ := r.post("", `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}}`)
		r.session = "Mcp-Protocol-Version: 2025-11-25\r\nMcp-Session-Id: " + header.Get("Mcp-Session-Id") + "\r\n"
		r.post(r.session, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return r
}

func (r *remote) post(headers, body string) (http.Header, []byte) {
	must(fmt.Fprintf(r.conn, "%s%sContent-Length: %d\r\n\r\n%s", requestStart, headers, len(body), body))
	resp := must(http.ReadResponse(r.replies, nil)) //nolint:bodyclose // closed below
	defer resp.Body.Close()
	r.reply.Reset()
	must(r.reply.ReadFrom(resp.Body))
	return resp.Header, r.reply.Bytes()
}

func (r *remote) call(tool string, args any) []byte {
	headers, meta := r.session, ""
	if r.calls++; headers == "" {
		headers = "Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: " + tool + "\r\n"
		meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	_, reply := r.post(headers, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`,
		r.calls, tool, must(json.Marshal(args)), meta))
	if !bytes.Contains(reply, []byte(`"structuredContent":{"status":"success"`)) {
		log.Panicf("%s: %s", tool, reply)
	}
	return reply
}

// pester starts clients that send too much, stall or vanish, twenty a second.
// The function that it returns stops that, checks that the server has closed
// every one that stayed, and gives their number.
func (l *load) pester() (shed func() int64) {
	const tooLarge = 5 << 20
	requests := []struct {
		text   string
		vanish bool
	}{
		{text: requestStart + fmt.Sprintf("Content-Length: %d\r\n\r\n", tooLarge)},
		{text: requestStart + fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s", tooLarge, strings.Repeat(" ", tooLarge))},
		{text: requestStart},
		{text: requestStart + "Content-Length: 100\r\n\r\n{"},
		{text: requestStart + "Content-Length: 100\r\n\r\n{", vanish: true},
	}
	var pests sync.WaitGroup
	var count atomic.Int64
	var stopped atomic.Bool
	pests.Go(func() {
		for i := 0; !stopped.Load(); i++ {
			request, conn := requests[i%len(requests)], must(net.Dial("tcp", l.address))
			pests.Go(func() {
				defer conn.Close()
				check(conn.SetDeadline(time.Now().Add(time.Minute)))
				_, _ = io.WriteString(conn, request.text) // the server may hang up first
				if count.Add(1); request.vanish {
					return
				}
				if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
					log.Panicf("the server kept a bad client for a minute: %.200q", request.text)
				}
			})
			time.Sleep(50 * time.Millisecond)
		}
	})
	return func() int64 {
		stopped.Store(true)
		pests.Wait()
		return count.Load()
	}
}

func countLines(path, holding string) (n int) {
	f := must(os.Open(path))
	defer f.Close()
	lines := bufio.NewScanner(f)
	for lines.Buffer(nil, 16<<20); lines.Scan(); {
		if bytes.Contains(lines.Bytes(), []byte(holding)) {
			n++
		}
	}
	check(lines.Err())
	return n
}
