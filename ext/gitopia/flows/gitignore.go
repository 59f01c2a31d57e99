package flows

import "strings"

// ignoredEverywhere is what editors and systems leave behind, and where secrets are kept.
const ignoredEverywhere = ".DS_Store Thumbs.db .idea/ .vscode/ *.swp *.log .env .env.local"

var ignored = map[string]string{
	"":        "",
	"generic": "",
	"go":      "*.exe *.test *.out go.work go.work.sum",
	"python":  "__pycache__/ *.pyc *.egg-info/ .venv/ .pytest_cache/ .coverage /build/ /dist/",
	"node":    "node_modules/ /coverage/ /dist/ *.tsbuildinfo",
	"rust":    "/target/ *.rs.bk",
	"java":    "*.class .gradle/ /build/ /target/",
	".net":    "bin/ obj/ .vs/ *.user TestResults/",
}

// gitignore returns the file for a language, or the generic one.
func gitignore(template string) (content string, known bool) {
	patterns, known := ignored[strings.ToLower(strings.TrimSpace(template))]
	return strings.Join(strings.Fields(ignoredEverywhere+" "+patterns), "\n") + "\n", known
}
