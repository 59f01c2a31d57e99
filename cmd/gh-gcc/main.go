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
	Name:    "gh gcc",
	Summary: "carry an agent's memory from issue to merged pull request",
	Doc: "An extension of the GitHub CLI, which uses its login. It starts work from an issue, writes a pull request's\n" +
		"description from the checkpoints, and gives whoever takes over the branch its memory, its review and its failures.",
	Examples: []string{"start 12", `commit -m "Guard the total"`, "pr create", "checks --wait", "resume 13", "pr merge --method squash"},
	Server:   "gh-gcc",
	Entry:    "gh-gcc",
	Toolsets: []op.Toolset{github.Toolset, ghrun.Toolset, borrowed(memory.Toolset)},
	JQ:       github.JQ,
	Template: github.Template,
}

// borrowed spares whoever also has git-gcc the same tools and pages twice.
func borrowed(set op.Toolset) op.Toolset {
	set.OnRequest, set.DescribedIn = true, "git-gcc"
	return set
}

func main() { os.Exit(program.Main()) }
