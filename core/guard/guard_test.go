package guard

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// edit is an input that is a read unless it has a change.
type edit struct {
	Change string `json:"change"`
}

func (e *edit) Effect() op.Effect {
	if e.Change == "" {
		return op.Read
	}
	return op.LocalWrite
}

func declare[In any](spec op.Spec) *op.Op { return op.New[In, op.Done](spec, nil) }

var (
	read     = declare[op.Where](op.Spec{Tool: "read"})
	write    = declare[struct{}](op.Spec{Tool: "write", Effect: op.LocalWrite})
	push     = declare[struct{}](op.Spec{Tool: "push", Effect: op.RemoteWrite})
	revise   = declare[edit](op.Spec{Tool: "revise", Effect: op.LocalWrite})
	simulate = declare[struct{}](op.Spec{Tool: "simulate", Effect: op.RemoteWrite, Rehearses: true})

	toolsets = []op.Toolset{
		{Name: "notes", Ops: []*op.Op{read, write, revise}},
		{Name: "shell", Ops: []*op.Op{push}, Privileged: true},
		{Name: "extra", Ops: []*op.Op{simulate}, OnRequest: true},
	}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func policy(t *testing.T, s Settings) Policy {
	t.Helper()
	s.TrustLevel = cmp.Or(s.TrustLevel, "remotewrite")
	p, err := NewPolicy(s, toolsets)
	must(t, err)
	return p
}

// try returns "ran", "frozen" if it ran so, or else the encoded result.
func try(p Policy, o *op.Op, args string) string {
	c := &op.Call{Op: o, Input: o.NewInput()}
	c.Invalid = o.Params().Decode([]byte(args), c.Input, nil)
	outcome := ""
	result, err := p.Guard(func(_ context.Context, c *op.Call) (op.Result, error) {
		if outcome = "ran"; c.Frozen {
			outcome = "frozen"
		}
		return op.Done{}, nil
	})(context.Background(), c)
	encoded, _ := op.Encode(result, err, op.Meta{})
	if err != nil || outcome == "" {
		return outcome + string(encoded)
	}
	return outcome
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTrustAndDryRun(t *testing.T) {
	readonly, local, dry := policy(t, Settings{TrustLevel: "RO"}), policy(t, Settings{TrustLevel: "local_write"}), policy(t, Settings{DryRun: true})
	expect(t, try(readonly, read, ""), "frozen")
	expect(t, try(readonly, revise, ""), "frozen")
	expect(t, try(readonly, revise, `{"change":"x"}`), "needs the trust level localwrite")
	expect(t, try(readonly, revise, `{"typo":"x"}`), "INVALID_INPUT")
	expect(t, try(local, write, ""), "ran")
	expect(t, try(local, push, ""), "needs the trust level remotewrite")
	expect(t, try(policy(t, Settings{TrustLevel: "chainwrite"}), push, ""), "ran")
	expect(t, try(dry, read, ""), "frozen")
	expect(t, try(dry, simulate, ""), "frozen")
	expect(t, try(dry, revise, `{"change":"DB_PASSWORD=hunter2"}`), `"dry_run":true,"tool":"revise","params":{"change":"DB_PASSWORD=[REDACTED]"}`)
	expect(t, try(dry, write, `{"typo":"x"}`), "INVALID_INPUT")
}

func offered(p Policy) string {
	var names []string
	for _, set := range p.Offered() {
		for _, o := range set.Ops {
			names = append(names, o.Tool)
		}
	}
	return "[" + strings.Join(names, " ") + "]"
}

func TestToolsets(t *testing.T) {
	naming := func(names ...string) Policy { return policy(t, Settings{Toolsets: names}) }
	overHTTP := func(p Policy) Policy {
		p, err := p.ForHTTP(t.TempDir(), true)
		must(t, err)
		return p
	}
	expect(t, offered(naming()), "[read write revise push simulate]")
	expect(t, offered(naming().ForStdio()), "[read write revise push]")
	expect(t, offered(naming("extra").ForStdio()), "[read write revise push simulate]")
	expect(t, offered(naming("Shell").ForStdio()), "[push]")
	expect(t, offered(overHTTP(naming())), "[read write revise]")
	expect(t, offered(overHTTP(naming("extra"))), "[read write revise simulate]")
	expect(t, offered(overHTTP(naming("all"))), "[read write revise push simulate]")
	expect(t, offered(policy(t, Settings{TrustLevel: "readonly"})), "[read revise]")
	expect(t, try(naming("notes"), push, ""), "toolset shell, which is off")
	expect(t, try(overHTTP(naming()), push, ""), "needs authentication")
	open, err := naming("extra").ForHTTP(t.TempDir(), false)
	must(t, err)
	expect(t, offered(open), "[read write revise]")
	expect(t, try(open, simulate, ""), "off over HTTP")
	expect(t, try(open.ForOperator(), simulate, ""), "ran")
	if _, err := naming("all").ForHTTP(t.TempDir(), false); err == nil {
		t.Error("a privileged toolset was served to anyone")
	}
}

func TestSettingThatIsNotUnderstoodIsRefused(t *testing.T) {
	for _, s := range []Settings{
		{TrustLevel: "readonyl"}, {Toolsets: []string{"note"}}, {Toolsets: []string{}},
		{AllowedRoots: "src"}, {AllowedRoots: ","}, {AllowedRoots: `["/a"`},
		{PathMap: "/a=/b"}, {PathMap: `{"a":"/b"}`}, {PathMap: `[{"form":"/a","to":"/b"}]`},
	} {
		s.TrustLevel = cmp.Or(s.TrustLevel, "readonly")
		if _, err := NewPolicy(s, toolsets); err == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}

func TestRateLimitsSlideAndCountOnlyWhatTheyAdmit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := policy(t, Settings{})
		p.Limits = Rates{CallsPerMinute: 2, RemotePerHour: 1}.Limits()
		expect(t, try(p, push, ""), "ran")
		expect(t, try(p, push, ""), `"retry_after_seconds":3600`)
		time.Sleep(20500 * time.Millisecond)
		expect(t, try(p, write, `{"typo":1}`), "INVALID_INPUT")
		expect(t, try(p, write, ""), `"retry_after_seconds":40`)
		time.Sleep(40 * time.Second)
		expect(t, try(p, write, ""), "ran")
		expect(t, try(p, write, ""), "RATE_LIMITED")
	})
}

func TestCallThatCannotBeRecordedIsNotAnswered(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs")
	p := policy(t, Settings{})
	p.Audit, _, _ = audit.Settings{File: filepath.Join(dir, "audit.jsonl")}.Log()
	if got := try(p, write, ""); !strings.HasPrefix(got, `{"status":"error","error_code":"AUDIT_FAILED"`) {
		t.Errorf("the write gave %s", got)
	}
	expect(t, try(p, read, ""), "AUDIT_FAILED")
	must(t, os.Mkdir(dir, 0o700))
	expect(t, try(p, write, ""), "ran")
}
