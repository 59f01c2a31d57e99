package transport

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// AgentCommand is the command of this program that runs [Agent].
const AgentCommand = "lfs agent"

// agentEndpoint stands for a Gitopia remote in the settings of Git LFS, which
// would take a gitopia:// URL for a host to reach by SSH.
const agentEndpoint = "gitopia::lfs"

// SetUpLFS has Git LFS leave a remote's transfers to [Agent], in the
// repository's own settings. It does nothing if Git LFS is not in use.
func SetUpLFS(ctx context.Context, g git.Runner, remote string) (inUse bool, _ error) {
	config, err := g.Config(ctx)
	if err != nil || config.Get("filter.lfs.smudge") == "" {
		return false, err
	}
	self, err := program()
	if err != nil {
		return true, err
	}
	settings := [][2]string{
		{"remote." + remote + ".lfsurl", agentEndpoint}, {"lfs." + agentEndpoint + ".standalonetransferagent", "gitopia"},
		{"lfs.customtransfer.gitopia.path", self}, {"lfs.customtransfer.gitopia.args", AgentCommand},
		{"lfs.customtransfer.gitopia.concurrent", "false"},
	}
	// The official tooling names one provider for all remotes, which comes first.
	shared, _ := g.Output(ctx, "config", "--file=.lfsconfig", "lfs.url") // there is seldom one
	for _, url := range []string{shared, config.Get("lfs.url")} {
		if regexp.MustCompile(`^https?://[^/\s]+/\d+\.git$`).MatchString(url) {
			settings = append(settings, [2]string{"lfs." + url + ".standalonetransferagent", "gitopia"})
		}
	}
	for _, s := range settings {
		if config.Get(s[0]) != s[1] && err == nil {
			_, err = g.Output(ctx, "config", "--local", "--", s[0], s[1])
		}
	}
	return true, err
}

// pushMark is locked while git pushes from a repository, and so while its
// pre-push hook asks the agent to upload.
func pushMark(ctx context.Context, g git.Runner) (*flock.Flock, error) {
	config, err := g.Config(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := lfsFolder(ctx, g, config)
	if err != nil {
		return nil, err
	}
	return flock.New(filepath.Join(folder, "gitopia-push")), os.MkdirAll(filepath.Join(folder, "tmp"), 0o755)
}

// Agent is a custom transfer agent of Git LFS. It downloads from any provider,
// and leaves uploads to the push, whose transaction must approve them.
type Agent struct {
	Call *tx.Call
	Git  git.Runner

	remote *Remote
	mark   *flock.Flock
}

type agentMessage struct {
	Event  string `json:"event,omitempty"`
	Remote string `json:"remote,omitempty"`
	provider.LFSObject
	Path  string      `json:"path,omitempty"`
	Error *agentError `json:"error,omitempty"`
}

type agentError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// Serve answers Git LFS until that has done.
func (a *Agent) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	for requests := json.NewDecoder(in); ; {
		var request agentMessage
		err := requests.Decode(&request)
		if errors.Is(err, io.EOF) || request.Event == "terminate" {
			return nil
		} else if err != nil {
			return err
		}
		reply := agentMessage{Event: "complete", LFSObject: request.LFSObject}
		switch {
		case request.Event == "init":
			reply, err = agentMessage{}, a.open(ctx, request.Remote)
		case a.remote == nil || !isHex(request.OID, 64):
			err = errors.New("the request is not one that Git LFS makes")
		case request.Event == "download":
			reply.Path, err = a.download(ctx, request.LFSObject)
		default:
			err = a.leaveToPush()
		}
		if err != nil {
			reply.Error = &agentError{1, sentence(err)}
		}
		if err := json.NewEncoder(out).Encode(reply); err != nil {
			return err
		}
	}
}

func (a *Agent) open(ctx context.Context, remote string) (err error) {
	url, err := a.Git.Output(ctx, "ls-remote", "--get-url", "--", remote)
	if err == nil {
		a.mark, err = pushMark(ctx, a.Git)
	}
	if err == nil {
		a.remote, err = Open(ctx, a.Call, url)
	}
	return err
}

func (a *Agent) leaveToPush() error {
	free, err := a.mark.TryLock()
	if free {
		return errors.Join(a.mark.Unlock(), errors.New("on Gitopia, LFS objects go with the commits that name them: use 'git push'"))
	}
	return err
}

// download returns a file that holds the object, for Git LFS to move.
func (a *Agent) download(ctx context.Context, o provider.LFSObject) (string, error) {
	f, err := os.CreateTemp(filepath.Join(filepath.Dir(a.mark.Path()), "tmp"), "gitopia")
	if err != nil {
		return "", err
	}
	repo := a.remote.Repo
	get := func(from *provider.Provider) error {
		_, err := f.Seek(0, io.SeekStart)
		if err = errors.Join(err, f.Truncate(0)); err != nil {
			return err
		}
		return from.Download(ctx, repo.Id, o, f)
	}
	err = a.remote.Providers.Try(ctx, func(from *provider.Provider) error {
		if get(from) == nil {
			return nil
		}
		// A provider fetches a repository's objects from IPFS only on a request of git's.
		if repo.Fork {
			_, _ = from.Refs(ctx, repo.Parent)
		}
		_, _ = from.Refs(ctx, repo.Id)
		return get(from)
	})
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// sentence puts an error and its hint on one line, for another program to show.
func sentence(err error) string {
	e := op.AsError(err)
	return strings.Join(strings.Fields(strings.TrimSuffix(e.Message+"; "+e.Hint, "; ")), " ")
}
