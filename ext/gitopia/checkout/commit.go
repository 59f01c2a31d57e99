package checkout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// Change is a file that differs from the last commit.
type Change struct {
	Path                      string // from the top, with slashes
	staged, unstaged, deleted bool
}

// Changes returns the changes to the files and folders named, or to all. It
// leaves out the repositories that lie untracked in this one.
func (c *Checkout) Changes(ctx context.Context, paths ...string) (changes []Change, _ error) {
	records, err := c.Git.Records(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	for _, record := range records {
		state, path := record[:2], record[3:]
		switch {
		case strings.Contains(state, "U"), state == "AA", state == "DD":
			return nil, op.Errorf(op.Conflict, "%.200q has a conflict that is not resolved", path).Hintf("resolve it, and run 'git add' on it")
		case strings.HasSuffix(path, "/"):
		case len(paths) == 0 || slices.ContainsFunc(paths, func(named string) bool { return named == "." || strings.HasPrefix(path+"/", named+"/") }):
			changes = append(changes, Change{path, state[0] != ' ' && state[0] != '?', state[1] != ' ', strings.Contains(state, "D")})
		}
	}
	return changes, err
}

// Paths returns the paths of changes.
func Paths(changes []Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Named returns paths, as a caller typed them, from the top. Each must be there,
// or have been, and not be ignored.
func (c *Checkout) Named(ctx context.Context, typed []string) (paths []string, _ error) {
	for _, name := range typed {
		path, err := c.fromTop(name)
		if err != nil {
			return nil, err
		}
		if paths = append(paths, path); disk.Exists(filepath.Join(c.Repo.Top, path)) {
			continue
		}
		if known, _ := c.Git.Output(ctx, "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path); known == "" {
			return nil, op.Errorf(op.NotFound, "there is no file %.200q in %s", name, c.folder)
		}
	}
	return paths, c.checkIgnored(ctx, paths)
}

func (c *Checkout) withPaths(paths []string) git.Runner {
	g := c.Git
	g.Stdin = strings.NewReader(strings.Join(paths, "\x00"))
	return g
}

// Ignored returns those of the paths that git ignores.
func (c *Checkout) Ignored(ctx context.Context, paths []string) []string {
	dotted := make([]string, len(paths))
	for i, path := range paths {
		dotted[i] = "./" + path // so that none is read as a pattern's magic
	}
	ignored, _ := c.withPaths(dotted).Records(ctx, "check-ignore", "-z", "--stdin") // it fails if there are none
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored
}

func (c *Checkout) checkIgnored(ctx context.Context, paths []string) error {
	if ignored := c.Ignored(ctx, paths); len(ignored) > 0 {
		return op.BadField("files", "has %.200q, which git ignores", ignored[0]).Hintf("leave it out, or change .gitignore first")
	}
	return nil
}

// Fingerprint sums up what committing the changes would record. It refuses to
// publish the user's keys and settings.
func (c *Checkout) Fingerprint(changes []Change) (string, error) {
	root, err := os.OpenRoot(c.Repo.Top)
	if err != nil {
		return "", err
	}
	defer root.Close()
	sum := sha256.New()
	for _, change := range changes {
		if met := c.private.meeting(filepath.Join(c.Repo.Top, change.Path)); met != "" {
			return "", op.Errorf(Escapes, "%s is for the user's own settings or keys, and is not committed", met).Hintf("name the files to commit, or have git ignore it")
		}
		target, _ := root.Readlink(change.Path) // most are no links
		fmt.Fprintf(sum, "%q %q\n", change.Path, target)
		if info, err := root.Lstat(change.Path); err == nil && info.Mode().IsRegular() {
			file, err := root.Open(change.Path)
			if err != nil {
				return "", err
			}
			fmt.Fprintln(sum, info.Mode(), info.Size())
			_, err = io.Copy(sum, file)
			if err = cmp.Or(err, file.Close()); err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// Record commits the changes to the paths, and no others. It returns how many
// files that was, and commits nothing if there are none.
func (c *Checkout) Record(ctx context.Context, message string, paths []string) (files int, _ error) {
	if len(paths) == 0 {
		return 0, nil
	}
	named := map[string]bool{}
	for _, path := range paths {
		named[path] = true
	}
	changes, err := c.Changes(ctx)
	if err != nil {
		return 0, err
	}
	unstaged := slices.DeleteFunc(changes, func(change Change) bool { return !change.unstaged || !named[change.Path] })
	if _, err := c.withPaths(Paths(unstaged)).Output(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return 0, err
	}
	if changes, err = c.Changes(ctx); err != nil {
		return 0, err
	}
	staged := slices.DeleteFunc(changes, func(change Change) bool { return !change.staged })
	ours := slices.DeleteFunc(Paths(staged), func(path string) bool { return !named[path] })
	if len(ours) == 0 {
		return 0, nil
	}
	args := slices.Concat(c.Identity(ctx), []string{"commit", "--quiet", "--message=" + message})
	if len(ours) == len(staged) {
		_, err = c.Git.Output(ctx, args...)
		return len(ours), err
	}
	// Git takes a part of the changes from the worktree, whatever is staged.
	for _, change := range staged {
		if change.deleted && named[change.Path] && disk.IsFile(filepath.Join(c.Repo.Top, change.Path)) {
			return 0, op.Errorf(op.Conflict, "%.200q is taken out of git but kept here, and a commit of only some changes would put it back", change.Path).
				Hintf("commit all that is staged, or unstage the rest")
		}
	}
	for i, path := range ours {
		ours[i] = ":(literal)" + path
	}
	_, err = c.withPaths(ours).Output(ctx, append(args, "--only", "--pathspec-from-file=-", "--pathspec-file-nul")...)
	return len(ours), err
}

// RecordFirst makes a first commit of the edits, which is empty if there are none.
func (c *Checkout) RecordFirst(ctx context.Context, message string, edits []Edit) error {
	if len(edits) == 0 {
		_, err := c.Git.Output(ctx, append(c.Identity(ctx), "commit", "--quiet", "--allow-empty", "--only", "--message="+message)...)
		return err
	}
	err := c.Apply(ctx, edits)
	if err == nil {
		_, err = c.Record(ctx, message, EditedPaths(edits))
	}
	return err
}

// Identity returns the options that name who commits, where the user's git has
// no one: Gitopia's settings do, or else the wallet. Git would guess from the
// login and the host name, which are not for a public chain.
func (c *Checkout) Identity(ctx context.Context) (options []string) {
	me, _ := c.f.Me() // with no wallet, it is left to git
	if c.Config.Get("user.name") == "" {
		if name := c.f.Config.GitUserName; name != "" {
			options = append(options, "-c", "user.name="+name)
		} else if me != "" {
			options = append(options, "-c", "user.name="+c.f.Node.Name(ctx, me))
		}
	}
	if c.Config.Get("user.email") == "" && os.Getenv("EMAIL") == "" {
		if email := c.f.Config.GitUserEmail; email != "" || me != "" {
			options = append(options, "-c", "user.email="+cmp.Or(email, me+"@gitopia.invalid"))
		}
	}
	return options
}
