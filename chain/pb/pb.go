// Package pb holds the part of Gitopia's protocol that the toolkit uses. The
// messages of the Cosmos SDK itself come from cosmossdk.io/api.
package pb

//go:generate go run gcc-toolkit/scripts/protogen -root ../.. chain/pb chain/pb/storage

// Address returns the form in which most messages name the repository.
func (r *Repository) Address() *RepositoryId {
	return &RepositoryId{Id: r.GetOwner().GetId(), Name: r.GetName()}
}

// Numbers returns the numbers that links lead to.
func Numbers(links []*Link) []uint64 {
	numbers := make([]uint64, len(links))
	for i, link := range links {
		numbers[i] = link.GetIid()
	}
	return numbers
}

// IsOpen reports whether the bounty's coins are still in escrow.
func (b *Bounty) IsOpen() bool { return b.GetState() == BountyState_BOUNTY_STATE_SRCDEBITTED }

// Pays reports whether merging a linked pull request by author pays the issue's
// bounties. Any other merge succeeds too, and pays nothing.
func (i *Issue) Pays(author string) bool {
	return i.GetState() == Issue_OPEN && len(i.GetAssignees()) == 1 && i.Assignees[0] == author
}
