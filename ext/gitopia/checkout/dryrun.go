package checkout

import "gcc-toolkit/chain/tx"

// Rehearsal is how an operation that writes only here ends under a dry run.
func Rehearsal(steps ...string) error {
	return &tx.Rehearsal{Messages: steps, Unsimulated: "it would change only local files"}
}
