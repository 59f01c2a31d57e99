package forge

import (
	"encoding/json"
	"fmt"
	"time"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/tx"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

// Pending is a held transaction, as replies show it.
type Pending struct {
	ID          string `json:"pending_id"`
	Tool        string `json:"tool"`
	Detail      string `json:"detail"`
	Wallet      string `json:"wallet"`
	Expires     string `json:"expires_at"`
	NeedsPerson bool   `json:"needs_person"`
}

// NewPending returns the view of a hold.
func NewPending(h *ledger.Hold) Pending {
	return Pending{h.ID, h.Origin.Operation, tx.Detail(h), h.Wallet, h.Expires.Format(time.RFC3339), tx.NeedsPerson(h)}
}

// Held is the result of a write that waits for approval.
type Held struct {
	op.Done
	Required bool `json:"approval_required"`
	Pending
}

func newHeld(h *ledger.Hold) *Held {
	how := "Release it with confirm_transaction, or with"
	if tx.NeedsPerson(h) {
		how = "Only a person can approve it, by running"
	}
	message := fmt.Sprintf("Not sent: it is held for %s. %s: git gitopia tx confirm %s", time.Until(h.Expires).Round(time.Second), how, h.ID)
	return &Held{op.Done{Message: message}, true, NewPending(h)}
}

// Text shows what would be approved, and then how.
func (h *Held) Text(p *op.Page) {
	p.Line("%s", h.Detail)
	p.Line("%s", op.Ident.Of(h.Message))
}

// rehearsed is the result of a write under a dry run.
type rehearsed struct {
	op.Done
	DryRun    bool            `json:"dry_run"`
	Tool      string          `json:"tool"`
	Params    json.RawMessage `json:"params"`
	Messages  []string        `json:"messages"`
	Risks     []string        `json:"risks,omitempty"`
	Held      bool            `json:"would_be_held"`
	Simulated bool            `json:"simulated"`
	Gas       uint64          `json:"gas,omitempty"`
	Fee       string          `json:"fee,omitempty"`
	Granter   string          `json:"fee_granter,omitempty"`
}

func newRehearsed(c *op.Call, r *tx.Rehearsal) *rehearsed {
	out := &rehearsed{DryRun: true, Tool: c.Op.Name(), Params: guard.Echo(c), Messages: r.Messages, Risks: r.Risks, Held: r.Held}
	if r.Unsimulated != "" {
		out.Message = "Dry run: nothing was sent. It was not simulated, as " + r.Unsimulated + "."
	} else {
		out.Message = fmt.Sprintf("Dry run: nothing was sent. The chain would take it, for a fee of %s.", r.Fee)
		out.Simulated, out.Gas, out.Fee, out.Granter = true, r.Gas, r.Fee.String(), r.Granter
	}
	if r.Held {
		out.Message += " It would be held for approval first."
	}
	return out
}

func (r *rehearsed) Text(p *op.Page) {
	p.Line("%s", tx.Detail(&ledger.Hold{Risks: r.Risks, Messages: r.Messages}))
	r.Done.Text(p)
}
