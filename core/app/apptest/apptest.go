// Package apptest holds the checks that every program's operations must pass.
package apptest

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"mvdan.cc/sh/v3/shell"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/serve"
)

// Check walks every operation of a program, and compares its tools with the
// snapshot in testdata, and its manual and completions with those committed.
// The tools that are served by default must fit in maxBytes.
func Check(t *testing.T, p *app.Program, maxBytes int) {
	checkExamples(t, p, p.Examples)
	checkGenerated(t, p)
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
	words := strings.Fields(o.Command)
	for n := 1; n < len(words); n++ {
		if group := strings.Join(words[:n], " "); p.GroupSummary(group) == "" {
			t.Errorf("the group %q needs a summary in its toolset's Groups", group)
		}
	}
	for _, option := range p.Usage(o).Own {
		if tag := option.Param.Complete; tag != "" && !strings.Contains(tag, ",") && p.Completion(tag) == nil {
			t.Errorf("%s names the completion %q, which no toolset has", option.Names[0], tag)
		}
	}
	checkExamples(t, p, o.Examples)
}

func checkExamples(t *testing.T, p *app.Program, examples []string) {
	if len(examples) == 0 {
		t.Error("it has no example")
	}
	for _, example := range examples {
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
