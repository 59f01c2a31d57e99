package forge

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

// Here is [op.Where], for tools whose schemas have no bytes to spare for it.
type Here struct {
	Directory string `json:"directory" cli:"--directory" usage:"work in this folder" unlisted:"true"`
}

// Folder returns the folder as the caller gave it.
func (h Here) Folder() string { return h.Directory }

// Repo is embedded in the input of every operation on a repository.
type Repo struct {
	Owner string  `json:"owner" usage:"a user, a DAO or an address; default: from the checkout's remote"`
	Name  string  `json:"name" usage:"the repository's name"`
	Path  string  `json:"repo" cli:"--repo -R" usage:"the repository, as OWNER/NAME" unlisted:"true"`
	ID    *uint64 `json:"repo_id" cli:"-" unlisted:"true"`
	Here
}

// Target is Repo for a command whose argument is the repository.
type Target struct {
	Repo
	Arg string `json:"-" cli:"REPO" usage:"OWNER/NAME, or the name of one of your own; default: the checkout's"`
}

// Meant returns the repository, however it was given.
func (t *Target) Meant() *Repo {
	t.Name, t.Arg = cmp.Or(t.Arg, t.Name), ""
	return &t.Repo
}

// IsGiven reports whether the caller named a repository.
func (r *Repo) IsGiven() bool { return r.Owner != "" || r.Name != "" || r.Path != "" || r.ID != nil }

func (r *Repo) String() string { return r.Owner + "/" + r.Name }

// CloneURL returns the address by which git knows the repository.
func (r *Repo) CloneURL() string { return address.Scheme + r.String() }

// URL returns the address of the repository's web page, or of one beneath it.
func (r *Repo) URL(section string, number uint64) string {
	page := "https://gitopia.com/" + url.PathEscape(r.Owner) + "/" + url.PathEscape(r.Name)
	if section != "" {
		page += "/" + section + "/" + strconv.FormatUint(number, 10)
	}
	return page
}

// Argument lets the command line give an issue or a pull request by its [Repo.URL],
// which then names the repository too. It returns the number, or else what was typed.
func (r *Repo) Argument(param, typed string) string {
	section := map[string]string{"issue_iid": "issues", "pull_iid": "pulls"}[param]
	page, err := url.Parse(strings.TrimSpace(typed))
	if section == "" || err != nil || !strings.EqualFold(page.Host, "gitopia.com") {
		return typed
	}
	parts := strings.Split(strings.TrimPrefix(page.Path, "/"), "/")
	if len(parts) < 4 || parts[2] != section {
		return typed
	}
	r.Owner, r.Name, r.Path = parts[0], parts[1], ""
	return parts[3]
}

// ParseRepo is [address.Repo].
func ParseRepo(s string) (owner, name string, err error) { return address.Repo(s) }

// Remote is a git remote that leads to Gitopia.
type Remote struct{ Remote, Owner, Name string }

// Remotes returns the Gitopia remotes of the checkout in dir. As with gh,
// upstream comes first, and then origin.
func (f *Forge) Remotes(ctx context.Context, dir string) (remotes []Remote, err error) {
	repo, err := git.Find(ctx, dir)
	if errors.Is(err, git.ErrNoRepo) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if inReach := f.Op.Allowed(cmp.Or(repo.Top, repo.GitDir)) == nil; !inReach {
		return nil, nil
	}
	config, err := repo.Git().Config(ctx)
	for _, remote := range config.Remotes() {
		if owner, name, err := ParseRepo(remote.URLs[0]); err == nil && strings.Contains(remote.URLs[0], "://") {
			remotes = append(remotes, Remote{remote.Name, owner, name})
		}
	}
	rank := func(r Remote) int { return -slices.Index([]string{"origin", "upstream"}, r.Remote) }
	slices.SortStableFunc(remotes, func(a, b Remote) int { return rank(a) - rank(b) })
	return remotes, err
}

// Locate settles which repository is meant, and writes that into r's owner and
// name. It does not ask whether there is one: a batch may be about to make it.
func (f *Forge) Locate(ctx context.Context, r *Repo) (_ *pb.RepositoryId, err error) {
	owner, name := strings.TrimSpace(r.Owner), strings.TrimSpace(r.Name)
	switch {
	case (r.Path != "" || r.ID != nil) && owner+name != "", r.Path != "" && r.ID != nil:
		return nil, op.BadField("repository", "is given twice").Hintf("give owner and name, or else repo")
	case r.ID != nil:
		var repo *pb.Repository
		if repo, err = f.Node.RepositoryByID(ctx, *r.ID); err == nil {
			owner, name = f.Node.Name(ctx, repo.GetOwner().GetId()), repo.GetName()
		}
	case r.Path != "" || owner == "" && strings.Contains(name, "/"):
		owner, name, err = ParseRepo(r.Path + name)
	case owner == "" || name == "":
		owner, name, err = f.locateCheckout(ctx, owner, name)
	}
	if err != nil {
		return nil, err
	}
	r.Owner, r.Name, r.Path, r.ID = owner, name, "", nil
	return &pb.RepositoryId{Id: owner, Name: name}, nil
}

// locateCheckout returns the first remote that agrees with the part that was
// given. Failing that, a name alone is of the user's own repository.
func (f *Forge) locateCheckout(ctx context.Context, owner, name string) (_, _ string, _ error) {
	remotes, err := f.Remotes(ctx, f.Op.Dir)
	for _, r := range remotes {
		if strings.EqualFold(cmp.Or(owner, r.Owner), r.Owner) && strings.EqualFold(cmp.Or(name, r.Name), r.Name) {
			return r.Owner, r.Name, nil
		}
	}
	if w, _ := f.Wallet(); err == nil && name != "" && w != nil {
		return f.Node.Name(ctx, w.Address), name, nil
	}
	return "", "", cmp.Or(err, error(op.BadField("owner", "and name are needed, as no gitopia:// remote here tells them").
		Hintf("give both, or --repo OWNER/NAME, or run this in a clone")))
}

// Repository returns the repository that is meant.
func (f *Forge) Repository(ctx context.Context, r *Repo) (*pb.Repository, error) {
	if _, err := f.Locate(ctx, r); err != nil {
		return nil, err
	}
	return f.Node.Repository(ctx, r.Owner, r.Name)
}

// Provider returns the address of the storage provider given, or of an active one.
func (f *Forge) Provider(ctx context.Context, given string) (string, error) {
	if given != "" {
		return given, nil
	}
	reply, err := f.Node.Storage.ActiveProviders(ctx, &storage.ProvidersRequest{})
	if err == nil && len(reply.Providers) == 0 {
		err = op.Errorf(node.Unavailable, "the chain has no active storage provider")
	}
	if err != nil {
		return "", err
	}
	return reply.Providers[0].Creator, nil
}
