package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// Scripts runs the testscripts in params.Dir, by default "testdata". Beside
// the standard commands and those in params, they have:
//
//	[!] json PATH [REGEXP]       the JSON on stdout has a value there, and all of it matches
//	save NAME PATH               put that value in a variable
//	exits CODE PROGRAM ARGS...   like exec, with an exit code
//	serve CONN PROGRAM ARGS...   start an MCP server and connect to it
//	[!] call CONN TOOL [JSON]    call a tool; its result goes to stdout
//	[!] ask CONN METHOD [JSON]   any other request; its result goes to stdout
//
// A PATH is in gjson's syntax, such as entries.0.id or entries.#.message.
func Scripts(t *testing.T, params testscript.Params) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"json": checkJSON, "save": save, "exits": exits, "serve": serve, "call": call, "ask": ask,
	}
	maps.Copy(commands, params.Cmds)
	setup := params.Setup
	params.Cmds = commands
	if params.Dir == "" {
		params.Dir = "testdata"
	}
	params.Setup = func(env *testscript.Env) error {
		home := filepath.Join(env.WorkDir, ".home")
		env.Vars = append(env.Vars, Environ(home)...)
		env.Values[clientsKey{}] = map[string]*Client{}
		if err := writeGitConfig(home); err != nil || setup == nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}

type clientsKey struct{}

func clients(ts *testscript.TestScript) map[string]*Client {
	return ts.Value(clientsKey{}).(map[string]*Client)
}

func lookup(ts *testscript.TestScript, path string) gjson.Result {
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("stdout is not JSON")
	}
	return gjson.Get(stdout, path)
}

func checkJSON(ts *testscript.TestScript, neg bool, args []string) {
	value := lookup(ts, args[0])
	found := value.String()
	if value.Type == gjson.JSON || value.Type == gjson.Null {
		found = gjson.Get(value.Raw, "@ugly").Raw
	}
	matches := value.Exists() && (len(args) == 1 || found == args[1] || matchesWhole(args[1], found))
	if matches == neg {
		ts.Fatalf("%s is %q", args[0], found)
	}
}

// matchesWhole takes no pattern that starts like a JSON list, which would be
// read as a character class.
func matchesWhole(pattern, s string) bool {
	re, err := regexp.Compile(`(?s)^(?:` + pattern + `)$`)
	return err == nil && !strings.HasPrefix(pattern, `["`) && re.MatchString(s)
}

func save(ts *testscript.TestScript, _ bool, args []string) {
	value := lookup(ts, args[1])
	if !value.Exists() {
		ts.Fatalf("there is no %s", args[1])
	}
	ts.Setenv(args[0], value.String())
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if fmt.Sprint(code) != args[0] {
		ts.Fatalf("exit code %d", code)
	}
}

func serve(ts *testscript.TestScript, _ bool, args []string) {
	sh := &Shell{Dir: ts.MkAbs(".")}
	// A script's variables cannot be listed, except by a program that it runs.
	ts.Check(ts.Exec("git", "-c", "alias.env=!env -0", "env"))
	for variable := range strings.SplitSeq(ts.ReadFile("stdout"), "\x00") {
		if name, _, _ := strings.Cut(variable, "="); ts.Getenv(name) != "" {
			sh.Env = append(sh.Env, name+"="+ts.Getenv(name))
		}
	}
	client, err := connect(sh.Command(args[1], args[2:]...))
	ts.Check(err)
	ts.Defer(func() { client.Close() })
	clients(ts)[args[0]] = client
}

func call(ts *testscript.TestScript, neg bool, args []string) {
	out, err := clients(ts)[args[0]].Call(args[1], jsonArgument(args))
	fmt.Fprintln(ts.Stdout(), out)
	if err != nil && !errors.Is(err, ErrTool) || (err != nil) != neg {
		ts.Fatalf("error: %v", err)
	}
}

func jsonArgument(args []string) string {
	if len(args) < 3 {
		return "{}"
	}
	return args[2]
}

func ask(ts *testscript.TestScript, neg bool, args []string) {
	client := clients(ts)[args[0]]
	methods := map[string]func(string) (any, error){
		"tools/list":               request(client.ListTools),
		"prompts/list":             request(client.ListPrompts),
		"prompts/get":              request(client.GetPrompt),
		"resources/list":           request(client.ListResources),
		"resources/templates/list": request(client.ListResourceTemplates),
		"resources/read":           request(client.ReadResource),
	}
	var result any = client.InitializeResult()
	var err error
	if args[1] != "initialize" {
		result, err = methods[args[1]](jsonArgument(args))
	}
	if (err != nil) != neg {
		ts.Fatalf("error: %v", err)
	}
	if err != nil {
		fmt.Fprintln(ts.Stderr(), err)
		return
	}
	ts.Check(json.NewEncoder(ts.Stdout()).Encode(result))
}

func request[P any, R mcp.Result](send func(context.Context, *P) (R, error)) func(string) (any, error) {
	return func(params string) (any, error) {
		var p P
		if err := json.Unmarshal([]byte(params), &p); err != nil {
			return nil, err
		}
		return send(context.Background(), &p)
	}
}
