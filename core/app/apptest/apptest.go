// Package apptest holds the checks that every program's operations must pass.
package apptest

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/diff"
	"mvdan.cc/sh/v3/shell"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/serve"
)

var update = flag.Bool("update", false, "rewrite the snapshots of the tools")

// Check walks every operation of a program, and compares its tools with the
// snapshot in testdata. Those that are served by default must fit in maxBytes.
func Check(t *testing.T, p *app.Program, maxBytes int) {
	names := map[string]bool{}
	unique := func(t *testing.T, name string) {
		if names[name] {
			t.Errorf("%s is declared twice", name)
		}
		names[name] = true
	}
	for _, o := range p.Commands() {
		t.Run(o.Command, func(t *testing.T) {
			unique(t, "command "+o.Command)
			checkCommand(t, p, o)
		})
	}
	var tools [][]byte
	for _, set := range p.Toolsets {
		for _, o := range set.Ops {
			if o.Tool != "" {
				t.Run(o.Tool, func(t *testing.T) {
					unique(t, "tool "+o.Tool)
					if tool := checkTool(t, o); !set.OnRequest {
						tools = append(tools, tool)
					}
				})
			}
		}
	}
	list := []byte("[" + string(bytes.Join(tools, []byte(","))) + "]")
	const envelope = len(`{"jsonrpc":"2.0","id":2,"result":{"ttlMs":0,"cacheScope":"public","tools":}}`)
	if size := len(list) + envelope; size > maxBytes {
		t.Errorf("tools/list takes %d bytes, over its budget of %d", size, maxBytes)
	}
	checkSnapshot(t, list)
}

func checkCommand(t *testing.T, p *app.Program, o *op.Op) {
	if !strings.HasSuffix(o.Summary, ".") || strings.Contains(o.Summary, "\n") {
		t.Errorf("the summary must be one line of whole sentences: %q", o.Summary)
	}
	if o.Destructive && o.Effect == op.Read {
		t.Error("a read cannot be destructive")
	}
	if len(o.Examples) == 0 {
		t.Error("it has no example")
	}
	for _, example := range o.Examples {
		command := regexp.MustCompile(` [<>|] .*`).ReplaceAllString(example, "")
		args, err := shell.Fields(command, func(name string) string { return name })
		if err == nil {
			err = p.Parse(args)
		}
		if err != nil {
			t.Errorf("example %q: %v", example, err)
		}
	}
}

func checkTool(t *testing.T, o *op.Op) []byte {
	if !regexp.MustCompile(`^[a-z][a-z_]{1,63}$`).MatchString(o.Tool) || o.Summary == "" {
		t.Error("it needs a plain name and a summary")
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(o.Params().Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	if _, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}); err != nil {
		t.Error(err)
	}
	tool, err := op.Marshal(serve.Describe(o))
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

func checkSnapshot(t *testing.T, list []byte) {
	path := filepath.Join("testdata", "tools.json")
	var now bytes.Buffer
	if err := json.Indent(&now, append(list, '\n'), "", "  "); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(path, now.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if before, _ := os.ReadFile(path); !bytes.Equal(before, now.Bytes()) {
		t.Errorf("the tools have changed; if that is meant, run this test with -update\n%s", diff.Diff(path, before, "now", now.Bytes()))
	}
}
