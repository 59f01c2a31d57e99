// Package repos holds the operations on repositories and on what the chain keeps
// for each: refs, releases, labels and collaborators.
package repos

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

// Ops are the operations.
var Ops = []*op.Op{
	listOp, viewOp, createOp, forkOp, forkingOp,
	branchesOp, tagsOp, releasesOp, releaseOp,
	labelsOp, labelOp, unlabelOp,
	collaboratorsOp, admitOp, dismissOp,
}

type summary struct {
	Name        string `json:"name"`
	ID          uint64 `json:"id"`
	Description string `json:"description"`
	Stars       int    `json:"stars"`
}

func summarize(r *pb.Repository) (*summary, error) {
	return &summary{r.Name, r.Id, r.Description, len(r.Stargazers)}, nil
}

func (s *summary) Show(p *op.Page, _ forge.Names) {
	p.Line("%s\t%s", op.Name.Of(s.Name), text.Line(s.Description))
}

type listInput struct {
	Owner string `json:"owner" cli:"OWNER --owner" usage:"a user, a DAO or an address; default: you"`
	forge.Paging
}

var listOp = forge.New(op.Spec{
	Command:  "repo list",
	Tool:     "list_repos",
	Summary:  "List the repositories of a user or a DAO.",
	Examples: []string{"repo list", "repo list acme"},
}, func(ctx context.Context, f *forge.Forge, in *listInput) (op.Result, error) {
	owner, err := f.Person(ctx, cmp.Or(strings.TrimSpace(in.Owner), "@me"))
	if err != nil {
		return nil, err
	}
	return forge.List[*pb.Repository, *summary]{Of: "repositories", Usual: 50, Page: f.Node.Repositories(owner), View: summarize}.Read(ctx, f, in.Paging)
})

// Detail is all that is shown of a repository.
type Detail struct {
	summary
	Forks         int    `json:"forks"`
	Owner         string `json:"owner"`
	DefaultBranch string `json:"default_branch"`
	AllowForking  bool   `json:"allow_forking"`
	Archived      bool   `json:"archived"`
	Parent        string `json:"fork_of,omitempty"`
	URL           string `json:"url"`
}

// People returns those whom it names.
func (d *Detail) People() []string { return []string{d.Owner} }

// Show implements [forge.Item].
func (d *Detail) Show(p *op.Page, names forge.Names) {
	p.Line("%s", op.Strong.Of(names.Of(d.Owner)+"/"+d.Name))
	p.Field("About", d.Description)
	p.Field("Fork of", d.Parent)
	p.Field("Branch", d.DefaultBranch)
	p.Field("Stars", strconv.Itoa(d.Stars))
	p.Field("Forks", strconv.Itoa(d.Forks)+"; forking is "+onOrOff(d.AllowForking))
	if d.Archived {
		p.Field("State", "archived")
	}
	p.Field("Page", d.URL)
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

var viewOp = forge.New(op.Spec{
	Command:  "repo view",
	Tool:     "get_repo",
	Summary:  "Show a repository.",
	Examples: []string{"repo view acme/widgets"},
}, View)

// View shows a repository.
func View(ctx context.Context, f *forge.Forge, in *forge.Target) (*forge.Reply[*Detail], error) {
	repo, err := f.Repository(ctx, in.Meant())
	if err != nil {
		return nil, err
	}
	s, _ := summarize(repo)
	d := &Detail{
		summary: *s, Forks: len(repo.Forks), Owner: repo.GetOwner().GetId(), DefaultBranch: repo.DefaultBranch,
		AllowForking: repo.AllowForking, Archived: repo.Archived, URL: in.URL("", 0),
	}
	if repo.Fork {
		parent, err := f.Node.RepositoryByID(ctx, repo.Parent)
		if err == nil {
			d.Parent = f.Node.Title(ctx, parent)
		} else if !node.IsNotFound(err) {
			return nil, err
		}
	}
	return forge.One(ctx, f, d, "The repository %s.", in.Meant()), nil
}
