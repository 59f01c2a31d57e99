package serve

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// UnknownTool is the code of a call that names no tool of the program.
const UnknownTool op.Code = "UNKNOWN_TOOL"

// tools returns the operations that have a tool, by its name.
func tools(toolsets []op.Toolset) map[string]*op.Op {
	tools := map[string]*op.Op{}
	for _, set := range toolsets {
		for _, o := range set.Ops {
			if o.Tool != "" {
				tools[o.Tool] = o
			}
		}
	}
	return tools
}

// Describe returns an operation as tools/list shows it.
func Describe(o *op.Op) *mcp.Tool {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: o.Effect == op.Read, IdempotentHint: o.Effect == op.Read}
	// Both hints are true when absent, and mean nothing for a read.
	if !o.OpenWorld {
		hints.OpenWorldHint = new(false)
	}
	if o.Effect != op.Read {
		hints.DestructiveHint = new(o.Destructive)
	}
	return &mcp.Tool{Name: o.Tool, Description: o.Summary, InputSchema: o.Params().Schema(), Annotations: hints}
}

// serveTools stands in for the SDK's registry, which cannot answer for a tool
// that it does not list, and which re-reads every schema before it starts.
func (s *Server) serveTools(offered []op.Toolset) mcp.Middleware {
	known := tools(s.Toolsets)
	list := sync.OnceValue(func() []*mcp.Tool {
		listed, described := tools(offered), []*mcp.Tool{}
		for _, name := range slices.Sorted(maps.Keys(listed)) {
			described = append(described, Describe(listed[name]))
		}
		return described
	})
	go list() // while the client shakes hands
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok {
				return s.callTool(ctx, known[call.Params.Name], call), nil
			}
			result, err := next(ctx, method, req)
			if listing, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				listing.Tools = list()
			}
			return result, err
		}
	}
}

// toolResult is the SDK's, less the custom encoders that would each scan the
// whole reply again.
type toolResult struct {
	mcp.ResultBase
	// The text is the same object, for clients that read no structured content.
	Content    [1]textContent  `json:"content"`
	Structured json.RawMessage `json:"structuredContent"`
	IsError    bool            `json:"isError,omitempty"`
	Type       string          `json:"resultType,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// callTool answers a call of o, which is nil if the program has no such tool.
func (s *Server) callTool(ctx context.Context, o *op.Op, req *mcp.CallToolRequest) mcp.Result {
	var c *op.Call
	if o != nil {
		c = s.newCall(ctx, o, req.Params.Arguments)
	} else {
		// It goes through the guards all the same, to be limited and recorded.
		name := text.Clip(req.Params.Name, 128)
		c = s.newCall(ctx, op.New[struct{}, op.Done](op.Spec{Tool: name}, nil), req.Params.Arguments)
		c.Invalid = op.Errorf(UnknownTool, "there is no tool %q", name).Hintf("tools/list names the tools")
	}
	if token := req.Params.GetProgressToken(); token != nil {
		c.Progress = func(done, total int64) {
			// Progress is a courtesy; a client that is gone fails the reply instead.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total)})
		}
	}
	asked := enableAsking(c, req)
	result, failure := s.run(ctx, c)
	if errors.Is(failure, op.ErrAsked) {
		return asked
	}
	start := time.Now()
	structured, err := op.Encode(result, failure, c.Meta)
	if err != nil {
		failure = op.Errorf(op.Internal, "%s ran, but its result cannot be encoded: %v", c.Op.Name(), err)
		structured, _ = op.Encode(nil, failure, c.Meta) // this error has nothing but strings
	}
	s.logPhase(c, "serialization", start, err)
	reply := &toolResult{Content: [1]textContent{{"text", string(structured)}}, Structured: structured, IsError: failure != nil}
	if bare, ok := result.(op.Bare); ok && failure == nil {
		reply.Content[0].Text = bare.Bare()
	}
	if req.ProtocolVersion() >= statelessRevision {
		reply.Type = "complete"
	}
	return reply
}
