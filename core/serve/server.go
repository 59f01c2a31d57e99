// Package serve offers operations to MCP clients, over stdio or HTTP.
package serve

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

// Server is a program's operations, and the policy to run them by.
type Server struct {
	Name, Version string
	Toolsets      []op.Toolset // all of them; the policy says which are offered
	Policy        guard.Policy
	Process       *op.Scope
	Log           *slog.Logger // nil for none
}

// protocol returns the SDK's server for s.
func (s *Server) protocol() *mcp.Server {
	toolsets := s.Policy.Offered()
	offered := &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}
	var instructions []string
	for _, set := range toolsets {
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
	server.AddReceivingMiddleware(survivePanic, refuseUnoffered(offered), s.serveTools(toolsets))
	for _, set := range toolsets {
		s.addPrompts(server, set.Prompts)
		s.addResources(server, set.Resources)
	}
	return server
}

// survivePanic covers what lies around an operation, such as the rendering of
// its result. The operation itself is covered by [op.Run].
func survivePanic(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("panic", "method", method, "cause", cause, "stack", string(debug.Stack()))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("%s failed unexpectedly: %v", method, cause)}
			}
		}()
		return next(ctx, method, req)
	}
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
