package flows

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/pulls"
)

type submitInput struct {
	checkout.At
	forge.Repo
	change
	Title       string   `json:"pr_title" cli:"--title -t" usage:"default: the branch's goal, or the commit's subject"`
	Description string   `json:"pr_description" cli:"--body -b --body-file< -F" usage:"default: written from the branch's checkpoints"`
	Base        string   `json:"base_branch" cli:"--base -B" usage:"the branch to start from and merge into; default: the default one"`
	Issues      []uint64 `json:"issue_iids" cli:"--issue, -i" help:"issues to link, as a bounty needs"`
	Assignees   []string `json:"assignees" cli:"--assignee, -a" usage:"people to assign"`
	Labels      []string `json:"labels" cli:"--label, -l" items:"integer,string" usage:"labels to give it"`
}

type submitted struct {
	delivered
	Number uint64 `json:"pull_iid"`
	URL    string `json:"url"`
}

var submitOp = forge.New(op.Spec{
	Command: "pr submit",
	Tool:    "create_feature_branch_pr",
	Summary: "Branch from the base, write files, commit only those, push to origin and open a pull request.",
	Doc: "A new branch starts from the base as it is now; in a fork's clone, that is the parent's. With no files, it commits\n" +
		"the worktree's changes. If the pull request is open already, the commit is added to it.",
	Examples: []string{`pr submit fix/discount -m "Apply the discount" --issue 1`},
	Effect:   op.RemoteWrite, Destructive: true,
}, submit)

// submission is a delivery that ends in a pull request.
type submission struct {
	*delivery
	base       checkout.Remote
	baseBranch *pb.Branch
	open       *pb.PullRequest // if there is one already
	plan       *forge.Plan     // if there is none
}

func submit(ctx context.Context, f *forge.Forge, in *submitInput) (*submitted, error) {
	s, err := in.submission(ctx, f)
	if err != nil {
		return nil, err
	}
	if s.open != nil {
		out, err := s.deliver(ctx)
		url := in.URL("pulls", s.open.Iid)
		out.Message += " Its pull request was open already, and was not edited: " + url
		return &submitted{out, s.open.Iid, url}, err
	}
	made, err := s.run(ctx)
	if err != nil {
		return nil, s.stopped(f, err)
	}
	return &submitted{delivered{made.Sent, s.branch, s.tip[:8]}, made.Number, made.URL}, nil
}

func (in *submitInput) submission(ctx context.Context, f *forge.Forge) (*submission, error) {
	c, err := checkout.Open(ctx, f, &in.At, in.Here)
	if err != nil {
		return nil, err
	}
	s := &submission{}
	if s.delivery, err = in.delivery(ctx, f, c); err != nil {
		return nil, err
	}
	head := s.origin.Repo
	base, err := pulls.Base(ctx, f, &in.Repo)
	if err != nil {
		return nil, err
	}
	in.Base = cmp.Or(strings.TrimSpace(in.Base), base.DefaultBranch)
	switch {
	case !pulls.IsOrForks(head, base):
		return nil, op.Errorf(op.InvalidInput, "origin, %s, is neither %s nor a fork of it", s.origin.URLs[0], &in.Repo)
	case head.Id == base.Id && s.branch == in.Base:
		return nil, op.BadField("branch_name", "is %s, the base itself", s.branch).Hintf("name a new branch")
	}
	if s.baseBranch, err = f.Node.Branch(ctx, base, in.Base); err != nil {
		return nil, err
	}
	if s.base, _, err = c.Reach(ctx, base); err != nil {
		return nil, err
	}
	s.start = func() (string, error) { return c.FetchBranch(ctx, s.base, in.Base) }
	if s.open, err = pulls.Open(ctx, f, base, in.Base, head, s.branch); err != nil || s.open != nil {
		return s, err
	}
	draft := &pulls.CreateInput{
		Repo: in.Repo, Title: in.Title, Description: in.Description, Head: s.branch, Base: in.Base,
		Issues: in.Issues, Assignees: in.Assignees, Labels: in.Labels,
	}
	if s.plan, err = draft.Plan(ctx, f, s.me, base, head, s.message); err != nil {
		return nil, err
	}
	return s, s.checkRights(ctx, in)
}

// checkRights asks now what the chain would answer only once the branch is pushed.
func (s *submission) checkRights(ctx context.Context, in *submitInput) error {
	if s.base.Repo.Archived {
		return op.Errorf(op.Conflict, "%s is archived", &in.Repo)
	}
	if len(in.Labels)+len(in.Assignees) == 0 {
		return nil
	}
	role, err := s.f.Node.Role(ctx, s.base.Repo, s.me)
	if err == nil && role < pb.RepositoryCollaborator_TRIAGE {
		return op.Errorf(node.Denied, "labels and assignees need the role TRIAGE in %s", &in.Repo).Hintf("leave them out")
	}
	return err
}

func (s *submission) run(ctx context.Context) (*pulls.Created, error) {
	if err := s.prepare(ctx, s.plan.Msgs...); err != nil {
		return nil, err
	}
	if !s.f.Op.DryRun {
		if err := s.commit(ctx); err != nil {
			return nil, err
		}
		// The base may have merged the branch since it was last fetched.
		if s.files == 0 && s.Commit(ctx, s.baseBranch.Sha) == "" {
			if _, err := s.start(); err != nil {
				return nil, err
			}
		}
	}
	if s.Contains(ctx, s.baseBranch.Sha, s.tip) {
		return nil, op.Errorf(op.InvalidInput, "%s has nothing that %s lacks, so it was not pushed", s.branch, s.baseBranch.Name).Hintf("change a file")
	}
	if err := s.push(ctx); err != nil {
		return nil, err
	}
	made, err := s.f.Carry(ctx, func(string) (*forge.Plan, error) { return s.plan, nil })
	if err != nil {
		return nil, err
	}
	return made.(*pulls.Created), nil
}
