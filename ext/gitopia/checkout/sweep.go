package checkout

import (
	"context"
	"io"
	"os"
	"slices"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
)

// mostScanned is how many bytes of a file are searched for credentials.
const mostScanned = 1 << 20

// Sweep is [Checkout.Changes] for a commit that is to be public for good. Of what
// is not named itself, it refuses a file that has gained a credential, and leaves
// out a submodule that is not staged: a pull leaves one behind its commit.
func (c *Checkout) Sweep(ctx context.Context, named ...string) (swept []Change, _ error) {
	changes, err := c.Changes(ctx, named...)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(c.Repo.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, change := range changes {
		switch info, err := root.Lstat(change.Path); {
		case err != nil, change.deleted, slices.Contains(named, change.Path):
		case info.IsDir() && change.unstaged:
			continue
		case info.Mode().IsRegular():
			if err := c.checkCredentials(ctx, root, change.Path); err != nil {
				return nil, err
			}
		}
		swept = append(swept, change)
	}
	return swept, nil
}

// checkCredentials refuses a file that holds more of them than at the last commit.
func (c *Checkout) checkCredentials(ctx context.Context, root *os.Root, path string) error {
	file, err := root.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostScanned))
	_, now := secret.Mask(string(content))
	if now == 0 || err != nil {
		return err
	}
	committed, _ := c.Git.Output(ctx, "cat-file", "blob", "HEAD:"+path) // a new file has none
	if _, before := secret.Mask(committed); now <= before {
		return nil
	}
	return op.Errorf(op.Conflict, "%.200q seems to hold a credential, so nothing was committed: a push is public for good", path).
		Hintf("take that out, or have git ignore the file; if it is no secret, name the file itself among the files to commit")
}
