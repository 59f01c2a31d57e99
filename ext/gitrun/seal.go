package gitrun

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/runner"
)

// sealed are the settings of every read, whoever would set them otherwise.
var sealed = git.Config{
	{Key: "core.fsmonitor", Value: "false"}, {Key: "core.hooksPath", Value: os.DevNull},
	{Key: "log.showSignature", Value: "false"}, {Key: "gpg.program"}, {Key: "gpg.ssh.program"}, {Key: "gpg.x509.program"},
	{Key: "diff.submodule", Value: "short"}, {Key: "status.submoduleSummary", Value: "false"}, {Key: "submodule.recurse", Value: "false"},
	{Key: "log.diffMerges", Value: "separate"},
}

// hazards are the settings that a read takes from the user, but not from the
// repository. The user's own Git LFS filter therefore keeps working.
var hazards = []struct {
	keys    string
	neutral string
	file    bool // harmless while it names a file in the repository
}{
	{keys: "filter.*.clean filter.*.smudge filter.*.process lfs.extension.*.clean lfs.extension.*.smudge"},
	{keys: "filter.*.required diff.*.cachetextconv", neutral: "false"},
	{keys: "diff.*.textconv", neutral: "cat"},
	{keys: "hook.*.command", neutral: "true"},
	{keys: "blame.ignorerevsfile mailmap.file diff.orderfile core.excludesfile core.attributesfile fsck.skiplist", neutral: os.DevNull, file: true},
}

// hazardWords has a part of every key in hazards.
var hazardWords = []string{"filter", "extension", "textconv", "command", "revsfile", "mailmap", "orderfile", "excludesfile", "attributesfile", "skiplist"}

// seal keeps a read from writing, running a program or reading elsewhere. It
// returns the settings to override.
func (r *repository) seal(ctx context.Context) (git.Config, error) {
	r.Env = append(r.Env, "GIT_OPTIONAL_LOCKS=0")
	if r.ReadTool || r.Call.Frozen {
		r.Env = append(r.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	}
	if r.Takes("no-ext-diff") {
		r.Prepend("--no-ext-diff", "--no-textconv")
	}
	if r.Repo == nil {
		return sealed, nil
	}
	overrides := slices.Clone(sealed)
	if r.mentions(hazardWords...) && !r.trusted(ctx) {
		overrides = append(overrides, r.neutralise(r.settings(ctx))...)
	}
	switch r.Command {
	case "status", "diff", "diff-index", "diff-files":
		overrides = append(overrides, r.sealSubmodules(ctx)...)
	case "grep":
		if err := r.checkLinkedFolders(ctx); err != nil {
			return nil, err
		}
	}
	if r.Command == "diff" && !r.Has("cached", "staged") {
		return overrides, r.lendIndex()
	}
	return overrides, nil
}

// neutralise returns the user's value, or a neutral one, for each hazard that
// a repository has set.
func (r *repository) neutralise(settings git.Config) (overrides git.Config) {
	var ignored []string
	for _, s := range settings {
		for _, hazard := range hazards {
			if !s.Local() || !matchesKey(hazard.keys, s.Key) {
				continue
			}
			if hazard.file && !strings.ContainsAny(s.Value, "~%") && r.holds(disk.Resolve(r.Root, s.Value)) {
				continue
			}
			override := git.Setting{Key: s.Key, Value: hazard.neutral}
			for _, own := range settings {
				if !own.Local() && own.Key == s.Key {
					override.Value = own.Value
				}
			}
			if overrides = append(overrides, override); override.Value != s.Value {
				ignored = append(ignored, s.Key)
			}
			if s.Key == "blame.ignorerevsfile" && r.Takes("ignore-revs-file") {
				r.Prepend("--no-ignore-revs-file") // its values add up
			}
		}
	}
	if ignored != nil {
		r.Notes = append(r.Notes, "a read ignores the repository's "+strings.Join(slices.Compact(ignored), ", "))
	}
	return overrides
}

// sealSubmodules covers the git that status and diff start in each submodule,
// under that submodule's settings.
func (r *repository) sealSubmodules(ctx context.Context) (overrides git.Config) {
	if !r.Has("ignore-submodules") && !disk.Exists(filepath.Join(r.Root, ".gitmodules")) {
		r.Prepend("--ignore-submodules=dirty")
		return nil
	}
	for _, dir := range r.submodules(ctx) {
		overrides = append(overrides, r.neutralise(r.settingsOf(ctx, dir))...)
	}
	return overrides
}

// checkLinkedFolders refuses a search of the worktree while a tracked folder
// is a link to the outside, which grep alone would follow.
func (r *repository) checkLinkedFolders(ctx context.Context) error {
	if r.Has("cached") || r.Repo.Top == "" {
		return nil
	}
	files, _ := r.Ask(ctx, "-c", "core.fsmonitor=false", "ls-files", "-z", "--full-name", ":/")
	seen := map[string]bool{".": true}
	for file := range strings.SplitSeq(files, "\x00") {
		for dir := filepath.Dir(file); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			info, err := os.Lstat(filepath.Join(r.Root, dir))
			if !filepath.IsLocal(dir) || err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return runner.Refuse("the tracked folder %.200s is now a link, which grep would follow", dir).Hintf("add --cached")
			}
		}
	}
	return nil
}

// lendIndex gives diff a copy of the index, already locked. Diff refreshes the
// index even without optional locks, and diff.autoRefreshIndex=false would have
// it report files that were only touched.
func (r *repository) lendIndex() error {
	index, err := os.Open(cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(r.Repo.GitDir, "index")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer index.Close()
	info, err := index.Stat()
	if err != nil {
		return err
	}
	if r.Scratch, err = os.MkdirTemp("", "gcc-index"); err != nil {
		return err
	}
	lent, err := os.Create(filepath.Join(r.Scratch, "index"))
	if err != nil {
		return err
	}
	_, err = io.Copy(lent, index)
	r.Env = append(r.Env, "GIT_INDEX_FILE="+lent.Name())
	// Git compares the files' times with the index's own.
	return errors.Join(err, lent.Close(), os.Chtimes(lent.Name(), info.ModTime(), info.ModTime()), os.WriteFile(lent.Name()+".lock", nil, 0o600))
}
