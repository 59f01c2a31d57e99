package daos

import (
	"fmt"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
)

// Rules say what a DAO's members may do only by proposal.
type Rules struct {
	Merges        bool `json:"require_pull_request_proposal"`
	Releases      bool `json:"require_release_proposal"`
	Collaborators bool `json:"require_collaborator_proposal"`
	Deletions     bool `json:"require_repository_deletion_proposal"`
}

var ruleNames = []string{"merges", "releases", "collaborators", "deletions"}

func (r *Rules) switches() []*bool {
	return []*bool{&r.Merges, &r.Releases, &r.Collaborators, &r.Deletions}
}

// UnmarshalText reads the short form, such as "merges,releases".
func (r *Rules) UnmarshalText(text []byte) error {
	for _, word := range op.SplitList(strings.ToLower(string(text))) {
		i := slices.Index(ruleNames, word)
		if i < 0 {
			return fmt.Errorf("must be some of %s, not %.40q", strings.Join(ruleNames, ", "), word)
		}
		*r.switches()[i] = true
	}
	return nil
}

func (r *Rules) String() string {
	var on []string
	for i, required := range r.switches() {
		if *required {
			on = append(on, ruleNames[i])
		}
	}
	return strings.Join(on, ", ")
}
