package node

import (
	"context"
	"math/big"
	"time"

	base "cosmossdk.io/api/cosmos/base/v1beta1"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/core/op"
)

const (
	storageQueries = "gitopia.gitopia.storage.Query"
	gitopiaQueries = "gitopia.gitopia.gitopia.Query"
)

// Packfile returns the record of a repository's stored objects, or nil if it has none.
func (c *Client) Packfile(ctx context.Context, repo uint64) (*storage.Packfile, error) {
	reply, err := c.Storage.RepositoryPackfile(ctx, &storage.PackfileRequest{RepositoryId: repo})
	return reply.GetPackfile(), unlessMissing(err)
}

func unlessMissing(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}

// Offer is a provider's proposal to store a packfile or an LFS object. It takes
// effect when the user whom it names approves it.
type Offer struct {
	ID       uint64    `json:"id,string"`
	Provider string    `json:"provider"`
	Size     uint64    `json:"size,string"`
	Cid      string    `json:"cid"`
	Expires  time.Time `json:"expires_at"`
	Delete   bool      `json:"delete"`

	OldCid      string `json:"old_cid"` // of the packfile that it replaces
	MergeCommit string `json:"merge_commit_sha"`
	OID         string `json:"oid"` // of an LFS object
}

type storageRequest struct {
	Repository uint64 `json:"repository_id"`
	User       string `json:"user,omitempty"`
}

// PackOffer returns the packfile that waits for a user's approval, or nil. A
// repository has one at most, whoever it is for.
func (c *Client) PackOffer(ctx context.Context, repo uint64, user string) (*Offer, error) {
	var reply struct {
		Offer *Offer `json:"packfile_update_proposal"`
	}
	err := c.ask(ctx, storageQueries, "PackfileUpdateProposal", storageRequest{repo, user}, &reply)
	return reply.Offer, unlessMissing(err)
}

// LFSOffers returns the LFS objects that wait for a user's approval.
func (c *Client) LFSOffers(ctx context.Context, repo uint64, user string) ([]*Offer, error) {
	var reply struct {
		Offers []*Offer `json:"lfs_object_proposals"`
	}
	err := c.ask(ctx, storageQueries, "LFSObjectUpdateProposalsByRepositoryId", storageRequest{repo, user}, &reply)
	return reply.Offers, unlessMissing(err)
}

// LFSObjects returns the ids of the LFS objects that are stored for a repository.
func (c *Client) LFSObjects(ctx context.Context, repo uint64) (map[string]bool, error) {
	var reply struct {
		Objects []struct{ OID string } `json:"lfs_objects"`
	}
	err := c.ask(ctx, storageQueries, "LFSObjectsByRepositoryId", storageRequest{Repository: repo}, &reply)
	stored := map[string]bool{}
	for _, object := range reply.Objects {
		stored[object.OID] = true
	}
	return stored, unlessMissing(err)
}

// StorageCharge returns what an owner pays for storing more, in steps of these
// many bytes. Each step is charged for its whole GiB beyond the free quota.
func (c *Client) StorageCharge(ctx context.Context, owner string, steps ...int64) (coin.Coins, error) {
	var prices struct {
		Params struct {
			Free  int64      `json:"free_storage_mb,string"`
			Price *base.Coin `json:"storage_price_per_gb"`
		}
	}
	if err := c.ask(ctx, storageQueries, "Params", struct{}{}, &prices); err != nil {
		return nil, err
	}
	var usage struct {
		Quota struct {
			Used int64 `json:"storage_used,string"`
		} `json:"user_quota"`
	}
	request := struct {
		Address string `json:"address"`
	}{owner}
	if err := unlessMissing(c.ask(ctx, gitopiaQueries, "UserQuota", request, &usage)); err != nil {
		return nil, err
	}
	used, free, billable, units := usage.Quota.Used, prices.Params.Free<<20, false, int64(0)
	for _, step := range steps {
		if beyond := used + step - max(used, free); beyond > 0 {
			billable, units = true, units+beyond>>30
		} else if step < 0 && used > free {
			billable, units = true, units+1<<34 // the chain's subtraction wraps around
		}
		used += step
	}
	price, priced := new(big.Int).SetString(prices.Params.Price.GetAmount(), 10)
	switch {
	case billable && !priced:
		return nil, op.Errorf(Outdated, "this goes beyond the free storage, and the node names no price for a GiB").Hintf("nothing was paid; upgrade git-gitopia")
	case units == 0 || price.Sign() <= 0:
		return nil, nil
	}
	return coin.New(prices.Params.Price.Denom, price.Mul(price, big.NewInt(units))), nil
}
