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
	Name:     "git gcc",
	Summary:  "versioned memory for coding agents",
	Server:   "git-context-controller",
	Entry:    "gcc",
	Hooks:    true,
	Toolsets: []op.Toolset{memory.Toolset, gitrun.Toolset},
}

func main() { os.Exit(program.Main()) }
