// Package pb holds the part of Gitopia's protocol that the toolkit uses. The
// messages of the Cosmos SDK itself come from cosmossdk.io/api.
package pb

//go:generate go run gcc-toolkit/scripts/protogen -root ../.. chain/pb chain/pb/storage
