package git

import (
	"context"
	"slices"
	"strings"
)

// FilesSince returns the files under dir that commit head has and commit base
// does not. A base that is "" or gone has none.
func (r *Repo) FilesSince(ctx context.Context, base, head, dir string) (files []File, err error) {
	if base != "" {
		// Each change is ":mode mode id id status", then its path.
		records, err := r.Git().Records(ctx, "diff-tree", "-r", "-z", "--no-renames", "--diff-filter=AM", base, head, "--", dir)
		if err == nil {
			for change := range slices.Chunk(records, 2) {
				if fields := strings.Fields(change[0]); fields[1] != submoduleMode {
					files = append(files, File{fields[3], change[1]})
				}
			}
			return files, nil
		}
	}
	// Each entry is "mode type id", a tab and its path.
	records, err := r.Git().Records(ctx, "ls-tree", "-r", "-z", head, "--", dir)
	for _, record := range records {
		entry, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(entry); fields[0] != submoduleMode {
			files = append(files, File{fields[2], path})
		}
	}
	return files, err
}

// ObjectsAtTips returns the files and folders under dir that any ref, or any
// worktree's HEAD, has now.
func (r *Repo) ObjectsAtTips(ctx context.Context, dir string) (objects []File, err error) {
	listed, err := r.Git().Output(ctx, "rev-list", "--objects", "--no-walk", "--sparse", "--all", "--", dir)
	for line := range strings.SplitSeq(listed, "\n") {
		if id, path, _ := strings.Cut(line, " "); strings.HasPrefix(path, dir+"/") {
			objects = append(objects, File{id, path})
		}
	}
	return objects, err
}

const submoduleMode = "160000"

// Submodules returns the paths of those in a listing by "ls-files --stage -z".
func Submodules(listing string) (paths []string) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, submoduleMode+" ") {
			paths = append(paths, path)
		}
	}
	return paths
}

// ForeignPaths returns the paths under dir that some commit in head's history
// changes, if that commit is on no branch of a trusted remote and was not made
// in this clone.
func (r *Repo) ForeignPaths(ctx context.Context, head, dir string, trusted func(Remote) bool) (map[string]bool, error) {
	tips, err := r.remoteBranches(ctx, trusted)
	if err != nil {
		return nil, err
	}
	runner, pathspec := r.Git(), ":(icase)"+dir
	runner.Stdin = strings.NewReader(strings.Join(append([]string{head}, tips...), "\n^") + "\n")
	listed, err := runner.Output(ctx, "rev-list", "--full-history", "--stdin", "--", pathspec)
	if err != nil || listed == "" {
		return nil, err
	}
	own, err := r.madeHere(ctx)
	if err != nil {
		return nil, err
	}
	commits := slices.DeleteFunc(strings.Fields(listed), func(id string) bool { return own[id] })
	runner.Stdin = strings.NewReader(strings.Join(append(commits, ""), "\n"))
	// A merge answers for what none of its parents had.
	paths, err := runner.Records(ctx, "diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id", "--no-renames", "--name-only", "-z", "--", pathspec)
	foreign := map[string]bool{}
	for _, path := range paths {
		foreign[path] = true
	}
	return foreign, err
}

// remoteBranches returns the tips of the trusted remotes' branches. A ref that
// another refspec may have filled, with a pull request say, is not among them.
func (r *Repo) remoteBranches(ctx context.Context, trusted func(Remote) bool) (tips []string, err error) {
	config, err := r.Git().Config(ctx)
	if err != nil {
		return nil, err
	}
	var branches, others []string
	for _, remote := range config.Remotes() {
		for _, refspec := range config.All("remote." + remote.Name + ".fetch") {
			from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
			if strings.HasPrefix(from, "refs/heads/") && trusted(remote) {
				branches = append(branches, to)
			} else {
				others = append(others, to)
			}
		}
	}
	refs, err := r.Git().Output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes")
	for line := range strings.Lines(refs) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		fills := func(pattern string) bool {
			prefix, suffix, glob := strings.Cut(pattern, "*")
			return ref == pattern || glob && strings.HasPrefix(ref, prefix) && strings.HasSuffix(ref, suffix)
		}
		if slices.ContainsFunc(branches, fills) && !slices.ContainsFunc(others, fills) {
			tips = append(tips, id)
		}
	}
	return tips, err
}

// madeHere returns the commits that the reflogs show to be new work. Amending,
// picking or rebasing someone's commit does not make it that.
func (r *Repo) madeHere(ctx context.Context) (map[string]bool, error) {
	log, err := r.Git().Output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "--branches", "HEAD", "--")
	own := map[string]bool{}
	for line := range strings.Lines(log) {
		id, subject, _ := strings.Cut(line, " ")
		if action, _, _ := strings.Cut(subject, ":"); action == "commit" || action == "commit (initial)" || action == "commit (merge)" {
			own[id] = true
		}
	}
	return own, err
}
