package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
)

// A Client is an editor or agent that Apply can set up.
type Client struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Found bool   `json:"found"` // its program is on PATH, or its settings folder exists
}

// Clients lists every client, and whether it is on this machine.
func Clients() []Client {
	home, err := findHome()
	var list []Client
	for _, c := range clients() {
		_, missing := exec.LookPath(c.program)
		list = append(list, Client{c.name, c.title, missing == nil || err == nil && disk.Exists(c.folder(home))})
	}
	return list
}

// ProjectFiles returns the files of a worktree from which clients take servers
// and hooks to start.
func ProjectFiles(root string) (files []string) {
	for _, c := range clients() {
		if !c.userOnly {
			for _, t := range c.targets(site{Server: Server{Root: root, Command: []string{"git"}, Hooks: true}}) {
				files = append(files, t.path)
			}
		}
	}
	return files
}

type client struct {
	name, title string
	program     string
	folder      func(home) string // of the user's settings
	targets     func(site) []target

	userOnly bool // it has no project settings
	pinned   bool // its entry names one repository
	hookless bool

	note, hookNote string
}

func clients() []client {
	return []client{
		{
			name: "claude-code", title: "Claude Code", program: "claude", folder: home.claudeCode, targets: claudeCode,
			note: "Restart Claude Code, and approve the server if it asks.",
		},
		{
			name: "codex", title: "Codex", program: "codex", folder: home.codex, targets: codex,
			note:     "Restart Codex. It reads a project's settings only if you have marked the project as trusted.",
			hookNote: "Approve the hook under /hooks in Codex: until then it does not run.",
		},
		{
			name: "cursor", title: "Cursor", program: "cursor", folder: home.cursor, targets: cursor,
			note:     "Restart Cursor, and switch the server on in its MCP settings.",
			hookNote: "Cursor runs a project's hooks only in a trusted workspace.",
		},
		{
			name: "vscode", title: "VS Code", program: "code", folder: home.vscode, targets: vscode,
			note: "Reload the VS Code window, and allow the server when it first starts.",
		},
		{
			name: "gemini", title: "Gemini CLI", program: "gemini", folder: home.gemini, targets: gemini,
			note: "Restart Gemini CLI, and trust the folder if it asks.",
		},
		{
			name: "zed", title: "Zed", program: "zed", folder: home.zed, targets: zed, hookless: true,
			note: "Check that the server is running in the settings of Zed's agent panel.",
		},
		{
			name: "opencode", title: "OpenCode", program: "opencode", folder: home.opencode, targets: opencode,
			note: "Restart OpenCode.",
		},
		{
			name: "windsurf", title: "Windsurf", program: "windsurf", folder: home.windsurf, targets: windsurf, userOnly: true, hookless: true,
			note: "Refresh the MCP servers in Windsurf, or restart it.",
		},
		{
			name: "claude-desktop", title: "Claude Desktop", program: "claude-desktop", folder: home.claudeDesktop, targets: claudeDesktop,
			userOnly: true, pinned: true, hookless: true,
			note: "Quit Claude Desktop and open it again.",
		},
	}
}

// findClient accepts a client's name, title or program, in any case.
func findClient(name string) (client, error) {
	plain := func(s string) string {
		return strings.TrimSuffix(strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(s)), "cli")
	}
	var names []string
	for _, c := range clients() {
		if slices.Contains([]string{plain(c.name), plain(c.program)}, plain(name)) {
			return c, nil
		}
		names = append(names, c.name)
	}
	return client{}, fmt.Errorf("%w %q: choose one of %s", ErrUnknownClient, name, strings.Join(names, ", "))
}

// home locates the clients' settings for this user.
type home struct {
	dir  string
	apps string // where desktop applications keep theirs
}

func findHome() (home, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return home{}, err
	}
	apps, err := os.UserConfigDir()
	return home{dir, apps}, err
}

func (h home) in(name string) string { return filepath.Join(h.dir, name) }
func (h home) xdg() string           { return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), h.in(".config")) }

func (h home) claudeCode() string    { return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), h.in(".claude")) }
func (h home) claudeDesktop() string { return filepath.Join(h.apps, "Claude") }
func (h home) codex() string         { return cmp.Or(os.Getenv("CODEX_HOME"), h.in(".codex")) }
func (h home) cursor() string        { return h.in(".cursor") }
func (h home) gemini() string        { return h.in(".gemini") }
func (h home) opencode() string      { return filepath.Join(h.xdg(), "opencode") }
func (h home) vscode() string        { return filepath.Join(h.apps, "Code", "User") }
func (h home) windsurf() string      { return h.in(".codeium/windsurf") }

func (h home) zed() string {
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(h.apps, "Zed")
	case "darwin":
		return h.in(".config/zed")
	}
	return filepath.Join(h.xdg(), "zed")
}
