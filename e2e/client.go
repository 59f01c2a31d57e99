package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Client is the SDK's MCP client, connected to a server that it started.
type Client struct{ *mcp.ClientSession }

func connect(server *exec.Cmd) (*Client, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "0"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil)
	return &Client{session}, err
}

// Serve starts an MCP server on stdio, which lasts until the test ends.
func (sh *Shell) Serve(name string, args ...string) *Client {
	sh.T.Helper()
	client, err := connect(sh.Command(name, args...))
	if err != nil {
		sh.T.Fatal(err)
	}
	sh.T.Cleanup(func() { client.Close() })
	return client
}

// ErrTool is returned, along with the result, when a tool sets isError.
var ErrTool = errors.New("the tool failed")

// Call returns the text of a tool's result.
func (c *Client) Call(tool, args string) (string, error) {
	result, err := c.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	if err != nil {
		return "", err
	}
	if result.IsError {
		err = ErrTool
	}
	return result.Content[0].(*mcp.TextContent).Text, err
}
