// Package journeys tests git-gitopia from end to end, as its users meet it.
package journeys

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia", "git-gcc") }

// with is a tool's arguments.
type with map[string]any

type rawJSON = json.RawMessage

// person is an actor who works through tools, if they have a server, or else
// through commands.
type person struct {
	*world.Actor
	server *e2e.Client
	called map[string]bool
}

func newPerson(a *world.Actor, overMCP bool) *person {
	p := &person{Actor: a, called: map[string]bool{}}
	if overMCP {
		a.Setenv("MCP_WORKSPACE_PATH", a.Dir)
		p.server = a.Serve("git-gitopia", "mcp")
		a.Setenv("MCP_WORKSPACE_PATH", "") // which a person's shell need not have
	}
	return p
}

// call returns the result of a tool that must succeed.
func (p *person) call(tool string, args with) gjson.Result {
	p.T.Helper()
	encoded, _ := json.Marshal(args)
	out, err := p.server.Call(tool, string(encoded))
	if err != nil {
		p.T.Fatalf("%s %s: %v\n%s", tool, encoded, err, out)
	}
	p.called[tool] = true
	return gjson.Parse(out)
}

// do takes a step through the person's own door: the tool, or the command.
func (p *person) do(tool string, args with, command ...string) gjson.Result {
	p.T.Helper()
	if p.server != nil {
		return p.call(tool, args)
	}
	return p.run(command...)
}

func (p *person) run(command ...string) gjson.Result {
	p.T.Helper()
	return gjson.Parse(p.Run("git-gitopia", append(command, "--json")...))
}

// approve confirms a write that must have been held, as only a person can.
func (p *person) approve(held gjson.Result) gjson.Result {
	p.T.Helper()
	p.expect(held, "approval_required", "true")
	return p.run("tx", "confirm", held.Get("pending_id").Str)
}

// expect checks that each path of a result holds the text that follows it.
func (p *person) expect(result gjson.Result, pathsAndTexts ...string) gjson.Result {
	p.T.Helper()
	for i := 0; i < len(pathsAndTexts); i += 2 {
		if path, want := pathsAndTexts[i], pathsAndTexts[i+1]; !strings.Contains(result.Get(path).String(), want) {
			p.T.Fatalf("%s lacks %q in %s", path, want, result.Raw)
		}
	}
	return result
}

func (p *person) write(name, content string) {
	p.T.Helper()
	if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(content), 0o644); err != nil {
		p.T.Fatal(err)
	}
}

// checkpoint saves a decision in the memory of the person's folder.
func (p *person) checkpoint(message, notes string, private bool) {
	p.T.Helper()
	if p.server == nil {
		p.Run("git-gcc", "commit", "-m", message, "--notes", notes, fmt.Sprint("--private=", private))
		return
	}
	args, _ := json.Marshal(with{"directory": p.Dir, "message": message, "notes": notes, "private": private})
	if out, err := p.Serve("git-gcc", "mcp").Call("gcc_commit", string(args)); err != nil {
		p.T.Fatal(out)
	}
}
