// Package flows tests the operations of git-gitopia that work in a clone.
package flows

import (
	"bytes"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia", "git-gcc") }

func TestScripts(t *testing.T) {
	world.Scripts(t, testscript.Params{Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// begin has the actor maintainer publish the files in ws/widgets as
		// that repository's main. The workspace is ws.
		"begin": func(ts *testscript.TestScript, _ bool, _ []string) {
			maintainer, dir := world.Role(ts, "maintainer"), ts.MkAbs("ws/widgets")
			world.Of(ts).NeedProposals()
			for _, args := range [][]string{
				{"init", "--quiet"}, {"add", "."}, {"commit", "--quiet", "--message=First"}, {"remote", "add", "origin", "gitopia://" + maintainer.Name + "/widgets"},
			} {
				ts.Check(ts.Exec("git", append([]string{"-C", dir}, args...)...))
			}
			maintainer.Publish(maintainer.Repo("widgets"), dir)
			ts.Setenv("MCP_WORKSPACE_PATH", ts.MkAbs("ws"))
		},
		// inflate has the chain charge 1 LORE for the next pack.
		"inflate": func(ts *testscript.TestScript, _ bool, _ []string) {
			for _, p := range world.Of(ts).Providers {
				p.Inflate(2 << 30)
			}
		},
		// refuse MESSAGE has the node refuse to simulate any transaction with that message.
		"refuse": func(ts *testscript.TestScript, _ bool, args []string) {
			world.Of(ts).Proxy.On("Simulate", func(c *world.Call) ([]byte, error) {
				if bytes.Contains(c.Request, []byte(args[0])) {
					return nil, status.Error(codes.Unknown, "refused on purpose")
				}
				return c.Forward()
			})
		},
	}})
}
