package repos

import (
	"context"
	"strings"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
	"gcc-toolkit/ext/gitopia/forge"
)

type label struct {
	ID          uint64 `json:"id"`
	Name        string `json:"name"`
	Color       string `json:"color"`
	Description string `json:"description"`
}

func (l *label) Show(p *op.Page, _ forge.Names) {
	p.Line("%d\t%s\t%s\t%s", l.ID, op.Name.Of(text.Line(l.Name)), text.Line(l.Color), text.Line(l.Description))
}

var labelsOp = listing(
	op.Spec{Command: "label list", Tool: "list_labels", Summary: "List a repository's labels."},
	forge.List[*pb.RepositoryLabel, *label]{Of: "labels", Usual: 200, View: func(l *pb.RepositoryLabel) (*label, error) {
		return &label{l.Id, l.Name, l.Color, l.Description}, nil
	}},
	func(_ *node.Client, repo *pb.Repository) node.Page[*pb.RepositoryLabel] {
		return node.PageOf(repo.Labels)
	},
)

type labelInput struct {
	forge.Repo
	Label       string `json:"label_name" cli:"LABEL" required:"true" usage:"its name"`
	Color       string `json:"color" cli:"--color -c" default:"#808080" usage:"its colour"`
	Description string `json:"description" cli:"--description -d" usage:"what it means"`
}

type labelled struct {
	forge.Sent
	ID uint64 `json:"label_id"`
}

var labelOp = forge.Write(op.Spec{
	Command:  "label create",
	Tool:     "create_label",
	Summary:  "Define a label.",
	Examples: []string{`label create bug --color "#d73a4a"`},
}, func(ctx context.Context, f *forge.Forge, me string, in *labelInput) (*forge.Plan, error) {
	repo, err := f.Locate(ctx, &in.Repo)
	name := strings.TrimSpace(in.Label)
	return forge.Sending(func(r *tx.Receipt) (op.Result, error) {
		var made pb.MsgCreateRepositoryLabelResponse
		err := r.Decode(&made)
		return &labelled{forge.Confirmed(r, "Created label %d, %s.", made.Id, name), made.Id}, err
	}, &pb.MsgCreateRepositoryLabel{Creator: me, RepositoryId: repo, Name: name, Color: in.Color, Description: in.Description}), err
})

type unlabelInput struct {
	forge.Repo
	Label string `json:"label_id" cli:"LABEL" required:"true" type:"integer,string" usage:"its name or id"`
}

var unlabelOp = forge.Write(op.Spec{
	Command:     "label delete",
	Tool:        "delete_label",
	Summary:     "Delete a label.",
	Examples:    []string{"label delete bug"},
	Destructive: true,
}, func(ctx context.Context, f *forge.Forge, me string, in *unlabelInput) (*forge.Plan, error) {
	repo, err := f.Repository(ctx, &in.Repo)
	if err != nil {
		return nil, err
	}
	ids, err := forge.Labels(repo, []string{in.Label})
	if err != nil {
		return nil, err
	}
	return forge.Sending(forge.Saying("Deleted the label %s.", forge.LabelNames(repo, ids)[0]),
		&pb.MsgDeleteRepositoryLabel{Creator: me, RepositoryId: repo.Address(), LabelId: ids[0]}), nil
})
