package github

import (
	"context"

	"gcc-toolkit/ext/github/api"
)

const repoQuery = `query($owner: String!, $name: String!) {
	repository(owner: $owner, name: $name) { defaultBranchRef { name } viewerDefaultMergeMethod parent { url } }
}`

type repoFacts struct {
	DefaultBranchRef         struct{ Name string }
	ViewerDefaultMergeMethod string
	Parent                   struct{ URL string }
}

func (p *place) facts(ctx context.Context) (repoFacts, error) {
	var data struct{ Repository repoFacts }
	err := p.GraphQL(ctx, repoQuery, p.base.variables(api.Variables{}), &data)
	return data.Repository, err
}
