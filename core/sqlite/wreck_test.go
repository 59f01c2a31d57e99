package sqlite

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func rowsOf(t testing.TB, path string) map[int64]string {
	w, err := OpenWreck(path)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	rows := map[int64]string{}
	for cell := range w.Cells {
		if id, columns := w.Row(cell, 1<<20); len(columns) == 3 && columns[1] == nil {
			rows[id] = string(columns[2])
		}
	}
	return rows
}

// sample makes a database with rows of each size around those that spill onto
// other pages. The later half are only in its log.
func sample(t testing.TB, sizes ...int) (path string, rows map[int64]string) {
	path, rows = filepath.Join(t.TempDir(), "db"), map[int64]string{}
	c, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	c.Script("PRAGMA synchronous = OFF; CREATE TABLE t(n, nothing_, text)")
	for i, size := range sizes {
		if i == len(sizes)/2 {
			c.Script("PRAGMA journal_mode = WAL")
		}
		id := int64(i) << (i % 58)
		rows[id] = strings.Repeat("0123456", size)[:size]
		c.Exec("INSERT INTO t(rowid, n, text) VALUES (?1, ?1, ?2)", id, rows[id])
	}
	if c.Err() != nil {
		t.Fatal(c.Err())
	}
	return path, rows
}

func TestWreckReadsWhatSQLiteWrote(t *testing.T) {
	sizes := []int{0, 1, 200, 100_000}
	for size := 4040; size < 4065; size++ {
		sizes = append(sizes, size, size+pageSize)
	}
	path, want := sample(t, sizes...)
	if got := rowsOf(t, path); !maps.Equal(got, want) {
		t.Errorf("read %d rows, which differ from the %d written", len(got), len(want))
	}
}

func FuzzWreck(f *testing.F) {
	path, _ := sample(f, 5, 5000, 5, 5)
	database, err := os.ReadFile(path)
	log, logErr := os.ReadFile(path + "-wal")
	if err = cmp.Or(err, logErr); err != nil {
		f.Fatal(err)
	}
	f.Add(database[pageSize:], log)
	f.Add([]byte{13, 0, 0, 0xff, 0xff, 0, 0, 0, 0, 10, 0xff, 0xff, 0x7f, 1, 0xff}, []byte{})
	path = filepath.Join(f.TempDir(), "db")
	f.Fuzz(func(t *testing.T, database, log []byte) {
		if err := cmp.Or(os.WriteFile(path, database, 0o600), os.WriteFile(path+"-wal", log, 0o600)); err != nil {
			t.Fatal(err)
		}
		rowsOf(t, path) // it must end, and not panic
	})
}
