package browse

import (
	"cmp"
	"context"
	"fmt"

	"gcc-toolkit/chain/provider"
	"gcc-toolkit/chain/transport"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
	"gcc-toolkit/ext/gitopia/pulls"
)

// patchForModel is how much of one file's patch a model is given.
const patchForModel = 24 << 10

type diffInput struct {
	pulls.Ref
	forge.Paging
}

type change struct {
	Name      string   `json:"file_name"`
	Type      []string `json:"type"`
	Additions int      `json:"additions"`
	Deletions int      `json:"deletions"`
	Patch     string   `json:"patch"`
	Omitted   int      `json:"omitted_bytes,omitempty"`

	exact bool
}

func (c *change) Show(p *op.Page, _ forge.Names) { document(p, c.Patch, c.exact) }

type diff struct {
	Number    uint64    `json:"pull_iid"`
	Head      string    `json:"head_branch"`
	Base      string    `json:"base_branch"`
	HeadSHA   string    `json:"head_sha"`
	Total     int       `json:"total_files"`
	Additions int       `json:"total_additions"`
	Deletions int       `json:"total_deletions"`
	Files     []*change `json:"files"`
}

func (d *diff) Show(p *op.Page, names forge.Names) {
	for _, c := range d.Files {
		c.Show(p, names)
	}
}

var diffOp = forge.New(op.Spec{
	Command:  "pr diff",
	Tool:     "get_pull_request_diff",
	Summary:  "Show a pull request's changes, file by file.",
	Doc:      "The changes are those since the head parted from the base. The command shows up to 1,000 files at a time, and the tool 50.",
	Examples: []string{"pr diff 1"},
	Paged:    true,
}, func(ctx context.Context, f *forge.Forge, in *diffInput) (op.Result, error) {
	repo, pull, err := in.Find(ctx, f)
	if err != nil {
		return nil, err
	}
	remote := transport.NewRemote(f.Call, repo)
	tips, err := remote.Compare(ctx, pull)
	if err != nil {
		return nil, err
	}
	out := &diff{Number: pull.Iid, Head: pull.GetHead().GetBranch(), Base: pull.GetBase().GetBranch(), HeadSHA: tips.Head}
	list := forge.List[provider.Change, *change]{Of: "files", Usual: 50}
	list.Page = func(ctx context.Context, offset, limit uint64) ([]provider.Change, error) {
		found, err := provider.From(ctx, remote.Providers, func(p *provider.Provider) (*provider.Diff, error) { return p.Diff(ctx, tips, offset, limit) })
		if err != nil {
			return nil, err
		}
		out.Total, out.Additions, out.Deletions = found.Files, found.Stat.Addition, found.Stat.Deletion
		return found.Changes, nil
	}
	list.View = func(c provider.Change) (*change, error) {
		view := &change{c.Name, op.NonNil(c.Type), c.Stat.Addition, c.Stat.Deletion, c.Patch, 0, redirected(f.Op)}
		if f.Op.Terminal == nil && len(c.Patch) > patchForModel {
			view.Patch, view.Omitted = text.Clip(c.Patch, patchForModel), len(c.Patch)-patchForModel
		}
		return view, nil
	}
	if f.Op.Terminal != nil {
		in.Limit = cmp.Or(in.Limit, 1000)
	}
	files, err := list.Read(ctx, f, in.Paging)
	if err != nil {
		return nil, err
	}
	out.Files = files.Data
	reply := forge.One(ctx, f, out, "Pull request %d changes %s.", pull.Iid, text.Count(out.Total, "file", "files"))
	if reply.Next = files.Next; reply.Next != "" {
		reply.Message += " " + files.Message
	}
	for _, c := range out.Files {
		if c.Omitted > 0 {
			reply.Message += fmt.Sprintf(" The patch of %.200q is cut: read the file with get_file_contents, or in a clone.", c.Name)
		}
	}
	return reply, nil
})
