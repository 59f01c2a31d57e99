// Package wire holds the messages of Gitopia's protocol that tests need and the
// client does not. One that the client comes to need moves to chain/pb.
package wire

import "strconv"

//go:generate go run gcc-toolkit/scripts/protogen -root ../../.. e2e/gitopia/wire

// Denom is the chain's coin.
const Denom = "ulore"

// Charge returns the ulore that an owner pays to go from one amount of stored
// bytes to another: the price of each whole gigabyte added beyond the free quota.
func (p *Params) Charge(from, to uint64) int64 {
	pricePerGB, _ := strconv.ParseInt(p.StoragePricePerGb.GetAmount(), 10, 64)
	from = max(from, p.FreeStorageMb<<20)
	if to <= from {
		return 0
	}
	return int64((to-from)>>30) * pricePerGB
}
