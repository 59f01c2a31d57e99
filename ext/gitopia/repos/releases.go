package repos

import (
	"cmp"
	"context"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type release struct {
	ID          uint64 `json:"id"`
	Tag         string `json:"tag_name"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Draft       bool   `json:"draft"`
	PreRelease  bool   `json:"pre_release"`
	Created     int64  `json:"created_at"`
	Updated     int64  `json:"updated_at"`
}

func (r *release) Show(p *op.Page, _ forge.Names) {
	kind := "release"
	if r.Draft {
		kind = "draft"
	} else if r.PreRelease {
		kind = "pre-release"
	}
	p.Line("%s\t%s\t%s\t%s", op.Ident.Of(text.Line(r.Tag)), kind, text.Line(r.Name), op.Faint.Of(forge.Date(r.Created)))
}

var releasesOp = listing(
	op.Spec{Command: "release list", Tool: "list_releases", Summary: "List a repository's releases."},
	forge.List[*pb.Release, *release]{Of: "releases", Usual: 50, View: func(r *pb.Release) (*release, error) {
		return &release{r.Id, r.TagName, r.Name, r.Description, r.Draft, r.PreRelease, r.CreatedAt, r.UpdatedAt}, nil
	}},
	(*node.Client).Releases,
)

type releaseInput struct {
	forge.Repo
	Tag         string `json:"tag_name" cli:"TAG" required:"true" usage:"a tag that has been pushed"`
	Title       string `json:"release_name" cli:"--title -t" usage:"the release's name; default: the tag's"`
	Target      string `json:"target" help:"a branch; default: the default one"`
	Description string `json:"description" cli:"--notes -n --notes-file<" usage:"the release notes"`
	Draft       bool   `json:"draft" usage:"mark it as a draft, which is public all the same"`
	PreRelease  bool   `json:"pre_release" cli:"--prerelease -p" usage:"mark it as a pre-release"`
	Provider    string `json:"provider" usage:"the address of a storage provider; default: an active one"`
}

type released struct {
	forge.Sent
	ID uint64 `json:"release_id"`
}

var releaseOp = forge.Write(op.Spec{
	Command:  "release create",
	Tool:     "create_release",
	Summary:  "Release a pushed tag, by proposal if its DAO requires one.",
	Examples: []string{`release create v1.0.0 --title "First release" --notes "It adds up carts."`},
}, func(ctx context.Context, f *forge.Forge, me string, in *releaseInput) (*forge.Plan, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	m := &pb.MsgCreateRelease{
		Creator: me, RepositoryId: repo.Address(), TagName: in.Tag, Target: cmp.Or(in.Target, repo.DefaultBranch),
		Name: cmp.Or(in.Title, in.Tag), Description: in.Description, Draft: in.Draft, PreRelease: in.PreRelease, IsTag: true,
	}
	// A proposal is not simulated unless one vote passes it, so these are checked here.
	if _, err := f.Node.Tag(ctx, repo, m.TagName); err != nil {
		return nil, op.AsError(err).Hintf("push the tag first")
	}
	if _, err := f.Node.Branch(ctx, repo, m.Target); err != nil {
		return nil, op.AsError(err).Hintf("the target must be a branch, not a commit")
	}
	switch same, err := f.Node.Releases(repo).Where(func(r *pb.Release) bool { return r.TagName == m.TagName })(ctx, 0, 1); {
	case err != nil:
		return nil, err
	case len(same) > 0:
		return nil, op.Errorf(op.Conflict, "%s has a release of %s already", &in.Repo, m.TagName)
	}
	if m.Provider, err = f.Provider(ctx, in.Provider); err != nil {
		return nil, err
	}
	switch policy, err := f.Gate(ctx, repo, (*pb.DaoConfig).GetRequireReleaseProposal); {
	case err != nil:
		return nil, err
	case policy != "":
		return f.Propose(ctx, me, policy, "Release "+m.TagName+" of "+repo.Name, &pb.MsgDaoCreateRelease{
			Admin: policy, RepositoryId: m.RepositoryId, TagName: m.TagName, Target: m.Target, Name: m.Name,
			Description: m.Description, Draft: m.Draft, PreRelease: m.PreRelease, IsTag: m.IsTag, Provider: m.Provider,
		})
	}
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreateReleaseResponse
		err := r.Decode(&made)
		return &released{forge.Confirmed(r, "Released %s of %s.", m.TagName, &in.Repo), made.Id}, err
	}, m), nil
})
