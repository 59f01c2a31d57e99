package setup

import (
	"encoding/json"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func readHook(input string) HookInput { return ReadHookInput(strings.NewReader(input)) }

func TestReadHookInput(t *testing.T) {
	t.Setenv("CURSOR_PROJECT_DIR", "/env")
	for input, want := range map[string]HookInput{
		`{"session_id":"s","cwd":"/a","source":"compact"}`:            {Dir: "/a", SessionID: "s", Source: "compact"},
		byteOrderMark + `{"cwd":"/a","compact_summary":"done"}`:       {Dir: "/a", Summary: "done"},
		`{"sessionId":"s","hookEventName":"SessionStart","cwd":"/a"}`: {Dir: "/a", SessionID: "s", vscode: true},
		`{"conversation_id":"s","workspace_roots":["/c:/a","/b"]}`:    {Dir: "c:/a", SessionID: "s", cursor: true},
		`{"session_id":7,"cwd":"/a"}`:                                 {Dir: "/a"},
		`{"cwd":"/a`:                                                  {Dir: "/env"},
		``:                                                            {Dir: "/env"},
		`{"cwd":"` + strings.Repeat("a", maxHookInput) + `"}`:         {Dir: "/env"},
	} {
		if got := readHook(input); got != want {
			t.Errorf("%.80s: got %+.80v", input, got)
		}
	}
}

func TestSilentInputDoesNotHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer w.Close()
		if in := ReadHookInput(r); in.SessionID != "" {
			t.Errorf("got %+v", in)
		}
	})
}

func TestReply(t *testing.T) {
	for _, tc := range []struct{ input, text, want string }{
		{`{}`, "", ""},
		{`{}`, "a<b", `{"hookSpecificOutput":{"additionalContext":"a<b","hookEventName":"SessionStart"}}`},
		{`{"cursor_version":"2"}`, strings.Repeat("語", MaxContextBytes), `{"additional_context":"` + strings.Repeat("語", MaxContextBytes/3) + `"}`},
	} {
		if got := strings.TrimSpace(string(readHook(tc.input).Reply(tc.text))); got != tc.want {
			t.Errorf("%s: got %.100s", tc.input, got)
		}
	}
}

func TestOneOfSimultaneousHooksAnswers(t *testing.T) {
	dir, vscode, claude := t.TempDir(), readHook(`{"sessionId":"s","source":"new"}`), readHook(`{"session_id":"s"}`)
	var answers atomic.Int32
	var hooks sync.WaitGroup
	for range 4 {
		hooks.Go(func() {
			if !vscode.Repeated(dir, "context") {
				answers.Add(1)
			}
		})
	}
	hooks.Wait()
	if answers.Load() != 1 {
		t.Errorf("%d hooks answered", answers.Load())
	}
	if vscode.Repeated(dir, "newer context") || claude.Repeated(dir, "context") {
		t.Error("held back new text, or text for a client that runs a hook once")
	}
}

func FuzzHook(f *testing.F) {
	f.Add(`{"workspace_roots":["/c:"],"source":"new"}`, "text\xff")
	f.Fuzz(func(t *testing.T, input, text string) {
		if reply := readHook(input).Reply(text); text != "" && !json.Valid(reply) {
			t.Fatalf("invalid reply %q", reply)
		}
	})
}
