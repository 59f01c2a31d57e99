package flows

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/checkout"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/repos"
)

type bootstrapInput struct {
	repos.CreateInput
	Path      string `json:"local_path" cli:"FOLDER" usage:"where to put the clone; default: its name"`
	Branch    string `json:"initial_branch" cli:"--branch -b" default:"main" usage:"the first branch"`
	Readme    bool   `json:"create_readme" cli:"--add-readme" usage:"start it with a README.md"`
	Gitignore *bool  `json:"create_gitignore" cli:"--add-gitignore" usage:"start it with a .gitignore"`
	Template  string `json:"gitignore_template" cli:"--gitignore -g" complete:"generic,go,python,node,rust,java,.net" help:"generic, go, python, node, rust, java or .net"`
}

type bootstrapped struct {
	delivered
	URL      string `json:"url"`
	CloneURL string `json:"clone_url"`
	Path     string `json:"local_path"`
	Folder   string `json:"directory"`
}

var bootstrapOp = forge.New(op.Spec{
	Command:  "repo bootstrap",
	Tool:     "bootstrap_repo",
	Summary:  "Create a repository and its clone, and push a first commit.",
	Doc:      "The folder must be new or empty, or be what an earlier run left.",
	Examples: []string{`repo bootstrap widgets -d "Small parts" --add-readme --gitignore go --allow-forking`},
	Effect:   op.RemoteWrite,
}, bootstrap)

// founding is a new repository, on its way.
type founding struct {
	progress
	f     *forge.Forge
	in    *bootstrapInput
	name  forge.Repo
	place checkout.Place
	files []checkout.Edit

	create *forge.Plan        // nil if the chain has the repository
	clone  *checkout.Checkout // nil until there is one
}

func bootstrap(ctx context.Context, f *forge.Forge, in *bootstrapInput) (*bootstrapped, error) {
	b := &founding{f: f, in: in}
	typed := strings.TrimSpace(in.Path)
	if err := b.prepare(ctx); err != nil {
		return nil, err
	}
	d, err := b.run(ctx)
	if err != nil {
		return nil, b.stopped(f, err)
	}
	out := d.result("%s is ready, with %s at %.8s, and its clone in %s.", b.name.CloneURL(), d.branch, d.tip, b.place.Path)
	return &bootstrapped{out, b.name.URL("", 0), b.name.CloneURL(), cmp.Or(typed, in.Name), b.place.Path}, nil
}

// prepare checks all that is left to do, and has it admitted.
func (b *founding) prepare(ctx context.Context) error {
	in := b.in
	in.Branch = cmp.Or(strings.TrimSpace(in.Branch), "main")
	if err := checkout.CheckBranch("initial_branch", in.Branch); err != nil {
		return err
	}
	me, err := b.f.Me()
	if err != nil {
		return err
	}
	if b.create, err = repos.Create(ctx, b.f, me, &in.CreateInput); err != nil {
		return err
	}
	owner := b.create.Msgs[0].(*pb.MsgCreateRepository).Owner
	b.name, in.Path = forge.Repo{Owner: b.f.Node.Name(ctx, owner), Name: in.Name}, cmp.Or(strings.TrimSpace(in.Path), in.Name)
	if b.place, err = checkout.Site(ctx, b.f, &in.Path); err != nil {
		return err
	}
	if err := cmp.Or(b.findClone(ctx), b.checkOwner(ctx, me, owner)); err != nil {
		return err
	}
	if err := b.findRepository(ctx); err != nil {
		return err
	}
	var r tx.Request
	if b.create != nil {
		r.Msgs = b.create.Msgs
	}
	if b.clone == nil || b.clone.Repo.Head(ctx) == "" {
		b.files = b.firstFiles()
		r.Work = append(r.Work, fmt.Sprintf("Make a first commit in %s, with %s", b.place.Path, listed(checkout.EditedPaths(b.files))))
	} else if b.create == nil {
		return nil // the push answers for itself
	}
	r.Work = append(r.Work, fmt.Sprintf("Push %s to %s", in.Branch, b.name.CloneURL()))
	return admit(ctx, b.f, r)
}

// findClone accepts a vacant folder, or a repository whose origin is this one.
func (b *founding) findClone(ctx context.Context) error {
	taken := b.place.Vacant()
	if taken == nil {
		return nil
	}
	c, err := b.place.Open(ctx)
	if err != nil || c.Repo.Top != b.place.Path || !strings.EqualFold(c.Config.Get("remote.origin.url"), b.name.CloneURL()) || c.Repo.Branch(ctx) != b.in.Branch {
		return taken
	}
	b.clone = c
	return nil
}

func (b *founding) checkOwner(ctx context.Context, me, owner string) error {
	if _, err := b.f.Node.User(ctx, me); err != nil || owner == me {
		return err
	}
	role, err := b.f.Node.Role(ctx, &pb.Repository{Owner: &pb.RepositoryOwner{Id: owner, Type: pb.OwnerType_DAO}}, me)
	if node.IsNotFound(err) || err == nil && role != pb.RepositoryCollaborator_ADMIN {
		return op.Errorf(node.Denied, "%s is neither you nor a DAO that you belong to", b.name.Owner)
	}
	return err
}

// findRepository accepts one that the chain lacks or has empty, or that has its clone here.
func (b *founding) findRepository(ctx context.Context) error {
	repo, err := b.f.Node.Repository(ctx, b.name.Owner, b.name.Name)
	if node.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	b.create = nil
	if b.in.AllowForking && !repo.AllowForking {
		b.f.Op.Notify("It existed already, so forking stays off; 'git gitopia repo forking --allow' (toggle_repository_forking) turns it on.")
	}
	branches, err := b.f.Node.Branches(repo)(ctx, 0, 1)
	if len(branches) > 0 && (b.clone == nil || b.clone.Repo.Head(ctx) == "") {
		return op.Errorf(op.Conflict, "%s exists, and is not empty", &b.name).Hintf("'git gitopia repo clone' (git_clone) clones it")
	}
	return err
}

func (b *founding) firstFiles() (files []checkout.Edit) {
	in := b.in
	if in.Readme {
		about, _ := secret.Mask(in.Description)
		files = append(files, checkout.Edit{Path: "README.md", Content: new(strings.TrimSpace("# "+in.Name+"\n\n"+text.MarkdownLine(about)) + "\n")})
	}
	if in.Gitignore == nil && in.Template != "" || in.Gitignore != nil && *in.Gitignore {
		content, known := gitignore(in.Template)
		if !known {
			b.f.Op.Notify("There is no template %.40q, so the .gitignore is the generic one.", in.Template)
		}
		files = append(files, checkout.Edit{Path: ".gitignore", Content: &content})
	}
	return files
}

func (b *founding) run(ctx context.Context) (*delivery, error) {
	if !b.f.Op.DryRun {
		if err := b.found(ctx); err != nil {
			return nil, err
		}
	}
	d, err := newDelivery(ctx, b.f, b.clone, "initial_branch", &b.in.Branch, "")
	if err != nil {
		return nil, err
	}
	return d, d.push(ctx)
}

// found makes the folder first, so that the chain gets nothing if that cannot be done.
func (b *founding) found(ctx context.Context) error {
	undo, err := b.place.Make()
	if err != nil {
		return err
	}
	if b.create != nil {
		if _, err := b.f.Send(ctx, b.create.Request); err != nil {
			undo()
			return err
		}
		b.did("created " + b.name.CloneURL())
	}
	if b.clone == nil {
		g := git.Runner{Dir: b.place.Path, Env: []string{"GIT_DEFAULT_HASH=sha1"}} // the only one that providers take
		for _, args := range [][]string{{"init", "--quiet", "--initial-branch=" + b.in.Branch}, {"remote", "add", "origin", b.name.CloneURL()}} {
			if _, err := g.Output(ctx, args...); err != nil {
				return err
			}
		}
		if b.clone, err = b.place.Open(ctx); err != nil {
			return err
		}
		b.did("made " + b.place.Path)
	}
	if b.clone.Repo.Head(ctx) != "" {
		return nil
	}
	if err := b.clone.RecordFirst(ctx, "Initial commit", b.files); err != nil {
		return err
	}
	b.did(fmt.Sprintf("committed %.8s", b.clone.Repo.Head(ctx)))
	return nil
}
