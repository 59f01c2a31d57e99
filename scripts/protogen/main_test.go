//go:build interop

package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestTheGeneratedCodeIsCurrent(t *testing.T) {
	t.Chdir("../..")
	out := t.TempDir()
	if err := generate(".", out, []string{"chain/pb", "chain/pb/storage"}); err != nil {
		t.Fatal(err)
	}
	var files int
	err := fs.WalkDir(os.DirFS(out), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files++
		committed, _ := os.ReadFile(path) // a missing one differs
		fresh, err := os.ReadFile(filepath.Join(out, path))
		if !bytes.Equal(committed, fresh) {
			t.Errorf("%s is outdated: run 'go generate ./chain/pb'", path)
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("%d files were generated: %v", files, err)
	}
}
