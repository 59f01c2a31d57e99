package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // the tests panic on purpose
	os.Exit(m.Run())
}

// kit is a toolset whose calls a test can watch and hold up.
type kit struct {
	started chan struct{} // gets a value when "wait" starts
	release chan struct{} // closing it ends every "wait"
	ended   chan error    // gets how each "wait" ended

	mu    sync.Mutex
	notes []string
}

type note struct {
	Text  string `json:"text"`
	Pause int    `json:"pause_ms"`
}

// choice is what a session keeps.
type choice struct{ text string }

type unprintable struct{ op.Done }

func (unprintable) MarshalJSON() ([]byte, error) { panic("no form") }

func tool(name string, effect op.Effect, run func(context.Context, *op.Call, *note) (string, error)) *op.Op {
	return op.New(op.Spec{Tool: name, Effect: effect}, func(ctx context.Context, c *op.Call, in *note) (op.Done, error) {
		message, err := run(ctx, c, in)
		return op.Done{Message: message}, err
	})
}

func (k *kit) written() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return strings.Join(k.notes, " ")
}

func (k *kit) add(_ context.Context, _ *op.Call, in *note) (string, error) {
	time.Sleep(time.Duration(in.Pause) * time.Millisecond)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.notes = append(k.notes, in.Text)
	return "added", nil
}

func (k *kit) wait(ctx context.Context, _ *op.Call, _ *note) (string, error) {
	k.started <- struct{}{}
	select {
	case <-k.release:
	case <-ctx.Done():
	}
	k.ended <- ctx.Err()
	return "released", ctx.Err()
}

func (k *kit) toolset() op.Toolset {
	return op.Toolset{Name: "kit", Ops: []*op.Op{
		tool("add", op.LocalWrite, k.add),
		tool("wait", op.LocalWrite, k.wait),
		tool("show", op.Read, func(context.Context, *op.Call, *note) (string, error) { return k.written(), nil }),
		tool("repeat", op.Read, func(_ context.Context, _ *op.Call, in *note) (string, error) {
			return strings.Repeat(in.Text, 1<<20), nil
		}),
		tool("fail", op.Read, func(context.Context, *op.Call, *note) (string, error) { return "", errors.New("no luck") }),
		tool("panic", op.Read, func(context.Context, *op.Call, *note) (string, error) { panic("boom") }),
		tool("choose", op.Read, func(_ context.Context, c *op.Call, in *note) (string, error) {
			kept := op.Kept[choice](c.Session)
			kept.text += in.Text
			return kept.text, nil
		}),
		op.New(op.Spec{Tool: "unprintable"}, func(context.Context, *op.Call, *note) (unprintable, error) { return unprintable{}, nil }),
	}}
}

// newServer returns a server with a kit, and whatever else is given.
func newServer(t *testing.T, trust string, more ...op.Toolset) (*Server, *kit) {
	k := &kit{started: make(chan struct{}, 64), release: make(chan struct{}), ended: make(chan error, 64)}
	toolsets := append([]op.Toolset{k.toolset()}, more...)
	policy, err := guard.NewPolicy(guard.Settings{TrustLevel: trust}, toolsets)
	must(t, err)
	return &Server{Name: "kit", Version: "1", Toolsets: toolsets, Policy: policy, Process: &op.Scope{}}, k
}

// audited gives a server a log, and returns a reader of paths in its lines.
func audited(t *testing.T, s *Server) func(path string) string {
	file := filepath.Join(t.TempDir(), "audit.jsonl")
	var err error
	s.Policy.Audit, _, err = audit.Settings{File: file, Mask: true}.Log()
	must(t, err)
	return func(path string) string {
		content, err := os.ReadFile(file)
		must(t, err)
		return gjson.GetBytes(content, ".."+path).String()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

const (
	initialize  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	said        = "result.structuredContent.message"
	errorCode   = "result.structuredContent.error_code"
)

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func call(id int, tool, args string) string {
	return request(id, methodCallTool, fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, args))
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"requestId":%d}}`, methodCancelled, id)
}
