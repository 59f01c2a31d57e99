// Package codelink ties checkpoints to code by what files held, not by commit
// ids, so that the ties outlive rebases, squashes and garbage collection.
package codelink

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/secret"
)

const (
	// A larger file is known by its size alone.
	maxHashed = 2 << 20
	// A file this small could be guessed from its hash, so its credentials are
	// masked first.
	maxGuessable = 4 << 10
	// The filters of lines are bounded for each file, and for each checkpoint.
	maxFilter, maxFilters = 1 << 10, 6 << 10
)

// Tree is a worktree as it is now. It reads nothing outside it.
type Tree struct {
	top    string
	hashes map[string]string
}

// NewTree returns the worktree at top.
func NewTree(top string) *Tree { return &Tree{top, map[string]string{}} }

// Path returns a path that was typed in dir as it is known from the top. One
// that leads to no file from dir is taken to be from the top already.
func (t *Tree) Path(dir, typed string) string {
	typed = strings.TrimSpace(typed)
	full := typed
	if !filepath.IsAbs(typed) {
		full = filepath.Join(dir, typed)
		if _, err := os.Lstat(full); err != nil && filepath.IsLocal(typed) {
			full = filepath.Join(t.top, typed)
		}
	} else if parent, err := filepath.EvalSymlinks(filepath.Dir(typed)); err == nil {
		full = filepath.Join(parent, filepath.Base(typed))
	}
	if relative, err := filepath.Rel(t.top, full); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return typed
}

// read returns a file's hash and, unless it is large, its text with LF line
// ends. The hash is "" for anything but a regular file.
func (t *Tree) read(path string) (hash string, content []byte) {
	root, err := os.OpenRoot(t.top)
	if err != nil {
		return "", nil
	}
	defer root.Close()
	info, err := root.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	if info.Size() > maxHashed {
		return fmt.Sprint("size ", info.Size()), nil
	}
	if content, err = root.ReadFile(path); err != nil {
		return "", nil
	}
	if bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	if len(content) <= maxGuessable {
		masked, _ := secret.Mask(string(content))
		content = []byte(masked)
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8]), content
}

// Capture records files as they are now.
func (t *Tree) Capture(paths []string) []event.File {
	var files []event.File
	room := maxFilters
	seen := map[string]bool{"": true}
	for _, path := range paths {
		if seen[path] {
			continue
		}
		seen[path] = true
		hash, content := t.read(path)
		file := event.File{Path: path, Hash: hash}
		if room > 0 && len(content) > 0 && bytes.IndexByte(content, 0) < 0 {
			file.Lines = filterOf(content)
			room -= len(file.Lines)
		}
		files = append(files, file)
	}
	return files
}

// Stale reports whether any of the files has changed or gone since it was captured.
func (t *Tree) Stale(files []event.File) bool {
	for _, file := range files {
		if file.Hash == "" {
			continue
		}
		now, ok := t.hashes[file.Path]
		if !ok {
			now, _ = t.read(file.Path)
			t.hashes[file.Path] = now
		}
		if now != file.Hash {
			return true
		}
	}
	return false
}

// filterOf returns a Bloom filter of the lines of a text, or nil if there are
// too many for one to tell much.
func filterOf(content []byte) []byte {
	lines := bytes.Count(content, []byte("\n")) + 1
	if lines > 2*maxFilter {
		return nil
	}
	filter := make([]byte, min(max(32, lines*3/2), maxFilter))
	for line := range bytes.Lines(content) {
		for _, bit := range bitsOf(line, len(filter)) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return filter
}

// holds reports whether a filter has a line, with a small chance of a false yes.
func holds(filter, line []byte) bool {
	for _, bit := range bitsOf(line, len(filter)) {
		if filter[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bitsOf ignores indentation, so that wrapping a line in a block keeps it the same.
func bitsOf(line []byte, size int) (bits [4]int) {
	hash := fnv.New64a()
	hash.Write(bytes.TrimSpace(line))
	mixed := hash.Sum64() * 0x9e3779b97f4a7c15 // FNV alone leaves the high bits alike for lines that end alike
	for i := range bits {
		bits[i] = int(mixed>>(16*i)&0xffff) % (8 * size)
	}
	return bits
}
