package codelink

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// version is what a file held when it was read.
type version struct {
	info  fs.FileInfo
	hash  string
	lines func() []byte
}

// versions spares a server from reading the same files on every call.
type versions struct {
	mu     sync.Mutex
	byPath map[string]*version
	bytes  int64
}

func (c *versions) find(path string, now fs.FileInfo) *version {
	c.mu.Lock()
	defer c.mu.Unlock()
	if v := c.byPath[path]; v != nil && os.SameFile(v.info, now) && v.info.ModTime().Equal(now.ModTime()) && v.info.Size() == now.Size() {
		return v
	}
	return nil
}

func (c *versions) keep(path string, v *version) {
	// A file written just now can change again without its time changing.
	const settled, maxBytes, overhead = 2 * time.Second, 4 << 20, 1 << 10
	if time.Since(v.info.ModTime()) < settled {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil || c.bytes > maxBytes {
		c.byPath, c.bytes = map[string]*version{}, 0
	}
	c.byPath[path], c.bytes = v, c.bytes+min(v.info.Size(), maxHashed)+overhead
}

// version returns a file as it is now, or nil if it is not a regular one.
func (t *Tree) version(path string) (v *version) {
	full := filepath.Join(t.top, path)
	if info, err := os.Stat(full); err == nil && filepath.IsLocal(path) {
		if v = t.cache.find(full, info); v == nil {
			if hash, content := t.read(path); hash != "" {
				v = &version{info, hash, sync.OnceValue(func() []byte { return filterOf(content) })}
				t.cache.keep(full, v)
			}
		}
	}
	return v
}
