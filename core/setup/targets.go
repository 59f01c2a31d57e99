package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"gcc-toolkit/core/disk"
)

// A target is one entry in one settings file.
type target struct {
	path  string
	entry entry
}

// An entry can put itself into a file's text and take itself out. Both are
// idempotent, remove undoes add, and nil stands for a file that does not exist.
type entry interface {
	add(text []byte) ([]byte, error)
	remove(text []byte) ([]byte, error)
}

// A site is a server and the scope in which it is being registered.
type site struct {
	Server
	home home
	user bool
}

// file returns the path of name, in the project's folder or in the user's.
func (s site) file(projectDir, userDir, name string) string {
	if s.user {
		return filepath.Join(userDir, name)
	}
	return filepath.Join(s.Root, projectDir, name)
}

// with joins the server's entry to those of its hooks, if it has any.
func (s site) with(server target, hooks ...target) []target {
	if !s.Hooks {
		hooks = nil
	}
	return append([]target{server}, hooks...)
}

// stdio is the entry that most clients share.
func (s site) stdio(section, transport string) jsonServer {
	line := s.commandLine()
	return jsonServer{server: s.Server, section: section, value: serverValue{transport, line[0], line[1:]}}
}

// hookSeconds is how long a client waits for a hook, which needs milliseconds.
const hookSeconds = 10

func (s site) hook(event, ours string, timeout int) jsonHook {
	return jsonHook{event: event, handler: handler{"command", s.hookLine(ours), timeout}}
}

func claudeCode(s site) []target {
	servers := filepath.Join(s.Root, ".mcp.json")
	if s.user {
		servers = filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), s.home.dir), ".claude.json")
	}
	settings := s.file(".claude", s.home.claudeCode(), "settings.json")
	return s.with(target{servers, s.stdio("mcpServers", "")},
		target{settings, s.hook("SessionStart", "start", hookSeconds)},
		target{settings, s.hook("PostCompact", "compact", hookSeconds)})
}

func codex(s site) []target {
	return s.with(target{s.file(".codex", s.home.codex(), "config.toml"), tomlServer{s.Server}},
		target{s.file(".codex", s.home.codex(), "hooks.json"), s.hook("SessionStart", "start", hookSeconds)})
}

func cursor(s site) []target {
	start := jsonHook{event: "sessionStart", handler: handler{Command: s.hookLine("start")}, flat: true}
	return s.with(target{s.file(".cursor", s.home.cursor(), "mcp.json"), s.stdio("mcpServers", "stdio")},
		target{s.file(".cursor", s.home.cursor(), "hooks.json"), versioned{start}})
}

func vscode(s site) []target {
	start := s.hook("SessionStart", "start", hookSeconds)
	start.flat = true
	return s.with(target{s.file(".vscode", s.home.vscode(), "mcp.json"), s.stdio("servers", "stdio")},
		target{s.file(".github/hooks", s.home.in(".copilot/hooks"), s.Name+".json"), start})
}

func gemini(s site) []target {
	const milliseconds = 1000
	settings := s.file(".gemini", s.home.gemini(), "settings.json")
	return s.with(target{settings, s.stdio("mcpServers", "")},
		target{settings, s.hook("SessionStart", "start", hookSeconds*milliseconds)})
}

func zed(s site) []target {
	return []target{{s.file(".zed", s.home.zed(), "settings.json"), s.stdio("context_servers", "")}}
}

func opencode(s site) []target {
	settings := s.file(".", s.home.opencode(), "opencode.json")
	if !disk.Exists(settings) && disk.Exists(settings+"c") {
		settings += "c"
	}
	value := struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
		Enabled bool     `json:"enabled"`
	}{"local", s.commandLine(), true}
	return s.with(target{settings, jsonServer{server: s.Server, section: "mcp", value: value}},
		target{s.file(".opencode", s.home.opencode(), "plugins/"+s.Name+".js"), plugin{s.Server}})
}

func windsurf(s site) []target {
	return []target{{filepath.Join(s.home.windsurf(), "mcp_config.json"), s.stdio("mcpServers", "")}}
}

func claudeDesktop(s site) []target {
	value := serverValue{Command: s.Binary, Args: slices.Concat(s.Args, []string{s.RootFlag, s.Root})}
	entry := pinnedServer{jsonServer{server: s.Server, section: "mcpServers", value: value}}
	return []target{{filepath.Join(s.home.claudeDesktop(), "claude_desktop_config.json"), entry}}
}
