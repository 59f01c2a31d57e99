package runner

import "gcc-toolkit/core/disk"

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
	}
	return j.Call.Allowed(path)
}
