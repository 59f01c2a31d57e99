package setup

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gcc-toolkit/core/disk"
)

// sandbox returns a folder that holds an empty home and an empty work tree.
func sandbox(t *testing.T) (dir string, srv Server) {
	dir = t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA"} {
		t.Setenv(name, filepath.Join(dir, "home"))
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PATH"} {
		t.Setenv(name, "")
	}
	srv = testServer(filepath.Join(dir, "repo"))
	must(t, os.Mkdir(srv.Root, 0o755))
	must(t, os.Mkdir(filepath.Join(dir, "home"), 0o755))
	return dir, srv
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o640))
}

// snapshot maps each regular file under dir to its text.
func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(text)
		return err
	}))
	return files
}

func TestEveryClientAndScope(t *testing.T) {
	for _, c := range clients() {
		for _, user := range []bool{false, true} {
			dir, srv := sandbox(t)
			for _, step := range []struct {
				opts    Options
				want    Action
				written bool
			}{
				{Options{DryRun: true}, Created, false},
				{Options{}, Created, true},
				{Options{}, Unchanged, true},
				{Options{Remove: true, DryRun: true}, Removed, true},
				{Options{Remove: true}, Removed, false},
				{Options{Remove: true}, Unchanged, false},
			} {
				step.opts.User = user
				result, err := Apply(srv, c.title, step.opts)
				must(t, err)
				for _, f := range result.Files {
					if f.Action != step.want || disk.Exists(f.Path) != step.written || (f.Preview != "") != step.opts.DryRun ||
						strings.HasPrefix(f.Path, srv.Root) != (result.Scope == Project) {
						t.Errorf("%s %+v: %+v", c.name, step.opts, f)
					}
				}
			}
			if left, _ := os.ReadDir(srv.Root); len(left)+len(snapshot(t, dir)) > 0 {
				t.Errorf("%s left %v behind", c.name, left)
			}
		}
	}
}

func TestProjectFiles(t *testing.T) {
	const (
		server = `{"gcc":{"command":"git","args":["gcc","mcp"]}}`
		stdio  = `{"gcc":{"type":"stdio","command":"git","args":["gcc","mcp"]}}`
		start  = `{"type":"command","command":"gitgcchookstart","timeout":10`
	)
	want := map[string]string{
		".mcp.json":                `{"mcpServers":` + server + `}`,
		".claude/settings.json":    `{"hooks":{"SessionStart":[{"hooks":[` + start + `}]}],"PostCompact":[{"hooks":[{"type":"command","command":"gitgcchookcompact","timeout":10}]}]}}`,
		".codex/config.toml":       `[mcp_servers.gcc]command="git"args=["gcc","mcp"]`,
		".codex/hooks.json":        `{"hooks":{"SessionStart":[{"hooks":[` + start + `}]}]}}`,
		".cursor/mcp.json":         `{"mcpServers":` + stdio + `}`,
		".cursor/hooks.json":       `{"hooks":{"sessionStart":[{"command":"gitgcchookstart"}]},"version":1}`,
		".vscode/mcp.json":         `{"servers":` + stdio + `}`,
		".github/hooks/gcc.json":   `{"hooks":{"SessionStart":[` + start + `}]}}`,
		".gemini/settings.json":    `{"mcpServers":` + server + `,"hooks":{"SessionStart":[{"hooks":[` + start + `000}]}]}}`,
		".zed/settings.json":       `{"context_servers":` + server + `}`,
		"opencode.json":            `{"mcp":{"gcc":{"type":"local","command":["git","gcc","mcp"],"enabled":true}}}`,
		".opencode/plugins/gcc.js": `//Generatedby"gitgccsetupopencode".DONOTEDIT.const[program,...args]=["git","gcc"]`,
	}
	_, srv := sandbox(t)
	for _, c := range clients() {
		_, err := Apply(srv, c.name, Options{})
		must(t, err)
	}
	files := snapshot(t, srv.Root)
	for path, text := range files {
		if got := strings.Join(strings.Fields(text), ""); !strings.HasPrefix(got, want[path]) {
			t.Errorf("%s holds %s", path, got)
		}
	}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
		t.Errorf("wrote %v", got)
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	for _, tc := range []struct{ client, path, text, cause string }{
		{"claude", ".claude/settings.json", "{\n\"a\": }", "line 2"},
		{"claude", ".claude/settings.json", `{"hooks": {"PostCompact": {}}}`, `"hooks.PostCompact" is not a list`},
		{"claude", ".mcp.json", `[]`, "not a JSON object"},
		{"claude", ".mcp.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"claude", ".mcp.json", strings.Repeat("[", 1<<20), "levels deep"},
		{"claude", ".mcp.json", `{"mcpServers": {"gcc": {"command": "gcc-mcp"}}}`, "rename or delete"},
		{"codex", ".codex/config.toml", "a = 1\nb = ", "line 2"},
		{"codex", ".codex/config.toml", "a = " + strings.Repeat("[", 1<<24), "not valid TOML"},
		{"codex", ".codex/config.toml", "mcp_servers = {}", "inline table"},
		{"opencode", ".opencode/plugins/gcc.js", "export {}", "another plugin"},
	} {
		dir, srv := sandbox(t)
		path := filepath.Join(srv.Root, tc.path)
		put(t, path, tc.text)
		before := snapshot(t, dir)
		_, err := Apply(srv, tc.client, Options{})
		if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), tc.cause) {
			t.Errorf("%.40q: got %v", tc.text, err)
		}
		if !maps.Equal(before, snapshot(t, dir)) {
			t.Errorf("%.40q: files changed", tc.text)
		}
	}
}

func TestUsageErrors(t *testing.T) {
	sandbox(t)
	for name, want := range map[string]error{"emacs": ErrUnknownClient, "zed": ErrNoRepository, "claude-desktop": ErrNoRepository, "windsurf": nil} {
		if _, err := Apply(testServer(""), name, Options{}); !errors.Is(err, want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLinksInACheckoutStayInside(t *testing.T) {
	for link, to := range map[string]string{".cursor": "../home", ".cursor/mcp.json": "../../home/mcp.json", ".cursor/hooks.json": "../.git/a.json"} {
		dir, srv := sandbox(t)
		put(t, filepath.Join(dir, "home/mcp.json"), "{}")
		put(t, filepath.Join(srv.Root, ".git/a.json"), "{}")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(srv.Root, link)), 0o755))
		must(t, os.Symlink(filepath.FromSlash(to), filepath.Join(srv.Root, link)))
		before := snapshot(t, dir)
		if _, err := Apply(srv, "cursor", Options{}); err == nil || !maps.Equal(before, snapshot(t, dir)) {
			t.Errorf("%s -> %s was followed: %v", link, to, err)
		}
	}
}

func TestLinkedDotfileKeepsLinkAndMode(t *testing.T) {
	dir, srv := sandbox(t)
	link, dotfile := filepath.Join(dir, "home/.claude.json"), filepath.Join(dir, "dotfiles/claude.json")
	put(t, dotfile, "{}")
	must(t, os.Chmod(dotfile, 0o664))
	must(t, os.Symlink(dotfile, link))
	for _, remove := range []bool{false, true} {
		_, err := Apply(srv, "claude", Options{User: true, Remove: remove})
		must(t, err)
		_, err = os.Readlink(link)
		must(t, err)
		info, err := os.Stat(dotfile)
		must(t, err)
		if (info.Size() == 2) != remove || runtime.GOOS != "windows" && info.Mode() != 0o664 {
			t.Errorf("remove=%v: %d bytes, %v", remove, info.Size(), info.Mode())
		}
	}
}

func TestDesktopFollowsBinaryAndRepository(t *testing.T) {
	_, srv := sandbox(t)
	_, err := Apply(srv, "claude-desktop", Options{})
	must(t, err)
	srv.Binary, srv.Root = "/new/git-gcc", "/src/other"
	result, err := Apply(srv, "claude-desktop", Options{})
	must(t, err)
	text, err := os.ReadFile(result.Files[0].Path)
	must(t, err)
	if got := strings.Join(strings.Fields(string(text)), ""); got != `{"mcpServers":{"gcc":{"command":"/new/git-gcc","args":["mcp","--directory","/src/other"]}}}` {
		t.Errorf("got %s", got)
	}
}

func TestPreviewHidesCredentials(t *testing.T) {
	_, srv := sandbox(t)
	put(t, filepath.Join(srv.Root, ".mcp.json"), "{\n\"near\": \"unrelated\",\n\"password\": \"example-only\"\n}")
	result, err := Apply(srv, "claude", Options{DryRun: true})
	must(t, err)
	if p := result.Files[0].Preview; strings.Contains(p, "example-only") || strings.Contains(p, "unrelated") || !strings.Contains(p, `+"mcpServers"`) {
		t.Errorf("preview:\n%s", p)
	}
}

func TestClientsFound(t *testing.T) {
	dir, _ := sandbox(t)
	put(t, filepath.Join(dir, "home/.codex/config.toml"), "")
	for _, c := range Clients() {
		if c.Found != (c.Name == "codex") {
			t.Errorf("%+v", c)
		}
	}
}
