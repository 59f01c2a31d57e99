package serve

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"gcc-toolkit/core/op"
)

// maxLine is the longest message taken over stdio.
const maxLine = 16 << 20

// Stdio serves one client until its input or ctx ends, and every call that was
// taken is answered.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	var session op.Scope
	defer session.Close()
	conn := &lineConn{server: s, in: bufio.NewReader(in), out: out, queue: newQueue(tools(s.Toolsets))}
	defer context.AfterFunc(ctx, conn.queue.end)()
	return s.protocol().Run(withPeer(context.WithoutCancel(ctx), &peer{session: &session}), conn)
}

// lineConn carries one message a line. Unlike the SDK's transport, it outlives
// a bad line, keeps pipelined calls in order and answers them all before it
// reports the end of input.
type lineConn struct {
	server   *Server
	in       *bufio.Reader
	queue    *queue
	revision string // that the client asked for; only receive uses it

	writing sync.Mutex
	out     io.Writer
}

func (c *lineConn) Connect(context.Context) (mcp.Connection, error) {
	go c.receive()
	return c, nil
}

func (c *lineConn) SessionID() string { return "" }

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) { return c.queue.next() }

func (c *lineConn) Close() error {
	c.queue.close()
	return nil
}

func (c *lineConn) Write(_ context.Context, msg jsonrpc.Message) error {
	send := c.writeLine
	if response, ok := msg.(*jsonrpc.Response); ok {
		call := c.queue.reply(response.ID)
		defer c.queue.answered(call)
		switch {
		case call == nil:
			return nil
		case call.canceled:
			return call.send(nil)
		case call.request.Method == methodCallTool && response.Error != nil:
			// A call that reaches the guards fails with a result, so the SDK refused this one.
			c.server.refused(refusal{Reason: response.Error.Error(), params: call.request.Params})
		}
		send = call.send
	}
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	return send(line)
}

// sender takes the reply to one message, once. Nil says that there will be none.
type sender func(reply []byte) error

func (c *lineConn) writeLine(line []byte) error {
	if line == nil {
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

func (c *lineConn) receive() {
	defer c.queue.end()
	for {
		line, size, err := c.readLine()
		switch line = trim(line); {
		case size > maxLine:
			c.refuse(line, tooLong(maxLine), c.writeLine)
		case isBatch(line):
			c.acceptBatch(line)
		case len(line) > 0:
			c.accept(line, c.writeLine)
		}
		if err != nil {
			return
		}
	}
}

// readLine returns the next line and its size. It keeps no more than maxLine.
func (c *lineConn) readLine() (line []byte, size int, err error) {
	for {
		part, err := c.in.ReadSlice('\n')
		if size += len(part); size <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}

// accept queues a message. Here and in refuse, a client that is gone is left to
// be noticed at the end of its input.
func (c *lineConn) accept(line []byte, send sender) {
	msg, fault := decode(line)
	request, _ := msg.(*jsonrpc.Request)
	switch {
	case fault != nil:
		c.refuse(line, fault, send)
	case request == nil || !request.IsCall():
		if dropped := c.queue.pass(msg); dropped != nil {
			_ = dropped.send(nil)
		}
		_ = send(nil)
	default:
		if request.Method == methodInitialize {
			c.revision = gjson.GetBytes(request.Params, "protocolVersion").Str
		}
		if err := c.queue.add(request, send); err != nil {
			c.refuse(line, invalidRequest("the call is refused: %v", err), send)
		}
	}
}

// refuse answers a line that the SDK must not see.
func (c *lineConn) refuse(line []byte, fault *jsonrpc.Error, send sender) {
	c.server.refused(refusal{Reason: fault.Message, params: paramsOf(line)})
	_ = send(errorReply(line, fault))
}
