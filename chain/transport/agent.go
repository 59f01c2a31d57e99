package transport

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// AgentCommand is the command of this program that runs [Agent].
const AgentCommand = "lfs agent"

// Agent is a custom transfer agent of Git LFS. It downloads from any provider,
// and leaves uploads to the push, whose transaction must approve them.
type Agent struct {
	Call *tx.Call
	Git  git.Runner

	setup  *lfsSetup
	remote *Remote // nil unless it is to download
}

type agentMessage struct {
	Event     string `json:"event,omitempty"`
	Remote    string `json:"remote,omitempty"`
	Operation string `json:"operation,omitempty"`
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
			reply, err = agentMessage{}, a.open(ctx, request)
		case a.setup == nil || !isHex(request.OID, 64):
			err = errors.New("the request is not one that Git LFS makes")
		case request.Event == "download" && a.remote != nil:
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

func (a *Agent) open(ctx context.Context, init agentMessage) (err error) {
	if a.setup, err = readLFS(ctx, a.Git, init.Remote); err != nil || init.Operation != "download" {
		return err
	}
	url, err := a.Git.Output(ctx, "ls-remote", "--get-url", "--", init.Remote)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(url, address.Scheme) {
		return op.Errorf(op.InvalidInput, "the remote is no longer on Gitopia").Hintf("run 'git config --unset remote.%s.lfsurl'", init.Remote)
	}
	a.remote, err = Open(ctx, a.Call, url)
	return err
}

func (a *Agent) leaveToPush() error {
	mark, err := a.setup.pushMark()
	if err != nil {
		return err
	}
	defer mark.Close()
	free, err := mark.TryLock()
	if free {
		return errors.New("on Gitopia, LFS objects go with the commits that name them: use 'git push'")
	}
	return err
}

// download returns a file that holds the object, for Git LFS to move.
func (a *Agent) download(ctx context.Context, o provider.LFSObject) (string, error) {
	folder := filepath.Join(a.setup.folder, "tmp")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	return a.remote.download(ctx, o, folder)
}

// sentence puts an error and its hint on one line, for another program to show.
func sentence(err error) string {
	e := op.AsError(err)
	return strings.Join(strings.Fields(strings.TrimSuffix(e.Message+"; "+e.Hint, "; ")), " ")
}
