package runner

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/core/secret"
)

const (
	pageSize     = 16 << 10
	chunkSize    = 256 << 10 // masked at a time
	maxKept      = 64 << 20  // of one stream
	maxKeptInAll = 256 << 20
	keptFor      = time.Hour
)

// capture takes one stream of a child. It masks credentials, holds the first
// page in memory, and keeps a longer stream in a file that only the user can
// read, so that paging never runs a command again.
type capture struct {
	secrets []string
	pending []byte // not masked yet
	head    []byte // the first page, and a byte more if there is more
	file    *os.File
	masked  int
	kept    int64
	lost    int64 // past maxKept, or for want of a place to keep it
}

func (c *capture) Write(p []byte) (int, error) {
	if c.lost > 0 || c.kept >= maxKept {
		c.lost += int64(len(c.pending) + len(p))
		c.pending = nil
	} else if c.pending = append(c.pending, p...); len(c.pending) >= chunkSize {
		c.flush(safeCut(c.pending))
	}
	return len(p), nil
}

// safeCut returns a place near the end of b that divides no credential.
func safeCut(b []byte) int {
	tail := len(b) - pageSize
	if i := bytes.LastIndex(b[tail:], []byte("-----BEGIN")); i >= 0 {
		return tail + i
	}
	for _, separators := range []string{"\n", " \x00,"} {
		if i := bytes.LastIndexAny(b[tail:], separators); i >= 0 {
			return tail + i + 1
		}
	}
	return len(b)
}

func (c *capture) flush(n int) {
	text := string(c.pending[:n])
	c.pending = append(c.pending[:0], c.pending[n:]...)
	for _, value := range c.secrets {
		c.masked += strings.Count(text, value)
		text = strings.ReplaceAll(text, value, secret.Marker)
	}
	text, count := secret.Mask(text)
	c.masked += count
	c.head = append(c.head, text[:min(len(text), pageSize+1-len(c.head))]...)
	if len(c.head) <= pageSize {
		c.kept += int64(len(text))
		return
	}
	var err error
	if c.file == nil {
		if c.file, err = createKept(); err == nil {
			_, err = c.file.Write(c.head[:c.kept])
		}
	}
	if err == nil {
		n, _ = c.file.WriteString(text) // what is not written counts as lost
	} else {
		n = 0
	}
	c.kept, c.lost = c.kept+int64(n), c.lost+int64(len(text)-n)
}

// finish returns the first page.
func (c *capture) finish(view string) page {
	c.flush(len(c.pending))
	p := page{data: cutPage(c.head)}
	if c.file == nil {
		p.lost = c.kept + c.lost - int64(len(p.data))
		return p
	}
	p.lost = c.lost
	if p.left = c.kept - int64(len(p.data)); c.file.Close() == nil && p.left > 0 {
		p.next = fmt.Sprintf("%s.%d.%s", filepath.Base(c.file.Name()), len(p.data), view)
	}
	return p
}

func keptDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gcc-toolkit", "output"), err
}

func createKept() (*os.File, error) {
	dir, err := keptDir()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	sweep(dir)
	return os.OpenFile(filepath.Join(dir, rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// sweep removes the output that is too old, and the oldest of what is too much.
// What cannot be removed now will be next time.
func sweep(dir string) {
	var files []fs.FileInfo
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		if total += file.Size(); total > maxKeptInAll || time.Since(file.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
