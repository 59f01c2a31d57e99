// Package doctor checks all that work on Gitopia needs.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Unwell is the code of a run in which a check failed.
const Unwell op.Code = "CHECK_FAILED"

// Ops are the operations.
var Ops = []*op.Op{forge.New(op.Spec{
	Command:  "doctor",
	Summary:  "Check git, the settings, the node, the storage providers and the wallet.",
	Doc:      "It changes nothing. It fails if something is broken; what is only left to set up is marked 'todo'.",
	Examples: []string{"doctor"},
}, examine)}

type finding struct {
	Check  string `json:"check"`
	State  string `json:"state"` // ok, todo or failed
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

type findings struct {
	Checks []finding `json:"checks"`
}

func (all findings) Text(p *op.Page) {
	for _, c := range all.Checks {
		style := map[string]op.Style{"ok": op.Good, "todo": op.Ident, "failed": op.Bad}[c.State]
		if p.Line("%s %-10s %s", style.Of(fmt.Sprintf("%-6s", c.State)), c.Check, text.Line(c.Detail)); c.Mend != "" {
			p.Line("%17s %s", "", op.Faint.Of(c.Mend))
		}
	}
}

type report struct {
	op.Done
	findings
}

func (r report) Text(p *op.Page) { r.findings.Text(p) }

func examine(ctx context.Context, f *forge.Forge, _ *struct{}) (*report, error) {
	var all findings
	var failed []string
	passed := map[string]bool{}
	for _, c := range checks {
		if slices.ContainsFunc(c.needs, func(name string) bool { return !passed[name] }) {
			continue
		}
		switch detail, todo, err := c.run(ctx, f); {
		case err != nil:
			e := op.AsError(err)
			all.Checks, failed = append(all.Checks, finding{c.name, "failed", e.Message, e.Hint}), append(failed, c.name)
		case todo != "":
			all.Checks = append(all.Checks, finding{c.name, "todo", detail, todo})
		default:
			all.Checks, passed[c.name] = append(all.Checks, finding{c.name, "ok", detail, ""}), true
		}
	}
	if failed != nil {
		return nil, &op.Error{Code: Unwell, Message: "these checks failed: " + strings.Join(failed, ", "), Partial: all}
	}
	return &report{op.Done{Message: "Nothing is broken."}, all}, nil
}
