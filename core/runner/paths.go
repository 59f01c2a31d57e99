package runner

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/op"
)

// keyPlaces are the files and folders, by their names in the home folder, that
// hold the user's keys or say who signs and what runs.
var keyPlaces = []string{".ssh", ".gitconfig", ".config/git", ".config/gh", ".mcp/gitopia/config", ".mcp/gitopia/config.json", ".mcp/gitopia/state"}

// keyVariables put such a place elsewhere.
var keyVariables = []string{"GIT_CONFIG_GLOBAL", "GH_CONFIG_DIR", "GITOPIA_WALLET", "MCP_CONFIG_FILE"}

// KeyPlaces returns the absolute paths of the user's keys and settings.
func KeyPlaces() (places []string) {
	var named []string
	for _, name := range keyPlaces {
		named = append(named, "~/"+name)
	}
	for _, name := range keyVariables {
		named = append(named, os.Getenv(name))
	}
	for _, name := range named {
		// Without a home folder, nothing is kept there.
		if place, _ := disk.Absolute(name); name != "" && place != "" {
			places = append(places, place)
		}
	}
	return places
}

// KeysAt returns one of the [KeyPlaces] that a resolved path is, holds or lies in, or "".
func KeysAt(path string) string {
	path = disk.Folded(path)
	for _, place := range KeyPlaces() {
		if target := disk.Folded(disk.Resolve("", place)); disk.Within(path, target) || disk.Within(target, path) {
			return place
		}
	}
	return ""
}

// checkImpersonal refuses the places of the user's keys, and the hidden names
// in the home folder, where any program may keep its own.
func checkImpersonal(path string) error {
	home, _ := os.UserHomeDir()
	inHome, _ := filepath.Rel(disk.Folded(disk.Resolve("", home)), disk.Folded(path))
	if KeysAt(path) == "" && (home == "" || !filepath.IsLocal(inHome) || !strings.HasPrefix(inHome, ".")) {
		return nil
	}
	return Refuse("%.200s is, or holds, a place for the user's own keys and settings", path).
		Hintf("name an ordinary folder such as ~/src/NAME, or ask the user to run the command")
}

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
