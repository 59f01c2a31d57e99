package pulls

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/gitopia/forge"
)

// sides settles where a new pull request goes, and where it comes from.
func (in *CreateInput) sides(ctx context.Context, f *forge.Forge, me string) (base, head *pb.Repository, err error) {
	if base, err = Base(ctx, f, &in.Repo); err != nil {
		return nil, nil, err
	}
	in.Base = cmp.Or(in.Base, base.DefaultBranch)
	heads, err := in.heads(ctx, f, me, base)
	if err != nil {
		return nil, nil, err
	}
	var found []*pb.Repository
	for _, head := range heads {
		if _, err := f.Node.Branch(ctx, head, in.Head); err != nil && !node.IsNotFound(err) {
			return nil, nil, err
		} else if err == nil && (head.Id != base.Id || in.Head != in.Base) {
			found = append(found, head)
		}
	}
	if len(found) > 0 {
		if head, err = likeliest(ctx, f, base, found); err == nil {
			in.HeadRepo = f.Node.Title(ctx, head)
		}
		return base, head, err
	}
	if in.Head == in.Base {
		return nil, nil, op.BadField("head_branch", "is %s, the base itself", in.Head).Hintf("do the work on another branch, or in a fork")
	}
	return nil, nil, op.Errorf(op.NotFound, "the branch %s has not been pushed to %s or to a fork of it", in.Head, &in.Repo).
		Hintf("'git gitopia push' (git_push) sends it; name someone else's fork as OWNER:BRANCH")
}

// likeliest returns the first of the repositories that have the branch. Of one
// owner's several forks, it is the one that the checkout has as a remote.
func likeliest(ctx context.Context, f *forge.Forge, base *pb.Repository, found []*pb.Repository) (*pb.Repository, error) {
	first := found[0]
	twins := slices.DeleteFunc(found, func(r *pb.Repository) bool {
		return r.Id == base.Id || r.GetOwner().GetId() != first.GetOwner().GetId()
	})
	if first.Id == base.Id || len(twins) == 1 {
		return first, nil
	}
	remotes, err := remoteRepositories(ctx, f)
	if err != nil {
		return nil, err
	}
	for _, remote := range remotes {
		if slices.ContainsFunc(twins, func(r *pb.Repository) bool { return r.Id == remote.Id }) {
			return remote, nil
		}
	}
	return nil, op.BadField("head_repo", "is needed, as both %s and %s have the branch", f.Node.Title(ctx, first), f.Node.Title(ctx, twins[1])).
		Hintf("name the fork with --head-repo, or run this in its clone")
}

// Base returns the repository that a pull request goes to. If none was named
// and the checkout is a fork's, that is the one that was forked.
func Base(ctx context.Context, f *forge.Forge, r *forge.Repo) (*pb.Repository, error) {
	if r.IsGiven() {
		return f.Repository(ctx, r)
	}
	remotes, err := f.Remotes(ctx, f.Op.Dir)
	if err != nil {
		return nil, err
	}
	if len(remotes) == 0 || remotes[0].Remote == "upstream" {
		return f.Repository(ctx, r)
	}
	base, err := f.Node.Repository(ctx, remotes[0].Owner, remotes[0].Name)
	if base.GetFork() {
		base, err = f.Node.RepositoryByID(ctx, base.Parent)
	}
	if err != nil {
		return nil, err
	}
	r.Owner, r.Name = f.Node.Name(ctx, base.GetOwner().GetId()), base.GetName()
	return base, nil
}

// heads returns the repositories that may hold the head branch, likeliest first,
// and leaves the bare branch in the input.
func (in *CreateInput) heads(ctx context.Context, f *forge.Forge, me string, base *pb.Repository) ([]*pb.Repository, error) {
	owner, branch, named := strings.Cut(in.Head, ":")
	if named {
		in.Head = branch
	}
	inferred := in.Head == ""
	if inferred {
		if in.Head = checkedOut(ctx, f); in.Head == "" {
			return nil, op.BadField("head_branch", "is needed, as no branch is checked out here")
		}
	}
	switch {
	case in.HeadRepo != "":
		head, err := f.Repository(ctx, &forge.Repo{Path: in.HeadRepo})
		return []*pb.Repository{head}, err
	case named:
		return family(ctx, f, owner, base)
	case inferred:
		return cloned(ctx, f, base)
	}
	own, err := family(ctx, f, me, base)
	if node.IsNotFound(err) { // a wallet with no user
		err = nil
	}
	return append([]*pb.Repository{base}, own...), err
}

// IsOrForks reports whether a pull request can go from repo to base.
func IsOrForks(repo, base *pb.Repository) bool {
	return repo.GetId() == base.Id || repo.GetFork() && repo.Parent == base.Id
}

// family returns an owner's forks of a repository, or the repository if it is theirs.
func family(ctx context.Context, f *forge.Forge, owner string, base *pb.Repository) ([]*pb.Repository, error) {
	return f.Node.Repositories(owner).Where(func(r *pb.Repository) bool { return IsOrForks(r, base) })(ctx, 0, 100)
}

// cloned returns the forks among the checkout's remotes, and then the base.
func cloned(ctx context.Context, f *forge.Forge, base *pb.Repository) ([]*pb.Repository, error) {
	repos, err := remoteRepositories(ctx, f)
	return append(slices.DeleteFunc(repos, func(r *pb.Repository) bool { return !r.Fork || r.Parent != base.Id }), base), err
}

// remoteRepositories returns those that the checkout's remotes lead to.
func remoteRepositories(ctx context.Context, f *forge.Forge) ([]*pb.Repository, error) {
	remotes, err := f.Remotes(ctx, f.Op.Dir)
	if err != nil {
		return nil, err
	}
	repos, err := forge.Each(remotes, func(r forge.Remote) (*pb.Repository, error) {
		repo, err := f.Node.Repository(ctx, r.Owner, r.Name)
		if node.IsNotFound(err) {
			return nil, nil
		}
		return repo, err
	})
	return slices.DeleteFunc(repos, func(r *pb.Repository) bool { return r == nil }), err
}
