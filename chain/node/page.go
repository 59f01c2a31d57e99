package node

import (
	"context"

	query "cosmossdk.io/api/cosmos/base/query/v1beta1"
)

const (
	scanSize  = 1000    // the page in which a list is read through
	mostItems = 1 << 20 // of a list that is read whole
)

// Page returns up to limit items of a list, from offset on. Pages go by offset
// because several of the chain's lists lose items when they are read by key.
type Page[T any] func(ctx context.Context, offset, limit uint64) ([]T, error)

// Window is the request for one page.
func Window(offset, limit uint64) *query.PageRequest {
	return &query.PageRequest{Offset: offset, Limit: limit}
}

// PageOf pages through items that are at hand.
func PageOf[T any](items []T) Page[T] {
	return func(_ context.Context, offset, limit uint64) ([]T, error) {
		n := uint64(len(items))
		return items[min(offset, n):min(offset+limit, n)], nil
	}
}

// All reads a list to its end.
func (page Page[T]) All(ctx context.Context) ([]T, error) {
	return page.Where(func(T) bool { return true })(ctx, 0, mostItems)
}

// Where leaves items out of a list for which the chain has no filter.
func (page Page[T]) Where(keep func(T) bool) Page[T] {
	return func(ctx context.Context, offset, limit uint64) (kept []T, _ error) {
		for from := uint64(0); uint64(len(kept)) < offset+limit; from += scanSize {
			items, err := page(ctx, from, scanSize)
			if err != nil {
				return nil, err
			}
			for _, item := range items {
				if keep(item) {
					kept = append(kept, item)
				}
			}
			if len(items) < scanSize {
				break
			}
		}
		return PageOf(kept)(ctx, offset, limit)
	}
}
