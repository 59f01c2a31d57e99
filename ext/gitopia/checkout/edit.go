package checkout

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/setup"
)

// Edit is the whole of a file, or its deletion.
type Edit struct {
	Path    string  `json:"path" required:"true" max:"4096"`
	Mode    string  `json:"mode" required:"true" enum:"create,modify,delete"`
	Content *string `json:"content"`
}

func (e Edit) deletes() bool { return e.Mode == "delete" }

// fromTop returns a path that was typed in the call's folder as git names it.
func (c *Checkout) fromTop(typed string) (string, error) {
	full := filepath.FromSlash(typed)
	if !filepath.IsAbs(full) {
		full = filepath.Join(c.folder, full)
	}
	rest, _ := filepath.Rel(c.Repo.Top, full) // empty if there is no way there
	switch {
	case typed == "" || strings.ContainsFunc(typed, unicode.IsControl):
		return "", op.BadField("files", "has %.200q, which is not a file's name", typed)
	case !filepath.IsLocal(rest), inGitDir(rest), c.f.Op.Terminal == nil && slices.Contains(parts(typed), ".."):
		return "", op.Errorf(Escapes, "%.200q leads out of the worktree, or into .git", typed).Hintf("give a path within %s", c.Repo.Top)
	}
	return filepath.ToSlash(rest), nil
}

// Plan checks edits, and returns them with their paths from the top.
func (c *Checkout) Plan(edits []Edit) (planned []Edit, err error) {
	taken := map[string]bool{} // true for a file, and false for a folder
	private := c.private
	if c.f.Op.Terminal == nil { // a client's settings hold this server's limits
		private = slices.Concat(private, pathsOf(setup.ProjectFiles(c.Repo.Top)...))
	}
	for _, e := range edits {
		if e.Path, err = c.fromTop(e.Path); err != nil {
			return nil, err
		}
		if met := private.meeting(filepath.Join(c.Repo.Top, e.Path)); met != "" {
			return nil, op.Errorf(Escapes, "%.200q is not written, as %s is for the user's own settings or keys", e.Path, met)
		}
		for name := e.Path; name != "."; name = path.Dir(name) {
			if isFile, seen := taken[name]; seen && (isFile || name == e.Path) {
				return nil, op.BadField("files", "has %.200q twice, or both as a file and as a folder", name)
			}
			taken[name] = name == e.Path
		}
		if e.Content == nil && e.Mode == "modify" { // which would empty the file
			return nil, op.BadField("files", "has no content for %.200q", e.Path).Hintf("give the whole of the file, or the mode delete")
		}
		e.Content = cmp.Or(e.Content, new(string))
		planned = append(planned, e)
	}
	return planned, nil
}

// Pending checks planned edits against the branch that is checked out, and
// returns those that would change a file.
func (c *Checkout) Pending(ctx context.Context, edits []Edit) (pending []Edit, _ error) {
	if len(edits) == 0 {
		return nil, nil
	}
	root, err := os.OpenRoot(c.Repo.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, e := range edits {
		if err := checkWay(root, e); err != nil {
			return nil, err
		}
		info, err := root.Lstat(e.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if e.deletes() {
				continue
			}
		case err != nil:
			return nil, op.BadField("files", "has %.200q, which cannot be written: %v", e.Path, errors.Unwrap(err))
		case info.IsDir():
			return nil, op.Errorf(op.Conflict, "%.200q is a folder", e.Path).Hintf("name each file")
		case e.deletes():
		case !info.Mode().IsRegular():
			return nil, op.Errorf(Escapes, "%.200q is a symlink or the like, and is not written through", e.Path).Hintf("name the file that it leads to")
		case info.Size() == int64(len(*e.Content)):
			if now, err := root.ReadFile(e.Path); err == nil && string(now) == *e.Content {
				continue
			}
		}
		pending = append(pending, e)
	}
	paths := EditedPaths(edits)
	return pending, cmp.Or(c.checkSubmodules(ctx, paths), c.checkIgnored(ctx, paths))
}

// checkSubmodules refuses a path in a submodule, whose folder may be empty.
func (c *Checkout) checkSubmodules(ctx context.Context, paths []string) error {
	index, err := c.Git.Output(ctx, "ls-files", "--stage", "-z")
	for _, folder := range git.Submodules(index) {
		if i := slices.IndexFunc(paths, func(path string) bool { return strings.HasPrefix(path, folder+"/") }); i >= 0 {
			return op.Errorf(Escapes, "%.200q is in the submodule %.200q", paths[i], folder).Hintf("change it in a clone of that repository")
		}
	}
	return err
}

// checkWay refuses a path through a symlink, which could lead into .git without
// leaving the root, or through another repository.
func checkWay(root *os.Root, e Edit) error {
	for dir := path.Dir(e.Path); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && info.Mode().Type()&^fs.ModeDir != 0 {
			return op.Errorf(Escapes, "%.200q leads through the symlink %.200q", e.Path, dir).Hintf("give the path without it")
		}
		if _, err := root.Lstat(dir + "/.git"); err == nil {
			return op.Errorf(Escapes, "%.200q is in another repository", e.Path).Hintf("give that one as repo_path")
		}
	}
	return nil
}

// EditedPaths returns the paths of edits.
func EditedPaths(edits []Edit) (paths []string) {
	for _, e := range edits {
		paths = append(paths, e.Path)
	}
	return paths
}

// Apply makes planned edits, once all have passed [Checkout.Pending]. Content that
// no commit holds is first saved among git's objects.
func (c *Checkout) Apply(ctx context.Context, edits []Edit) error {
	pending, err := c.Pending(ctx, edits)
	if err != nil || len(pending) == 0 {
		return err
	}
	root, err := os.OpenRoot(c.Repo.Top)
	if err != nil {
		return err
	}
	defer root.Close()
	uncommitted, err := c.Changes(ctx, EditedPaths(pending)...)
	if err != nil {
		return err
	}
	for _, change := range uncommitted {
		if info, err := root.Lstat(change.Path); err == nil && info.Mode().IsRegular() {
			id, err := c.Git.Output(ctx, "hash-object", "-w", "--no-filters", "--", change.Path)
			if err != nil {
				return err
			}
			c.f.Op.Notify("%.200q had uncommitted content, which 'git cat-file blob %.12s' still prints.", change.Path, id)
		}
	}
	for _, e := range pending {
		if e.deletes() {
			err = root.Remove(e.Path)
		} else if err = root.MkdirAll(path.Dir(e.Path), 0o777); err == nil {
			err = root.WriteFile(e.Path, []byte(*e.Content), 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
