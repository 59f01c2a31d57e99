// Package codelink ties checkpoints to code by what files held, not by commit
// ids, so that the ties outlive rebases, squashes and garbage collection.
package codelink

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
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
	mapped func(path string) []string
	cache  *versions
}

// NewTree returns the worktree at top, for one call.
func NewTree(c *op.Call, top string) *Tree {
	return &Tree{top, c.Mapped, op.Kept[versions](c.Process)}
}

// Path returns a path that was typed in dir as it is known from the top. One
// that leads to no file from dir is taken to be from the top already.
func (t *Tree) Path(dir, typed string) string {
	path := t.fromTop(dir, strings.TrimSpace(typed))
	// On macOS a shell can spell é as e and an accent, where git has one character.
	if composed := norm.NFC.String(path); composed != path {
		if _, err := os.Lstat(filepath.Join(t.top, composed)); err == nil {
			return composed
		}
	}
	return path
}

func (t *Tree) fromTop(dir, typed string) string {
	for _, full := range t.places(dir, typed) {
		if relative, err := filepath.Rel(t.top, full); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return typed
}

// places returns the absolute paths that one typed in dir may stand for.
func (t *Tree) places(dir, typed string) []string {
	if !filepath.IsAbs(typed) {
		full := filepath.Join(dir, typed)
		if _, err := os.Lstat(full); err != nil && filepath.IsLocal(typed) {
			full = filepath.Join(t.top, typed)
		}
		return []string{full}
	}
	places := t.mapped(typed)
	for i, full := range places {
		if parent, err := filepath.EvalSymlinks(filepath.Dir(full)); err == nil {
			places[i] = filepath.Join(parent, filepath.Base(full))
		}
	}
	return places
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
	return digest(content)
}

func digest(content []byte) (hash string, normalized []byte) {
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
		file := event.File{Path: path}
		if v := t.version(path); v != nil {
			if file.Hash = v.hash; room > 0 {
				file.Lines = v.lines()
				room -= len(file.Lines)
			}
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
		if now := t.version(file.Path); now == nil || now.hash != file.Hash {
			return true
		}
	}
	return false
}
