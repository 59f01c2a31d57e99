// Command git-gcc gives coding agents a memory that lives with the repository.
package main

import (
	"os"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitrun"
	"gcc-toolkit/ext/memory"
)

var program = app.Program{
	Name:    "git gcc",
	Summary: "versioned memory for coding agents",
	Doc: "It keeps checkpoints of what was done and why in the repository's git folder, follows the code through\n" +
		"branches and worktrees, and shares them through any git remote. The first checkpoint creates the store.",
	Examples: []string{
		`commit -m "Retry uploads" --notes "The CDN drops 1 in 50" --next "Add jitter"`,
		"context", "search why do we retry", "why upload.go:42", "setup claude-code", "push --encrypt",
	},
	Server:   "git-context-controller",
	Entry:    "gcc",
	Hooks:    true,
	Toolsets: []op.Toolset{memory.Toolset, gitrun.Toolset},
}

func main() { os.Exit(program.Main()) }
