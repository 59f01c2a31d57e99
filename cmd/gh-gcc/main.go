// Command gh-gcc carries an agent's memory from a GitHub issue to a merged
// pull request. It is an extension of the GitHub CLI.
package main

import (
	"os"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/ghrun"
)

var program = app.Program{
	Name:     "gh gcc",
	Summary:  "carry an agent's memory from issue to merged pull request",
	Server:   "gh-gcc",
	Entry:    "gh-gcc",
	Toolsets: []op.Toolset{ghrun.Toolset},
}

func main() { os.Exit(program.Main()) }
