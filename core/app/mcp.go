package app

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/serve"
)

type mcpInput struct {
	op.Where
}

func (p *Program) mcpCommand() *op.Op {
	return op.New(op.Spec{
		Command:  "mcp",
		Summary:  "Serve the tools to an MCP client.",
		Examples: []string{"mcp", "mcp --directory ~/src/shop"},
	}, func(ctx context.Context, c *op.Call, _ *mcpInput) (op.Streamed, error) {
		// Calls that name no folder, or a relative one, start from here.
		if err := os.Chdir(c.Dir); err != nil {
			return op.Streamed{}, err
		}
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		policy := op.Kept[guard.Policy](c.Process).ForStdio()
		server := &serve.Server{
			Name:     p.Server,
			Version:  Version(),
			Toolsets: policy.Offered(),
			Handle:   policy.Guard(op.Run),
			Process:  c.Process,
		}
		return op.Streamed{}, server.Stdio(ctx, c.Terminal.In, c.Terminal.Out)
	})
}
