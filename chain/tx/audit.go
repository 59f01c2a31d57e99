package tx

import (
	"log/slog"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// entry is one step of a transaction, as the audit log has it.
type entry struct {
	Status string `json:"-"`
	ledger.Signer
	Hash     string   `json:"tx_hash,omitempty"`
	Hold     string   `json:"pending_id,omitempty"`
	Height   int64    `json:"height,omitempty"`
	Fee      string   `json:"fee,omitempty"`
	Granter  string   `json:"fee_granter,omitempty"`
	Amount   string   `json:"amount,omitempty"`
	Risks    []string `json:"risks,omitempty"`
	Messages []string `json:"messages,omitempty"`
	Cause    string   `json:"cause,omitempty"`
}

// record adds an entry to the audit log and, on a server, to its own log.
func (c *Call) record(e entry) error {
	if !c.AtTerminal {
		slog.Info("transaction", "audit", true, "tool", c.Op.Op.Name(), "status", e.Status, "success", e.Status == "confirmed",
			"wallet_address", e.Wallet, "tx_hash", e.Hash, "pending_id", e.Hold, "fee", e.Fee, "amount", e.Amount)
	}
	log, err := c.audit()
	if err != nil {
		return err
	}
	body, err := op.Marshal(e)
	if err != nil {
		return err
	}
	return log.Append(audit.Event{Kind: "chain_transaction", Tool: c.Op.Op.Name(), Client: c.Op.Client, Status: e.Status, Request: body})
}
