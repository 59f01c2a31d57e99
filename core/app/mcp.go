package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/serve"
)

const mcpCommand = "mcp"

type mcpInput struct {
	// Unlike an [op.Where], it may lie outside the allowed roots.
	Directory   string `json:"directory" cli:"--directory -d" help:"the folder to serve: calls that name none, or a relative one, start here"`
	CheckConfig bool   `json:"check_config" help:"check the settings and exit"`
	PrintConfig bool   `json:"print_effective_config" help:"print the settings as JSON, without secrets, and exit"`
	serve.Settings
}

func (p *Program) serveCommand() *op.Op {
	return op.New(op.Spec{
		Command: mcpCommand, Alias: p.ServeAlias,
		Summary: "Serve the tools to MCP clients.",
		Doc: "A flag beats its variable. Two settings have only a variable: GCC_MCP_ALLOWED_ROOTS, the\n" +
			"folders that calls may work in, and GCC_MCP_PATH_MAP, from a client's paths to the server's.",
		Examples: []string{"mcp", "mcp --trust-level readonly", "mcp --transport streamable-http --directory ~/src/shop"},
	}, p.serve)
}

func (p *Program) serve(ctx context.Context, c *op.Call, in *mcpInput) (op.Result, error) {
	server := &serve.Server{Name: p.Server, Version: Version(), Toolsets: p.Toolsets, Policy: *op.Kept[guard.Policy](c.Process), Process: c.Process}
	effective, err := in.configure(server)
	switch {
	case err != nil:
		return nil, op.Errorf(op.InvalidInput, "%v", err)
	case in.PrintConfig:
		encoder := json.NewEncoder(c.Terminal.Out)
		encoder.SetIndent("", "  ")
		return op.Streamed{}, encoder.Encode(effective)
	case in.CheckConfig:
		return op.Done{Message: "The settings are valid."}, nil
	}
	return op.Streamed{}, server.Run(ctx, &in.Settings, c.Terminal)
}

// configure moves into the folder to serve, once the files that the settings
// name have been found from where the user stands.
func (in *mcpInput) configure(server *serve.Server) (*serve.Effective, error) {
	dir, err := disk.Absolute(in.Directory)
	if err == nil && in.File != "" {
		in.File, err = disk.Absolute(in.File)
	}
	if err != nil {
		return nil, err
	}
	effective, err := server.Configure(&in.Settings, dir)
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(dir); err != nil {
		return nil, fmt.Errorf("cannot serve %s: %w", dir, errors.Unwrap(err))
	}
	return effective, nil
}

// checkVariables refuses a GCC_MCP_ variable that no command reads. It would be
// a misspelt setting, and ignoring it could allow what it was meant to forbid.
func (p *Program) checkVariables() error {
	var known []string
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" || !strings.HasPrefix(name, "GCC_MCP_") {
			continue
		}
		if known == nil {
			known = p.variables()
		}
		if !slices.Contains(known, name) {
			return fmt.Errorf("the variable %s is not a setting; correct or unset it ('%s mcp -h' lists them)", name, p.Name)
		}
	}
	return nil
}

func (p *Program) variables() (names []string) {
	params := op.ParamsOf(reflect.TypeFor[options]())
	for _, o := range p.Commands() {
		params = append(params, o.Params()...)
	}
	for _, param := range params {
		names = append(names, param.Env...)
	}
	return names
}
