package layers_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "gcc-toolkit/"

// layers are the top folders, each of which may import only those after it.
var layers = []string{"cmd", "ext", "chain", "core"}

func list(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// place returns a package's layer, which is -1 for one that is not shipped, and
// the folder beneath it.
func place(path string) (layer int, folder string) {
	parts := strings.Split(strings.TrimPrefix(path, module)+"/", "/")
	return slices.Index(layers, parts[0]), parts[1]
}

func TestImportsRunDownward(t *testing.T) {
	for _, line := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...") {
		paths := strings.Fields(line)
		from, fromFolder := place(paths[0])
		for _, imported := range paths[1:] {
			if from < 0 || !strings.HasPrefix(imported, module) {
				continue
			}
			if to, toFolder := place(imported); to < from || to == from && layers[to] == "ext" && toFolder != fromFolder {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

func TestNoBinaryLinksTheManualsGenerator(t *testing.T) {
	if slices.Contains(list(t, "-deps", module+"cmd/..."), module+"core/app/manual") {
		t.Error("a binary links core/app/manual")
	}
}

func TestGitGCCStaysLight(t *testing.T) {
	for _, linked := range list(t, "-deps", module+"cmd/git-gcc") {
		for _, heavy := range []string{"github.com/cosmos/", "cosmossdk.io/", "google.golang.org/grpc", "github.com/cli/go-gh", "testing"} {
			if strings.HasPrefix(linked, heavy) {
				t.Errorf("git-gcc links %s", linked)
			}
		}
	}
}
