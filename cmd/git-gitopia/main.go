// Command git-gitopia works with repositories, bounties and DAOs on the Gitopia chain.
package main

import (
	"os"

	"gcc-toolkit/core/app"
	"gcc-toolkit/ext/gitopia"
	"gcc-toolkit/ext/gitopia/helper"
)

var program = app.Program{
	Name:    "git gitopia",
	Summary: "repositories, bounties and DAOs on the Gitopia chain",
	Doc: "A client of Gitopia that needs nothing else installed. Every write is simulated before it is signed, fees are capped,\n" +
		"and whatever moves coins or gives away control waits until a person approves it.",
	Examples:   []string{"user create newcomer", "bounty list --earnable", "repo fork acme/widgets", `pr create --title "Apply the discount" --issue 1`, "balance"},
	Server:     "gitopia-mcp-server",
	Entry:      "gitopia",
	ServeAlias: "stdio",
	Toolsets:   gitopia.Toolsets,
	Variables:  gitopia.Variables,
}

func main() {
	os.Args = helper.Arguments(os.Args)
	os.Exit(program.Main())
}
