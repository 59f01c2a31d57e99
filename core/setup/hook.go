package setup

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"gcc-toolkit/core/text"
)

// MaxContextBytes is the most text that a start hook may deliver. It is under
// Claude Code's 10,000 characters and Codex's 2,500 tokens.
const MaxContextBytes = 8000

const (
	maxHookInput = 4 << 20
	hookPatience = time.Second     // for input that never comes
	repeatWindow = 5 * time.Second // within which a second call is the same event
)

// HookInput is what a client tells a hook. Any field may be empty.
type HookInput struct {
	Dir       string // the agent's folder; if empty, use the working directory
	SessionID string
	Source    string // why a session starts: startup, resume, clear, compact, ...
	Summary   string // of the conversation that was just compacted

	cursor bool // wants its own reply
	vscode bool
}

// hookMessage holds the keys of all the clients.
type hookMessage struct {
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	SessionID      string   `json:"session_id"`
	SessionIDCamel string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	Event          string   `json:"hook_event_name"`
	EventCamel     string   `json:"hookEventName"`
	Source         string   `json:"source"`
	Summary        string   `json:"compact_summary"`
	SummaryCamel   string   `json:"compactSummary"`
	CursorVersion  string   `json:"cursor_version"`
}

// ReadHookInput reads any client's hook input. A hook must not fail or hang, so
// input that is missing, malformed, over 4 MiB or a second late counts as empty.
func ReadHookInput(r io.Reader) HookInput {
	decoded := make(chan hookMessage, 1)
	go func() { decoded <- decodeHook(r) }()
	var m hookMessage
	select {
	case m = <-decoded:
	case <-time.After(hookPatience):
	}
	root := cmp.Or(m.WorkspaceRoots...)
	if len(root) > 2 && root[0] == '/' && root[2] == ':' { // a URI's path, as in /c:/src
		root = root[1:]
	}
	return HookInput{
		Dir:       cmp.Or(m.Cwd, root, os.Getenv("CURSOR_PROJECT_DIR"), os.Getenv("GEMINI_PROJECT_DIR"), os.Getenv("CLAUDE_PROJECT_DIR")),
		SessionID: cmp.Or(m.SessionID, m.SessionIDCamel, m.ConversationID),
		Source:    m.Source,
		Summary:   cmp.Or(m.Summary, m.SummaryCamel),
		cursor:    m.CursorVersion != "" || m.WorkspaceRoots != nil || m.Event == "sessionStart",
		vscode:    m.EventCamel != "" || m.Source == "new",
	}
}

func decodeHook(r io.Reader) (m hookMessage) {
	in := text.NewReader(io.LimitReader(r, maxHookInput)) // PowerShell sends a byte order mark
	// A field of the wrong type is an error that leaves the others filled in.
	_ = json.NewDecoder(in).Decode(&m)
	return m
}

// Reply returns what a start hook prints to give this client the context: one
// JSON object, or nothing for no text. Text past MaxContextBytes is cut off.
func (in HookInput) Reply(context string) []byte {
	if context == "" {
		return nil
	}
	context = strings.ToValidUTF8(context, string(utf8.RuneError))
	context = strings.ToValidUTF8(context[:min(len(context), MaxContextBytes)], "")
	var reply any = map[string]map[string]string{
		"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context},
	}
	if in.cursor {
		reply = map[string]string{"additional_context": context}
	}
	return []byte(encodeJSON(reply, "", "") + "\n")
}

// Repeated reports whether this session was given the same content moments ago.
// VS Code and Cursor run Claude Code's hooks as well as their own, so one event
// can start two processes; the first to leave a mark under stateDir answers.
// In doubt it says no, since context twice is better than none.
func (in HookInput) Repeated(stateDir, content string) bool {
	if in.SessionID == "" || !in.cursor && !in.vscode {
		return false
	}
	dir := filepath.Join(stateDir, "delivered")
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return false
	}
	marks, _ := os.ReadDir(dir)
	for _, mark := range marks {
		if info, err := mark.Info(); err == nil && time.Since(info.ModTime()).Abs() > repeatWindow {
			_ = os.Remove(filepath.Join(dir, mark.Name()))
		}
	}
	sum := sha256.Sum256([]byte(in.SessionID + "\x00" + content))
	return errors.Is(os.Mkdir(filepath.Join(dir, hex.EncodeToString(sum[:16])), 0o700), fs.ErrExist)
}
