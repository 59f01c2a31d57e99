package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// tree makes root/repo and outside/repo, with links between them.
func tree(t *testing.T) (at func(string) string) {
	base := disk.Resolve("", t.TempDir())
	at = func(path string) string { return base + filepath.FromSlash("/"+path) }
	for _, dir := range []string{"root/repo", "root-too", "outside/repo"} {
		must(t, os.MkdirAll(at(dir), 0o755))
	}
	for link, target := range map[string]string{"root/out": "outside/repo", "root/nowhere": "outside/new", "root/loop": "root/loop", "alias": "root"} {
		must(t, os.Symlink(at(target), at(link)))
	}
	return at
}

func TestDirectory(t *testing.T) {
	at := tree(t)
	paths, err := parsePaths(fmt.Sprintf(`[{"from":%q,"to":%q},{"from":%q,"to":%q}]`, at("host"), at("root"), at("host/deep"), at("root/repo")), at("alias"))
	must(t, err)
	t.Chdir(at("root"))
	for given, want := range map[string]string{
		"":                     at("root"),
		"repo\n":               at("root/repo"),
		at("alias/repo"):       at("root/repo"),
		at("host/repo"):        at("root/repo"),
		at("host/deep"):        at("root/repo"),
		at("host/repo/typo"):   mappedMissing,
		at("host/out"):         outsideRoots,
		at("hostile"):          outsideRoots,
		at("root/typo"):        notFound,
		"typo":                 relativePath,
		"..":                   outsideRoots,
		"out":                  outsideRoots,
		at("root-too"):         outsideRoots,
		at("outside/repo"):     outsideRoots,
		at("outside/not-here"): outsideRoots,
	} {
		var c op.Call
		got := ""
		if err := paths.resolve(&c, given); err != nil {
			got = op.AsError(err).Details.(directoryDetails).Reason
		}
		if got += c.Dir; got != want {
			t.Errorf("%q gave %s, want %s", given, got, want)
		}
	}
}

// Wherever the system takes an allowed path, that is inside the root.
func TestAllowedAgreesWithTheSystem(t *testing.T) {
	at := tree(t)
	paths := Paths{Roots: []string{at("root")}}
	t.Chdir(at("root"))
	must(t, paths.Allowed("repo/new/file"))
	if paths.Allowed("new/../out") == nil {
		t.Error("a link behind a missing folder was allowed")
	}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"..", ".", "repo", "out", "nowhere", "loop", "new", "root", "alias"}), 1, 5).Draw(t, "parts")
		path := strings.Join(parts, "/")
		if paths.Allowed(path) != nil {
			return
		}
		if f, err := os.OpenFile(path, os.O_CREATE, 0o600); err == nil {
			f.Close()
		}
		if reached, err := filepath.EvalSymlinks(at("root/" + path)); err == nil && !strings.HasPrefix(reached+string(filepath.Separator), at("root/")) {
			t.Fatalf("%s leads to %s", path, reached)
		}
	})
}
