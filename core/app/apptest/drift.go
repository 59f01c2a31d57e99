package apptest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"gcc-toolkit/core/app"
	"gcc-toolkit/core/app/manual"
)

var update = flag.Bool("update", false, "rewrite the snapshot of the tools, the manual and the completions")

const mendDrift = "if that is meant, run 'go test ./cmd/... -update'"

// top is the repository, as seen from a folder of cmd.
const top = "../.."

func checkSnapshot(t *testing.T, list []byte) {
	var now bytes.Buffer
	if err := json.Indent(&now, append(list, '\n'), "", "  "); err != nil {
		t.Fatal(err)
	}
	checkFile(t, filepath.Join("testdata", "tools.json"), now.Bytes())
}

func checkGenerated(t *testing.T, p *app.Program) {
	files, err := manual.Files(p)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		checkFile(t, filepath.Join(top, name), content)
	}
	pages, _ := filepath.Glob(filepath.Join(top, "man", p.Binary()+"-*")) // the pattern is valid
	for _, page := range pages {
		if files["man/"+filepath.Base(page)] == nil && (!*update || os.Remove(page) != nil) {
			t.Errorf("%s describes a command that is gone; %s", page, mendDrift)
		}
	}
}

func checkFile(t *testing.T, path string, now []byte) {
	before, _ := os.ReadFile(path) // a new one differs
	switch {
	case bytes.Equal(before, now):
	case *update:
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, now, 0o644)); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s would change; %s\n%.2000s", path, mendDrift, diff.Diff(path, before, "now", now))
	}
}
