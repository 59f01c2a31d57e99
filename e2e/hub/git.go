package hub

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Create makes an empty repository.
func (h *Hub) Create(owner, name string) *Repo {
	r := &Repo{Owner: owner, Name: name, Checks: map[string][]*Check{}, hub: h}
	h.repos[r.Path()], h.nodes["R_"+r.Path()] = r, r
	if err := os.MkdirAll(r.dir(), 0o755); err != nil {
		h.t.Fatal(err)
	}
	r.Git("init", "--bare", "--initial-branch=main")
	r.Git("config", "receive.hideRefs", "refs/pull")
	r.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	return r
}

// Fork copies the branches, and as on GitHub no other refs.
func (r *Repo) Fork(owner string) *Repo {
	fork := r.hub.Create(owner, r.Name)
	fork.Parent = r
	fork.Git("fetch", r.dir(), "refs/heads/*:refs/heads/*")
	return fork
}

// Move gives the repository another owner or name. The old address still leads to it.
func (r *Repo) Move(owner, name string) {
	old := r.dir()
	r.Writers, r.Owner, r.Name = append(r.Writers, r.Owner), owner, name
	r.hub.repos[r.Path()] = r
	if err := errors.Join(os.MkdirAll(filepath.Dir(r.dir()), 0o755), os.Rename(old, r.dir()), os.Symlink(r.dir(), old)); err != nil {
		r.hub.t.Fatal(err)
	}
}

// Delete removes the repository. Pull requests from it stay.
func (r *Repo) Delete() {
	r.deleted = true
	delete(r.hub.repos, r.Path())
}

func (r *Repo) dir() string { return filepath.Join(r.hub.dir, r.Owner, r.Name) }

func (h *Hub) gitEnv() []string {
	return []string{
		"HOME=" + h.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=GitHub", "GIT_AUTHOR_EMAIL=noreply@example.com",
		"GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@example.com", "PATH=" + os.Getenv("PATH"),
	}
}

// Git runs git in the repository. It returns "" if that fails.
func (r *Repo) Git(args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.dir(), r.hub.gitEnv()
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Tip returns the commit of a branch, or "".
func (r *Repo) Tip(branch string) string { return r.Git("rev-parse", "--verify", "refs/heads/"+branch) }

// follow brings an open pull request up to date with its branches.
func (i *Issue) follow() {
	if i.Pull != nil && !i.Closed && !i.From.deleted && i.From.Tip(i.Head) != "" {
		i.Repo.Git("fetch", i.From.dir(), fmt.Sprintf("+refs/heads/%s:refs/pull/%d/head", i.Head, i.Number))
		i.HeadID, i.BaseID = i.From.Tip(i.Head), i.Repo.Tip(i.Base)
	}
}

// hunk returns the diff of a file down to a line, or "" if that is not in it.
func (i *Issue) hunk(path string, line int) string {
	var hunk []string
	at := 0
	for text := range strings.SplitSeq(i.Repo.Git("diff", i.BaseID+"..."+i.HeadID, "--", path), "\n") {
		if hunk = append(hunk, text); strings.HasPrefix(text, "@@") {
			start, _, _ := strings.Cut(strings.Fields(text)[2], ",")
			at, _ = strconv.Atoi(start)
			hunk = []string{text}
		} else if at > 0 && !strings.HasPrefix(text, "-") {
			if at++; at-1 == line {
				return strings.Join(hunk, "\n")
			}
		}
	}
	return ""
}

func (i *Issue) mergedTree() string {
	return i.Repo.Git("merge-tree", "--write-tree", i.BaseID, i.HeadID)
}

// Merge merges a pull request, and closes its issues. Any method but "merge"
// leaves one new commit.
func (i *Issue) Merge(method string) error {
	tree := i.mergedTree()
	if i.Closed || i.Draft || tree == "" {
		return errors.New("Pull Request is not mergeable")
	}
	args := []string{"commit-tree", tree, "-m", fmt.Sprintf("%s (#%d)", i.Title, i.Number), "-p", i.BaseID}
	if method == "merge" {
		args = append(args, "-p", i.HeadID)
	}
	i.MergedAs, i.Closed = i.Repo.Git(args...), true
	i.Repo.Git("update-ref", "refs/heads/"+i.Base, i.MergedAs)
	for _, issue := range i.closes() {
		issue.Closed = true
	}
	return nil
}

func (h *Hub) serveGit(w http.ResponseWriter, r *http.Request) {
	r.URL.Path = strings.Replace(r.URL.Path, ".git/", "/", 1)
	parts := strings.SplitN(r.URL.Path, "/", 4)
	if len(parts) < 4 || h.repos[parts[1]+"/"+parts[2]] == nil {
		http.Error(w, "Repository not found.", http.StatusNotFound)
		return
	}
	_, password, signed := r.BasicAuth()
	user, pushes := strings.TrimSuffix(password, "-token"), strings.Contains(r.URL.String(), "git-receive-pack")
	switch {
	case pushes && !signed:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	case pushes && !h.repos[parts[1]+"/"+parts[2]].writable(user):
		http.Error(w, "Permission denied to "+user, http.StatusForbidden)
		return
	}
	// CGI takes no chunked body.
	body, _ := io.ReadAll(r.Body)
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	git, _ := exec.LookPath("git") // it has made the repository
	backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: append(h.gitEnv(), "GIT_PROJECT_ROOT="+h.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+user)}
	backend.ServeHTTP(w, r)
	if pushes && r.Method == http.MethodPost {
		for _, repo := range h.repos {
			for _, issue := range repo.Issues {
				issue.follow()
			}
		}
	}
}
