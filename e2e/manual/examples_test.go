//go:build interop && unix

package manual_test

import (
	"strings"
	"testing"

	"gcc-toolkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m, "git-gcc", "gh-gcc") }

// project is where each page starts: a clone with one commit, and an SSH key.
const project = `
mkdir -p ~/.ssh ~/src ~/.local/share/gh/extensions/gh-gcc
ln -s "$(command -v gh-gcc)" ~/.local/share/gh/extensions/gh-gcc
ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519
git init --quiet --bare ~/origin.git
git clone --quiet ~/origin.git .
ln -s "$PWD" ~/src/shop
seq 50 >upload.go
git add . && git commit --quiet --message 'Upload files' && git push --quiet origin main
`

const withMemory = "git gcc commit -m 'Drop the redis queue'\n"

// pages has what a page assumes beyond the project, and what stands in for the
// names that it makes up.
var pages = map[string]struct {
	assumes string
	oldNew  []string
}{
	"docs/audit.md": {
		assumes: `printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}' \
			'{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"gcc_status"}}' >calls`,
		oldNew: []string{"git gcc mcp", "git gcc mcp <calls", "1204 entries", "…", "9f2c", "", "the old key", `'$(cat audit.key)'`},
	},
	// These servers would take a fixed port and never end, so only their settings are tried.
	"docs/deployment.md": {
		assumes: withMemory,
		oldNew:  []string{"git gcc mcp", "GCC_MCP_AUTH_TOKEN=${GCC_MCP_AUTH_TOKEN:-$(openssl rand -hex 32)} git gcc mcp --check-config", "/srv/shop", "$PWD"},
	},
	"docs/moving-from-gcc-mcp.md": {assumes: withMemory},
	"docs/runners.md":             {oldNew: []string{"gh gcc run issue", "gh gcc run --dry-run issue"}},
	"docs/search.md":              {assumes: withMemory},
	"docs/sharing.md": {
		assumes: withMemory + `ssh-keygen -q -t ed25519 -N '' -f reviewer
			git init --quiet --bare ~/fork.git && git init --quiet ~/contributor && cd ~/contributor
			git gcc commit -m 'An idea' && git gcc push ~/fork.git --ack-sensitive-context-risk`,
		oldNew: []string{"https://example.com/contributor", "~"},
	},
}

func TestExamples(t *testing.T) {
	for _, page := range append(glob("docs/*.md"), "README.md") {
		examples := e2e.Examples(t, page, "")
		if _, listed := pages[page]; examples == nil {
			if listed || page == "README.md" {
				t.Errorf("%s has no runnable example", page)
			}
			continue
		}
		t.Run(strings.TrimPrefix(page, "docs/"), func(t *testing.T) {
			t.Parallel()
			sh := e2e.NewShell(t)
			sh.Run("bash", "-ec", project+pages[page].assumes)
			for _, example := range examples {
				sh.Follow(example, pages[page].oldNew...)
			}
		})
	}
}
