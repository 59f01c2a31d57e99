package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/core/op"
)

// maxLine is the longest message taken over stdio.
const maxLine = 16 << 20

// Stdio serves one client until its input ends and every call is answered.
func (s *Server) Stdio(ctx context.Context, in io.Reader, out io.Writer) error {
	var session op.Scope
	defer session.Close()
	conn := &lineConn{in: bufio.NewReader(in), out: out, queue: newQueue(s.tools())}
	err := s.protocol(func(*mcp.ServerSession) *op.Scope { return &session }).Run(ctx, conn)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// lineConn carries one message a line. Unlike the SDK's transport, it outlives
// a bad line, keeps pipelined calls in order and answers them all before it
// reports the end of input.
type lineConn struct {
	in    *bufio.Reader
	queue *queue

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
	if response, ok := msg.(*jsonrpc.Response); ok {
		defer c.queue.answered(response.ID)
		if c.queue.canceled(response.ID) {
			return nil
		}
	}
	line, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	return c.writeLine(line)
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

func (c *lineConn) receive() {
	defer c.queue.end()
	for {
		line, size, err := c.readLine()
		if size > maxLine {
			c.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is longer than the limit of %d bytes", maxLine))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			c.accept(line)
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

func (c *lineConn) accept(line []byte) {
	if !json.Valid(line) {
		c.refuse(nil, jsonrpc.CodeParseError, "the line is not valid JSON")
		return
	}
	if line[0] == '[' {
		c.refuse(nil, jsonrpc.CodeInvalidRequest, "batches are not supported; send one message a line")
		return
	}
	msg, err := jsonrpc.DecodeMessage(line)
	if err == nil {
		err = c.queue.add(msg)
	}
	if err != nil {
		var head struct{ ID json.RawMessage }
		_ = json.Unmarshal(line, &head) // without an id, the refusal carries null
		c.refuse(head.ID, jsonrpc.CodeInvalidRequest, "not a valid JSON-RPC 2.0 message: "+err.Error())
	}
}

// refuse answers a line that the SDK must not see.
func (c *lineConn) refuse(id json.RawMessage, code int64, message string) {
	line, err := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}})
	if err == nil {
		_ = c.writeLine(line) // a client that is gone is noticed at the end of its input
	}
}
