// Package guard wraps operations in the checks that hold for the command line
// and for MCP alike.
package guard

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/op"
)

// Directory resolves the folder that a call works in.
func Directory(next op.Handler) op.Handler {
	return func(ctx context.Context, c *op.Call) (op.Result, error) {
		c.Allowed = func(string) error { return nil }
		if in, ok := c.Input.(interface{ Folder() string }); ok && c.Invalid == nil {
			if err := resolve(c, in.Folder()); err != nil {
				return nil, err
			}
		}
		return next(ctx, c)
	}
}

type directoryDetails struct {
	Requested   string   `json:"directory_requested"`
	Resolved    *string  `json:"directory_resolved"`
	Given       string   `json:"requested_directory"`
	Candidates  []string `json:"candidate_paths"`
	Suggestions []string `json:"existing_suggestions"`
	Reason      string   `json:"failure_reason"`
}

func resolve(c *op.Call, given string) error {
	path := strings.TrimSpace(given)
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		path = home + rest
	}
	requested, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(requested)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return op.Errorf(op.InvalidDirectory, "%s is not a folder", requested).
			Hintf("give the path of a folder that exists").
			With(directoryDetails{requested, nil, given, []string{requested}, []string{}, "not_found"})
	}
	c.Dir, c.Meta.Requested, c.Meta.Resolved = resolved, requested, resolved
	return nil
}
