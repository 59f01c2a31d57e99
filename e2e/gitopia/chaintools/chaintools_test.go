// Package chaintools tests the operations of git-gitopia that need only the chain.
package chaintools

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/e2e"
	"gcc-toolkit/e2e/gitopia/world"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gitopia", "git-gcc") }

func TestScripts(t *testing.T) {
	world.Scripts(t, testscript.Params{Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// checkout OWNER/NAME makes the current folder a clone, as far as its remote goes.
		"checkout": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(ts.Exec("git", "init", "--quiet"))
			ts.Check(ts.Exec("git", "config", "remote.origin.url", "gitopia://"+args[0]))
		},
		// approve confirms the hold whose JSON is on stdout, as a person would.
		"approve": func(ts *testscript.TestScript, neg bool, _ []string) {
			id := gjson.Get(ts.ReadFile("stdout"), "pending_id").Str
			if id == "" {
				ts.Fatalf("nothing was held")
			}
			if err := ts.Exec("git-gitopia", "tx", "confirm", id, "--json"); (err != nil) != neg {
				ts.Fatalf("confirming: %v", err)
			}
		},
	}})
}

// run returns the JSON result of a command, whether or not it failed.
func run(a *world.Actor, args ...string) gjson.Result {
	out, _ := a.Command("git-gitopia", append(args, "--json")...).Output()
	return gjson.ParseBytes(out)
}

// expect checks that each path of a result holds the text that follows it.
func expect(t *testing.T, result gjson.Result, pathsAndTexts ...string) gjson.Result {
	t.Helper()
	for i := 0; i < len(pathsAndTexts); i += 2 {
		if path, want := pathsAndTexts[i], pathsAndTexts[i+1]; !strings.Contains(result.Get(path).String(), want) {
			t.Fatalf("%s lacks %q in %s", path, want, result.Raw)
		}
	}
	return result
}

// maintainer returns a user whose repository, widgets, has one issue.
func maintainer(t *testing.T, w *world.World) *world.Actor {
	t.Helper()
	a := w.User()
	a.Send(
		&pb.MsgCreateRepository{Creator: a.Address, Owner: a.Address, Name: "widgets"},
		&pb.MsgCreateIssue{Creator: a.Address, RepositoryId: &pb.RepositoryId{Id: a.Address, Name: "widgets"}, Title: "The total is wrong"},
	)
	a.Run("git", "init", "--quiet")
	a.Run("git", "remote", "add", "origin", "gitopia://"+a.Name+"/widgets")
	return a
}
