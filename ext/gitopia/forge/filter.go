package forge

import (
	"cmp"
	"context"
	"strings"

	"gcc-toolkit/chain/pb"
	"gcc-toolkit/core/op"
)

// Filter is what the lists of issues and of pull requests can both be narrowed by.
type Filter struct {
	Author   string   `json:"author" cli:"--author -A" usage:"only this person's; @me for your own"`
	Assignee string   `json:"assignee" cli:"--assignee -a" usage:"only those assigned to this person"`
	Labels   []string `json:"labels" cli:"--label, -l" items:"integer,string" usage:"only those with all of these labels"`
	Search   string   `json:"search" cli:"--search -S" help:"part of the title"`
	After    string   `json:"updated_after" usage:"only those changed after this date"`
	Before   string   `json:"updated_before" usage:"only those changed before this date"`
	Oldest   bool     `json:"oldest_first" usage:"list the oldest first"`
}

// Options returns a filter in the chain's terms.
func (f *Forge) Options(ctx context.Context, repo *pb.Repository, state string, in Filter) (*pb.IssueOptions, error) {
	o := &pb.IssueOptions{State: strings.ToUpper(state), Search: in.Search}
	if in.Oldest {
		o.Sort = "ASC"
	}
	var errs [5]error
	o.CreatedBy, errs[0] = f.Person(ctx, in.Author)
	o.Assignee, errs[1] = f.Person(ctx, in.Assignee)
	o.LabelIds, errs[2] = Labels(repo, in.Labels)
	o.UpdatedAfter, errs[3] = Moment("updated_after", in.After)
	o.UpdatedBefore, errs[4] = Moment("updated_before", in.Before)
	return o, cmp.Or(errs[:]...)
}

// Moment reads a date, or Unix seconds. Nothing gives 0.
func Moment(field, typed string) (int64, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" || typed == "0" {
		return 0, nil
	}
	t, err := op.ParseTime(field, typed)
	return t.Unix(), err
}
