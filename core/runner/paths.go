package runner

import (
	"cmp"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// confine refuses a file outside the repository, or among git's own files.
func (j *Job) confine(file string) error {
	if file == "-" {
		return nil
	}
	path := disk.Resolve(j.Dir, file)
	switch {
	case !disk.Within(j.Root, path):
		return Refuse("%.200s is outside %s", file, j.Root).Hintf("name a file in the repository, or pass the text as stdin and name the file -")
	case disk.InGitDir(path[len(j.Root):]), j.Repo != nil && disk.Within(j.Repo.CommonDir, path) && !disk.Within(j.Repo.CommonDir, j.Repo.Top):
		return Refuse("%.200s is among git's own files", file).Hintf("name a file in the worktree")
	case j.Repo == nil, KeysAt(j.Root) != "":
		return cmp.Or(j.Call.Allowed(path), checkImpersonal(path))
	}
	return j.Call.Allowed(path)
}

// CheckDestination refuses a folder that a new worktree must not fill. With "",
// the program is to choose a name in the job's folder.
func (j *Job) CheckDestination(folder string) error {
	path := disk.Resolve(j.Dir, folder)
	if path == "" || disk.InGitDir(path) || j.Repo != nil && j.Repo.Top != "" && disk.Within(j.Repo.CommonDir, path) {
		return Refuse("%.200s is among git's own files, or behind a broken link", folder).Hintf("name another folder")
	}
	return cmp.Or(j.Call.Allowed(path), checkImpersonal(path))
}

// NeedWorktree is for a command that writes files whose names the guard does not
// see. Anywhere else they could be a repository's hooks, or the user's settings.
func (j *Job) NeedWorktree() error {
	switch {
	case j.Repo == nil:
		return op.Errorf(NoRepository, "%s is not in a git repository", j.Dir).Hintf("give a folder in a repository as cwd")
	case disk.Within(j.Root, j.Repo.CommonDir) && !disk.InGitDir(j.Repo.CommonDir):
		return Refuse("%s could write git's own files in %s", j.Command, j.Root).Hintf("give a folder of a worktree as cwd")
	}
	return nil
}
