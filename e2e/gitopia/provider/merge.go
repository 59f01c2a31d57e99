package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/git"
	"gcc-toolkit/e2e/gitopia/direct"
	"gcc-toolkit/e2e/gitopia/wire"
)

// Watch has the provider wait for a transaction's block and make the merges that
// it asks for. It stands for a real provider's subscription to events.
func (p *Provider) Watch(hash string) {
	p.merges.Go(func() {
		result, err := p.node.Await(p.ctx, hash)
		p.mu.Lock()
		down := p.down
		p.mu.Unlock()
		if err == nil && !down {
			err = p.mergeInvoked(result)
		}
		if err != nil && p.ctx.Err() == nil {
			p.config.Log.Printf("merge: %v", err)
		}
	})
}

// mergeInvoked pairs the events' attributes by position, as a real provider
// does. The first "sender" of a transaction is whoever paid its fee.
func (p *Provider) mergeInvoked(result direct.Result) (err error) {
	var users []string
	switch actions := result.Attributes("action"); {
	case slices.Contains(actions, "InvokeDaoMergePullRequest"):
		users = result.Attributes("sender")
	case slices.Contains(actions, "InvokeMergePullRequest"):
		users = result.Attributes("Creator")
	default:
		return nil
	}
	providers := result.Attributes("Provider")
	repositories, iids, tasks := numbers(result, "RepositoryId"), numbers(result, "PullRequestIid"), numbers(result, "TaskId")
	if len(repositories) != len(providers) || len(iids) != len(providers) {
		return errors.New("mismatched attribute array lengths")
	}
	for i, provider := range providers {
		if provider == p.Address {
			err = errors.Join(err, p.merge(users[i], repositories[i], iids[i], tasks[i]))
		}
	}
	return err
}

func numbers(result direct.Result, key string) (values []uint64) {
	for _, text := range result.Attributes(key) {
		value, _ := strconv.ParseUint(text, 10, 64)
		values = append(values, value)
	}
	return values
}

func (p *Provider) merge(user string, id, iid, task uint64) error {
	p.working.Lock()
	defer p.working.Unlock()
	base, err := p.open(Merge, id)
	if err != nil {
		return err
	}
	found, err := p.node.Gitopia.RepositoryPullRequest(p.ctx, &pb.NumberRequest{Owner: base.Owner.Id, Name: base.Name, Iid: iid})
	if err != nil {
		return err
	}
	pull := found.PullRequest
	head, err := p.load(p.cache(), pull.Head.RepositoryId)
	if err != nil {
		return err
	}
	baseRef, headRef := "refs/heads/"+pull.Base.Branch, "refs/heads/"+pull.Head.Branch
	if _, err := base.Output(p.ctx, "fetch", "--no-tags", "--no-auto-gc", head.Dir, headRef); err != nil {
		return err
	}
	if _, err := base.Output(p.ctx, "merge-base", "--is-ancestor", head.refs[headRef], baseRef); err == nil {
		return errors.New("nothing to commit")
	}
	tree, err := p.mergeTrees(base.Runner, base.refs[baseRef], head.refs[headRef])
	if err != nil {
		return err
	}
	author := base.Runner
	author.Env = append([]string{"GIT_AUTHOR_NAME=" + user, "GIT_COMMITTER_NAME=" + user, "GIT_AUTHOR_EMAIL=<>", "GIT_COMMITTER_EMAIL=<>"}, isolated...)
	message := fmt.Sprintf("Merge pull request #%d from %s/%s", iid, head.Name, pull.Head.Branch)
	commit, err := author.Output(p.ctx, "commit-tree", "-m", message, "-p", baseRef, "-p", head.refs[headRef], tree)
	if err != nil {
		return err
	}
	if _, err := base.Output(p.ctx, "update-ref", baseRef, commit); err != nil {
		return err
	}
	if err = p.proposePack(base, user, commit); err == nil && p.node.Legacy {
		_, err = p.config.Account.Send(p.ctx,
			&wire.MsgMergePullRequest{Creator: p.Address, RepositoryId: id, PullRequestIid: iid, MergeCommitSha: commit, TaskId: task})
	}
	return err
}

// mergeTrees starts its errors as the real provider does, so that clients can tell them apart.
func (p *Provider) mergeTrees(repository git.Runner, base, head string) (string, error) {
	var out strings.Builder
	err := repository.Stream(p.ctx, &out, "merge-tree", "--write-tree", "--name-only", base, head)
	failure, failed := errors.AsType[*git.Error](err)
	switch {
	case failed && strings.Contains(failure.Stderr, "unrelated histories"):
		return "", fmt.Errorf("MergeUnrelatedHistories [%s -> %s]: exit status 128\n%s", head, base, failure.Stderr)
	case failed && failure.Status == 1:
		_, report, _ := strings.Cut(out.String(), "\n\n")
		return "", fmt.Errorf("MergeConflict [%s -> %s]: exit status 1\n%s", head, base, report)
	}
	return strings.TrimSpace(out.String()), err
}

// pair names the two repositories of a pull request.
type pair struct {
	Base uint64 `json:"base_repository_id"`
	Head uint64 `json:"head_repository_id"`
}

// openPair returns the base with the head's objects in view, and the head.
func (p *Provider) openPair(ids pair) (base, head cached, err error) {
	if base, err = p.open(Read, ids.Base); err == nil {
		head, err = p.load(p.cache(), ids.Head)
	}
	base.Env = append([]string{"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + head.objects()}, isolated...)
	return base, head, err
}

type checkRequest struct {
	pair
	BaseBranch string `json:"base_branch"`
	HeadBranch string `json:"head_branch"`
	UserName   string `json:"user_name"`
}

type checkReply struct {
	Data struct {
		Mergeable bool `json:"is_mergeable"`
	} `json:"data"`
	Error string `json:"error"`
}

func (p *Provider) check(request checkRequest) (any, error) {
	base, head, err := p.openPair(request.pair)
	if err != nil {
		return nil, err
	}
	var result checkReply
	ours, theirs := base.refs["refs/heads/"+request.BaseBranch], head.refs["refs/heads/"+request.HeadBranch]
	switch {
	case ours == "" || theirs == "":
		err = refusal(http.StatusInternalServerError)
	case request.UserName == "":
		err = errors.New("git merge: exit status 128\nfatal: empty ident name not allowed")
	default:
		_, err = p.mergeTrees(base.Runner, ours, theirs)
	}
	if result.Data.Mergeable = err == nil; err == nil {
		return result, nil
	}
	result.Error = err.Error()
	text, _ := json.Marshal(result)
	return nil, reply{http.StatusInternalServerError, string(text)}
}
