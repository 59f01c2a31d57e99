// Package disk holds what needs more care than packages os and filepath take:
// writes that must survive a crash, and paths in a folder that a checkout may
// have filled with symlinks.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Rename renames a file or folder, and waits until that is on disk.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil || runtime.GOOS == "windows" {
		return err
	}
	return Sync(filepath.Dir(to))
}

// Sync waits until a file or folder is on disk.
func Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// Write makes a file that only its owner can read, and the folders above it. It
// appears whole, and is on disk when Write returns.
func Write(path string, data []byte) error { return WriteAs(path, data, 0o600) }

// WriteAs is Write, for a file of another mode.
func WriteAs(path string, data []byte, mode fs.FileMode) error {
	return write(path, bytes.NewReader(data), mode)
}

// Copy is Write, with the content of another file.
func Copy(from, to string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	return write(to, f, 0o600)
}

func write(path string, content io.Reader, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".draft")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = io.Copy(f, content)
	if err == nil && mode != 0o600 { // as it was made; some file systems take no other
		err = f.Chmod(mode)
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return Rename(f.Name(), path)
}

// Quick is a flag that opens a regular file in four fewer system calls: package os
// otherwise makes it non-blocking, finds that of no use, and undoes it.
const Quick = syscall.O_NONBLOCK

// ReadSmall is os.ReadFile with [Quick], for the short files that every call reads.
func ReadSmall(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|Quick, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

// Stamp returns a text that changes when the file at path does, or "" if there
// is none. It does not follow a symlink.
func Stamp(path string) string { return stamp(os.Lstat(path)) }

// TargetStamp is Stamp for the file that path leads to.
func TargetStamp(path string) string { return stamp(os.Stat(path)) }

func stamp(info fs.FileInfo, err error) string {
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
}

// IsDir reports whether path is a folder, and not a symlink to one.
func IsDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// IsFile reports whether path is a regular file, and not a symlink to one.
func IsFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// Descend opens a folder inside parent, making it if it is missing. It refuses
// a symlink, which os.Root would follow as long as it stayed inside.
func Descend(parent *os.Root, name string) (*os.Root, error) {
	info, err := parent.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = parent.Mkdir(name, 0o700)
	} else if err == nil && !info.IsDir() {
		err = fmt.Errorf("%s is not a folder", filepath.Join(parent.Name(), name))
	}
	if err != nil {
		return nil, err
	}
	return parent.OpenRoot(name)
}

// Replace gives a file new content in one step. A symlink of that name is
// replaced, not followed. The caller keeps out others who write the same file.
func Replace(dir *os.Root, name string, data []byte) error {
	draft := "." + name + ".draft"
	_ = dir.Remove(draft) // left by a crash; if it stays, the next line says so
	f, err := dir.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, dir.Remove(draft))
	}
	return dir.Rename(draft, name)
}

// Overwrite writes data over the start of f, cuts off the rest and closes it.
// It is not atomic, but costs a fraction of [Replace]: file systems take a
// rename, or emptying a file, as a reason to flush.
func Overwrite(f *os.File, data []byte) error {
	_, err := f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}
