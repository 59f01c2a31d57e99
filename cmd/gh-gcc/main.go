// Command gh-gcc carries an agent's memory from a GitHub issue to a merged
// pull request. It is an extension of the GitHub CLI.
package main

import (
	"os"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/ghrun"
	"gcc-toolkit/ext/github"
	"gcc-toolkit/ext/memory"
)

var program = app.Program{
	Name:     "gh gcc",
	Summary:  "carry an agent's memory from issue to merged pull request",
	Server:   "gh-gcc",
	Entry:    "gh-gcc",
	Toolsets: []op.Toolset{github.Toolset, ghrun.Toolset, onRequest(memory.Toolset)},
	JQ:       github.JQ,
	Template: github.Template,
}

// onRequest spares whoever also runs git-gcc's server the same tools twice.
func onRequest(set op.Toolset) op.Toolset {
	set.OnRequest = true
	return set
}

func main() { os.Exit(program.Main()) }
