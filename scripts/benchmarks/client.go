package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os/exec"
	"time"
)

// client speaks MCP over stdio with as little work of its own as it can, so that
// the time is the server's.
type client struct {
	server *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	id     int
}

// connect starts a server and shakes hands with it.
func connect(server *exec.Cmd) *client {
	c := &client{server: server, in: must(server.StdinPipe()), out: bufio.NewReaderSize(must(server.StdoutPipe()), 64<<10)}
	check(server.Start())
	c.request("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)
	must(fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return c
}

func (c *client) request(method, params string) { c.requestAtOnce(1, method, params) }

func (c *client) requestAtOnce(times int, method, params string) {
	for range times {
		c.id++
		must(fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params))
	}
	for range times {
		reply := must(c.out.ReadBytes('\n'))
		if !bytes.Contains(reply, []byte(`"result":`)) || bytes.Contains(reply, []byte(`"isError":true`)) {
			log.Panicf("%s %s: %s", method, params, reply)
		}
	}
}

// call calls a tool with arguments that encode as a JSON object.
func (c *client) call(tool string, args any) { c.callAtOnce(1, tool, args) }

func (c *client) callAtOnce(times int, tool string, args any) {
	c.requestAtOnce(times, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, must(json.Marshal(args))))
}

func (c *client) close() {
	check(c.in.Close())
	check(c.server.Wait())
}

// spawnToList times a server from its start to its list of tools.
func spawnToList(server *exec.Cmd) time.Duration {
	var c *client
	defer func() { c.close() }()
	return timed(func() {
		c = connect(server)
		c.request("tools/list", "{}")
	})
}
