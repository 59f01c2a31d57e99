package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"gcc-toolkit/core/op"
)

// document runs the operation behind a prompt or a resource, and returns its
// readable form.
func (s *Server) document(ctx context.Context, o *op.Op, args map[string]string) (string, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	result, err := s.run(ctx, s.newCall(ctx, o, encoded))
	if err != nil {
		e := op.AsError(err)
		code := int64(jsonrpc.CodeInvalidParams)
		if e.Code == op.Internal {
			code = jsonrpc.CodeInternalError
		}
		return "", &jsonrpc.Error{Code: code, Message: strings.TrimSuffix(e.Message+"; "+e.Hint, "; ")}
	}
	return op.Plain(result), nil
}

func (s *Server) addPrompts(server *mcp.Server, prompts []op.Prompt) {
	for _, prompt := range prompts {
		described := &mcp.Prompt{Name: prompt.Name, Description: prompt.Summary}
		for _, p := range prompt.Op.Params() {
			described.Arguments = append(described.Arguments, &mcp.PromptArgument{Name: p.Name, Description: p.Usage, Required: p.Required})
		}
		server.AddPrompt(described, func(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			body, err := s.document(ctx, prompt.Op, req.Params.Arguments)
			if err != nil {
				return nil, err
			}
			message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: body}}
			return &mcp.GetPromptResult{Description: prompt.Summary, Messages: []*mcp.PromptMessage{message}}, nil
		})
	}
}

func (s *Server) addResources(server *mcp.Server, resources []op.Resource) {
	for _, resource := range resources {
		mimeType := cmp.Or(resource.MIMEType, "text/plain")
		read := func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			args := map[string]string{}
			for name, value := range uritemplate.MustNew(resource.URI).Match(req.Params.URI) {
				args[name] = strings.Join(value.V, ",")
			}
			body, err := s.document(ctx, resource.Op, args)
			if err != nil {
				return nil, err
			}
			return &mcp.ReadResourceResult{Cacheable: mcp.Cacheable{CacheScope: "private"}, Contents: []*mcp.ResourceContents{{Text: body}}}, nil
		}
		if strings.Contains(resource.URI, "{") {
			server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: resource.URI, Name: resource.Name, Description: resource.Summary, MIMEType: mimeType}, read)
		} else {
			server.AddResource(&mcp.Resource{URI: resource.URI, Name: resource.Name, Description: resource.Summary, MIMEType: mimeType}, read)
		}
	}
}
