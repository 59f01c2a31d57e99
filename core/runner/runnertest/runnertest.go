// Package runnertest has the tests that every allow-list must pass.
package runnertest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// Case is a command line, and the class that it must fall in: read, local,
// remote, confirm or refused.
type Case struct{ Class, Line string }

// Cases reads testdata/lines.txt, where a [class] heads its lines.
func Cases(t testing.TB) (cases []Case) {
	t.Helper()
	data, err := os.ReadFile("testdata/lines.txt")
	if err != nil {
		t.Fatal(err)
	}
	var class string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			class = strings.Trim(line, "[]")
		} else if line != "" {
			cases = append(cases, Case{class, line})
		}
	}
	return cases
}

func classOf(l *runner.Line, err error) string {
	switch {
	case err != nil:
		return "refused"
	case l.Destroys != "":
		return "confirm"
	}
	return map[op.Effect]string{op.Read: "read", op.LocalWrite: "local", op.RemoteWrite: "remote"}[l.Effect]
}

// Classes checks that each case falls in its class.
func Classes(t *testing.T, program runner.Program) {
	for _, c := range Cases(t) {
		args, err := runner.Split(c.Line)
		if err != nil {
			t.Fatal(c.Line, err)
		}
		line, err := program.Check(args)
		if got := classOf(line, err); got != c.Class {
			t.Errorf("%s: %s (%v), want %s", c.Line, got, err, c.Class)
		}
		if err != nil && op.AsError(err).Hint == "" {
			t.Errorf("%s: refused without advice", c.Line)
		}
	}
}

// Fuzz checks that the arguments passed on mean what the given ones did, and
// that none of them is a forbidden option.
func Fuzz(f *testing.F, program runner.Program, forbidden ...string) {
	for _, c := range Cases(f) {
		f.Add(c.Line)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		args, _ := runner.Split(typed)
		line, err := program.Check(args)
		if err != nil {
			return
		}
		for _, arg := range line.Args {
			if name, _, _ := strings.Cut(arg, "="); slices.Contains(forbidden, name) {
				t.Fatalf("%q passes on %q", args, arg)
			}
		}
		again, err := program.Check(append(strings.Fields(line.Command), line.Args...))
		if classOf(again, err) != classOf(line, nil) || again.Command != line.Command || !slices.Equal(again.Options, line.Options) ||
			!slices.Equal(again.Operands, line.Operands) || !slices.Equal(again.Files, line.Files) || !slices.Equal(again.Outputs, line.Outputs) {
			t.Fatalf("%q became %q, which reads as %+v (%v)", args, line.Args, again, err)
		}
	})
}
