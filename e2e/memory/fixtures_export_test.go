//go:build interop

package memory_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// TestRecordedStoresGoBack compares an export with the files that gcc-mcp wrote.
func TestRecordedStoresGoBack(t *testing.T) {
	// An import masks credentials, and keeps only the facts of a branch's opening notice.
	notKept := regexp.MustCompile(`(?m)^- (Parent latest milestone|Tags): .*\n|password=\S+`)
	for _, name := range []string{"store-basic", "store-rich"} {
		sh, recording := withRecordedStore(t, name)
		if out := sh.Run("git-gcc", "export", "--format", "gcc-mcp", "back"); strings.Contains(out, "cannot hold") {
			t.Errorf("%s: %s", name, out)
		}
		recorded := filepath.Join(recording, "dot-GCC")
		err := fs.WalkDir(os.DirFS(recorded), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			var content [2]any
			for i, dir := range []string{recorded, filepath.Join(sh.Dir, "back", ".GCC")} {
				text := notKept.ReplaceAllString(read(t, filepath.Join(dir, path)), "")
				if content[i] = text; strings.HasSuffix(path, ".yaml") {
					if err := yaml.Unmarshal([]byte(text), &content[i]); err != nil {
						return err
					}
				}
			}
			if !reflect.DeepEqual(content[0], content[1]) {
				t.Errorf("%s/%s:\nrecorded %v\nours     %v", name, path, content[0], content[1])
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
