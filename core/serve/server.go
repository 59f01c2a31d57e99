// Package serve offers operations to MCP clients.
package serve

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/core/op"
)

// Server is a set of operations, and the way to run them.
type Server struct {
	Name, Version string
	Toolsets      []op.Toolset
	Handle        op.Handler // op.Run, inside its guards
	Process       *op.Scope
}

// sessions gives the scope of the connection that a request came by.
type sessions func(*mcp.ServerSession) *op.Scope

// protocol returns the SDK's server for s.
func (s *Server) protocol(session sessions) *mcp.Server {
	offered := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	var instructions []string
	for _, set := range s.Toolsets {
		if set.Instructions != "" {
			instructions = append(instructions, set.Instructions)
		}
		if len(set.Prompts) > 0 {
			offered.Prompts = &mcp.PromptCapabilities{}
		}
		if len(set.Resources) > 0 {
			offered.Resources = &mcp.ResourceCapabilities{}
		}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: s.Version},
		&mcp.ServerOptions{Instructions: strings.Join(instructions, "\n\n"), Capabilities: offered})
	server.AddReceivingMiddleware(refuseUnoffered(offered))
	for _, o := range s.tools() {
		server.AddTool(Describe(o), s.toolHandler(o, session))
	}
	for _, set := range s.Toolsets {
		s.addPrompts(server, set.Prompts, session)
		s.addResources(server, set.Resources, session)
	}
	return server
}

// tools returns the operations that have a tool, by its name.
func (s *Server) tools() map[string]*op.Op {
	tools := map[string]*op.Op{}
	for _, set := range s.Toolsets {
		for _, o := range set.Ops {
			if o.Tool != "" {
				tools[o.Tool] = o
			}
		}
	}
	return tools
}

// refuseUnoffered stops the SDK from answering for features that the server
// does not advertise.
func refuseUnoffered(offered *mcp.ServerCapabilities) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			feature, _, _ := strings.Cut(method, "/")
			if feature == "logging" || feature == "prompts" && offered.Prompts == nil || feature == "resources" && offered.Resources == nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server offers no " + feature}
			}
			return next(ctx, method, req)
		}
	}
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

// newCall binds JSON arguments to a call of o.
func (s *Server) newCall(o *op.Op, args []byte, session *op.Scope) *op.Call {
	var id [6]byte
	_, _ = rand.Read(id[:]) // never fails
	c := &op.Call{Op: o, Input: o.NewInput(), Session: session, Process: s.Process, Progress: func(_, _ int64) {}}
	c.Meta.CorrelationID = hex.EncodeToString(id[:])
	var ignored *[]string
	if o.Lenient {
		ignored = &c.Meta.Ignored
	}
	c.Invalid = o.Params().Decode(args, c.Input, ignored)
	return c
}

func (s *Server) toolHandler(o *op.Op, session sessions) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := s.newCall(o, req.Params.Arguments, session(req.Session))
		if token := req.Params.GetProgressToken(); token != nil {
			c.Progress = func(done, total int64) {
				// Progress is a courtesy; a client that is gone fails the reply instead.
				_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total)})
			}
		}
		result, failure := s.Handle(ctx, c)
		structured, err := op.Encode(result, failure, c.Meta)
		if err != nil {
			return nil, err
		}
		// The text is the same object, for clients that read no structured content.
		return &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: string(structured)}},
			StructuredContent: json.RawMessage(structured),
			IsError:           failure != nil,
		}, nil
	}
}
