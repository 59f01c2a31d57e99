package setup

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
)

// maxFileBytes leaves room for ~/.claude.json, which grows to megabytes.
const maxFileBytes = 64 << 20

// A settingsFile is a file as it was read.
type settingsFile struct {
	path     string      // as the client knows it
	real     string      // with symbolic links followed
	checkout string      // the folder that writes must stay in; empty for the user's files
	text     []byte      // nil if the file does not exist
	info     fs.FileInfo // likewise
}

func readSettings(path, checkout string) (f settingsFile, err error) {
	f.path = path
	if f.real = disk.Resolve(".", path); f.real == "" {
		return f, errors.New("it lies behind a symbolic link to nothing")
	}
	if checkout != "" {
		if f.checkout, err = filepath.EvalSymlinks(checkout); err != nil {
			return f, err
		}
		if !disk.Within(f.checkout, f.real) || disk.InGitDir(f.real[len(f.checkout):]) {
			return f, fmt.Errorf("a symbolic link leads out of the work tree, to %q; remove the link, or pass --user", f.real)
		}
	}
	info, err := os.Stat(f.real)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return f, fmt.Errorf("larger than %d MiB", maxFileBytes>>20)
	}
	f.info = info
	f.text, err = os.ReadFile(f.real)
	return f, err
}

// open returns the folder to write through and the file's name in it. A root
// holds even if a link is planted after the file was read.
func (f settingsFile) open() (*os.Root, string, error) {
	// A running client rewrites its own files.
	if now, _ := os.Stat(f.real); (now == nil) != (f.info == nil) || now != nil && !now.ModTime().Equal(f.info.ModTime()) {
		return nil, "", errors.New("another program changed it just now; try again")
	}
	dir := f.checkout
	if dir == "" {
		dir = filepath.Dir(f.real)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, "", err
		}
	}
	name, err := filepath.Rel(dir, f.real)
	if err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(dir)
	return root, name, err
}

// replace gives the file new text in one step, and keeps its mode.
func (f settingsFile) replace(text []byte) error {
	root, name, err := f.open()
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o600) // the user's settings come to hold credentials
	if f.checkout != "" && f.info == nil {
		mode = 0o666
	}
	tempName := name + "." + rand.Text()
	temp, err := root.OpenFile(tempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = temp.Write(text)
	if err == nil && f.info != nil {
		err = temp.Chmod(f.info.Mode().Perm())
	}
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = root.Rename(tempName, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(tempName))
	}
	return nil
}

// delete removes the file, and in a checkout the folders that this leaves empty.
func (f settingsFile) delete() error {
	root, name, err := f.open()
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Remove(name); err != nil {
		return err
	}
	for dir := filepath.Dir(name); dir != "." && root.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// vacant returns what the file holds once its last entry has gone: normally it
// is deleted, but that would leave a link to it pointing at nothing.
func (f settingsFile) vacant() []byte {
	switch _, err := os.Readlink(f.path); {
	case err != nil:
		return nil
	case strings.HasPrefix(filepath.Ext(f.path), ".json"):
		return []byte("{}\n")
	}
	return []byte{}
}
