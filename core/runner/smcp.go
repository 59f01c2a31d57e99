package runner

import (
	"context"
	_ "embed" // for the launcher
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// Groups describes the group of commands that [Ops] declares.
var Groups = map[string]string{"smcp": "Offer the run command as a plugin of an SMCP server."}

// contract is the version of the SMCP plugin contract, and of our side of it.
const contract = "1.0"

func describeCommand(name string) *op.Op {
	type parameter struct {
		Name        string  `json:"name"`
		Type        string  `json:"type"`
		Description string  `json:"description"`
		Required    bool    `json:"required"`
		Default     *string `json:"default"`
	}
	type entry struct {
		Name        string      `json:"name"`
		Version     string      `json:"version,omitempty"`
		Description string      `json:"description"`
		Parameters  []parameter `json:"parameters,omitempty"`
	}
	return op.New(op.Spec{
		Command: "smcp describe", Alias: "--describe",
		Summary:  "Describe the run command to an SMCP server.",
		Examples: []string{"--describe"},
	}, func(_ context.Context, c *op.Call, _ *struct{}) (op.Streamed, error) {
		more := map[string]string{"git": "args", "gh": "subcommand"}[name]
		return op.Streamed{}, json.NewEncoder(c.Terminal.Out).Encode(struct {
			Contract string  `json:"contract_version"`
			Plugin   entry   `json:"plugin"`
			Commands []entry `json:"commands"`
		}{contract, entry{Name: name, Version: contract + ".0", Description: name + ", behind a guard"}, []entry{{
			Name: "run", Description: "Run a " + name + " command.",
			Parameters: []parameter{
				{Name: "command", Type: "string", Description: "The words after " + name + ", with shell quoting."},
				{Name: more, Type: "string", Description: "More words, with shell quoting."},
				{Name: "cwd", Type: "string", Description: "The folder to run in."},
				{Name: "timeout", Type: "number", Description: "Seconds to allow."},
				{Name: "dry_run", Type: "boolean", Description: "Check the command and run nothing."},
				{Name: "non_interactive", Type: "boolean", Description: "Add --yes if the command takes it."},
				{Name: "confirm", Type: "boolean", Description: "The user agreed to destroy work."},
				{Name: "page", Type: "string", Description: "A next_page, instead of a command."},
			},
		}}})
	})
}

//go:embed launcher.py
var launcher string

type installInput struct {
	Dir   string `json:"dir" cli:"DIR" required:"true" help:"the server's MCP_PLUGINS_DIR"`
	Force bool   `json:"force" help:"replace another plugin of that name, keeping it as cli.py.orig"`
}

type installed struct {
	op.Done
	Path string `json:"path"`
}

func installCommand(name string) *op.Op {
	return op.New(op.Spec{
		Command:  "smcp install",
		Summary:  "Write the launcher that an SMCP server discovers.",
		Examples: []string{"smcp install ~/smcp/plugins"},
		Effect:   op.LocalWrite,
	}, func(_ context.Context, _ *op.Call, in *installInput) (installed, error) {
		dir, dirErr := disk.Absolute(in.Dir)
		binary, err := os.Executable()
		if err = errors.Join(dirErr, err); err != nil {
			return installed{}, err
		}
		path := filepath.Join(dir, name, "cli.py")
		heading, _, _ := strings.Cut(launcher, "\nimport")
		old, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = os.MkdirAll(filepath.Dir(path), 0o755)
		case err != nil, strings.HasPrefix(string(old), heading):
		case in.Force:
			err = os.Rename(path, path+".orig")
		default:
			err = op.Errorf(Exists, "%s is another plugin", path).Hintf("add --force to replace it and keep a copy")
		}
		if err == nil {
			err = os.WriteFile(path, []byte(strings.Replace(launcher, `"@BINARY@"`, strconv.Quote(binary), 1)), 0o755)
		}
		return installed{op.Done{Message: fmt.Sprintf("Wrote %s. Restart the server to get the tool %s__run.", path, name)}, path}, err
	})
}
