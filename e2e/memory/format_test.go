package memory_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/e2e"
)

// TestFormat1 opens a database that the first version wrote. It stands for users'
// stores, so it is never made anew: a later format gets a folder beside it.
func TestFormat1(t *testing.T) {
	const dir = "testdata/format1"
	e2e.Scripts(t, testscript.Params{Dir: dir, Setup: func(env *testscript.Env) error {
		packed, err := os.Open(filepath.Join(dir, "memory.db.gz"))
		if err != nil {
			return err
		}
		defer packed.Close()
		r, err := gzip.NewReader(packed)
		if err != nil {
			return err
		}
		database, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		return disk.Write(filepath.Join(env.WorkDir, "shop", ".git", "gcc", "memory.db"), database)
	}})
}
