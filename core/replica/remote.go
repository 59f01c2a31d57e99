package replica

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/workspace"
)

// The refs that hold the memory on a remote.
const (
	DefaultRef = "refs/gcc/memory"
	// BranchRef is for hosts that keep only branches. A clone looks there when
	// it finds nothing at DefaultRef.
	BranchRef = "refs/heads/gcc-memory"
)

// remote is a git remote, with the settings by which to reach it.
type remote struct {
	git.Remote
	config git.Config
}

func newRemote(configured git.Remote, config git.Config) *remote {
	r := &remote{configured, config}
	if r.isGitopia() { // a push there may start no other transport, so it reaches no other target
		r.Targets = slices.DeleteFunc(r.Targets, offGitopia)
	}
	return r
}

// findRemote returns the remote of that name or, for "", the usual one. With
// anyURL, the name can also be a URL or a path.
func findRemote(ctx context.Context, w *workspace.Workspace, name string, anyURL bool) (*remote, error) {
	config, err := w.Git().Config(ctx)
	if err != nil {
		return nil, err
	}
	remotes := config.Remotes()
	if name = strings.TrimSpace(name); name == "" {
		if name = config.Get("gcc.remote"); name == "" && len(remotes) == 1 {
			name = remotes[0].Name
		}
		name = cmp.Or(name, "origin")
	}
	location := locate(w.Call.Dir, name)
	var names []string
	var sameURL *remote
	for _, r := range remotes {
		if r.Name == name {
			return newRemote(r, config), nil
		}
		if names = append(names, r.Name); sameURL == nil && (r.URLs[0] == name || r.URLs[0] == location) {
			sameURL = newRemote(r, config)
		}
	}
	switch {
	case sameURL != nil:
		return sameURL, nil
	case anyURL && location != "":
		return newRemote(config.RemoteAt(location), config), nil
	}
	missing := op.Errorf(RemoteNotFound, "there is no git remote named %.200q", git.Remote{Name: name}.String())
	if len(names) == 0 {
		return nil, missing.Hintf("a person can add one with 'git remote add origin URL'")
	}
	return nil, missing.Hintf("the remotes are: %s", strings.Join(names, ", "))
}

// locate returns name as a URL or an absolute path, or "" if it is neither.
func locate(dir, name string) string {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if _, err := os.Stat(path); err == nil {
		return filepath.Clean(path)
	}
	if strings.Contains(name, ":") && !strings.HasPrefix(name, "-") {
		return name
	}
	return ""
}

// chosenRef returns the ref that a person has named for the remote, or "".
func (r *remote) chosenRef(flag string) (string, error) {
	ref := strings.TrimSpace(cmp.Or(flag, r.config.Get("remote."+r.Name+".gccref"), r.config.Get("gcc.ref")))
	if ref == "" {
		return "", nil
	}
	if !strings.HasPrefix(ref, "refs/") {
		ref = "refs/heads/" + ref
	}
	if event.CheckName(ref) != nil || strings.Count(ref, "/") < 2 {
		return "", op.BadField("ref", "%.80q is not the name of a git ref", ref).Hintf("give one such as %s", BranchRef)
	}
	return ref, nil
}

// pushesElsewhere reports whether a push may reach a repository that a fetch does not.
func (r *remote) pushesElsewhere() bool { return !slices.Equal(r.Targets, []string{r.Source}) }

func offGitopia(url string) bool { return !strings.HasPrefix(url, "gitopia://") }

func (r *remote) isGitopia() bool { return !slices.ContainsFunc(r.URLs, offGitopia) }

func (r *remote) defaultRef() string {
	if offGitopia(r.URLs[0]) {
		return DefaultRef
	}
	return BranchRef
}

// transport returns the repository's own settings that bear on reaching a
// remote. Those about its layout, and about which refs move, are left out; the
// user's and the system's apply to the mirror anyway.
func (r *remote) transport() (settings git.Config) {
	for _, s := range r.config {
		section, _, _ := strings.Cut(s.Key, ".")
		name := s.Name()
		wanted := s.Scope != "system" && s.Scope != "global"
		switch section {
		case "core":
			wanted = wanted && (name == "sshcommand" || name == "askpass" || name == "gitproxy")
		case "remote":
			wanted = wanted && name != "fetch" && name != "push" && name != "mirror" && name != "promisor" && name != "partialclonefilter"
		case "extensions", "include", "includeif", "branch", "submodule", "push", "fetch", "hook":
			wanted = false
		}
		if wanted {
			settings = append(settings, s)
		}
	}
	return settings
}

func (r *remote) stateKey() string { return stateKey + workspace.RemoteKey(r.Remote) }
