package tx

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// Held is the error with which a request stops to wait for approval.
type Held struct{ *ledger.Hold }

func (h *Held) Error() string {
	return fmt.Sprintf("this needs approval: run 'git gitopia tx confirm %s'\n%s", h.ID, Detail(h.Hold))
}

// NeedsPerson reports whether no tool can release a hold.
func NeedsPerson(h *ledger.Hold) bool { return len(h.Risks) > 0 || h.Locked }

// Detail says in plain words what approving a hold does.
func Detail(h *ledger.Hold) string {
	var lines []string
	for _, risk := range h.Risks {
		lines = append(lines, risk+".")
	}
	for _, message := range h.Messages {
		lines = append(lines, "- "+message)
	}
	if h.Fee != "" {
		lines = append(lines, "The fee is about "+h.Fee+".")
	}
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n")
}

// Question puts a hold to a person.
func Question(h *ledger.Hold) string {
	return fmt.Sprintf("%s\n\nSign this with the wallet %s, on the chain %s?", Detail(h), h.Wallet, text.Line(h.Chain))
}

func (c *Call) hold(d *draft, v *verdict) error {
	input, err := op.Marshal(c.Op.Input)
	if err != nil {
		return err
	}
	h := &ledger.Hold{
		Signer: d.signer, Digest: d.digest, Terms: d.Terms, Expires: time.Now().Add(c.Config.ApprovalTTL).UTC(),
		Origin: ledger.Origin{Operation: c.Op.Op.Name(), Input: input, Dir: c.Op.Dir, Client: c.Op.Client, Shell: c.Op.Terminal != nil},
		Risks:  v.risks, Messages: d.words(), Locked: d.wallet.Locked(),
	}
	if d.Envelope.Gas > 0 {
		h.Fee = d.Envelope.Fee.String()
	}
	if err := errors.Join(c.Ledger.Hold(h), c.recordHold("held", h)); err != nil {
		return err
	}
	return &Held{h}
}

// ask puts a hold to the person behind an MCP client. It returns nil once they
// have approved it. Without an answer it stays held.
func (c *Call) ask(ctx context.Context, held *Held) error {
	if c.Op.Ask == nil || held.Locked || held.Approved {
		return held
	}
	asking, cancel := context.WithDeadline(ctx, held.Expires)
	defer cancel()
	switch yes, err := c.Op.Ask(asking, held.ID, Question(held.Hold)); {
	case errors.Is(err, op.ErrAsked):
		return err
	case err != nil:
		return held
	case yes:
		return c.Approve(held.Hold)
	}
	return errors.Join(op.Errorf(NotApproved, "the user declined, so it was not sent"), c.Reject(held.Hold))
}

// CanSend returns an error unless the settings lead to a hold's wallet and chain.
// It makes no wallet, which would then stand in the way of the right one.
func (c *Call) CanSend(ctx context.Context, h *ledger.Hold) error {
	chain, err := c.Node.ChainID(ctx)
	if err != nil {
		return err
	}
	mine := "no wallet"
	if w, err := c.Wallet(); err == nil {
		mine = w.Address
	} else if !errors.Is(err, wallet.ErrNone) {
		return err
	}
	if mine != h.Wallet || chain != h.Chain {
		return op.Errorf(node.Denied, "it is held for %s on the chain %s, and these settings lead to %s on %s", h.Wallet, h.Chain, mine, chain).
			Hintf("confirm it with the wallet and endpoints of whoever asked for it; an MCP client may set those for its server")
	}
	return nil
}

// Approve lets the next run of a held request pass, once. The caller has made
// sure that a person asked for it, if it [NeedsPerson].
func (c *Call) Approve(h *ledger.Hold) error {
	if err := c.Ledger.Approve(h); err != nil {
		return err
	}
	return c.recordHold("approved", h)
}

// Reject drops a hold.
func (c *Call) Reject(h *ledger.Hold) error {
	if err := c.Ledger.Take(h); err != nil {
		return err
	}
	return c.recordHold("rejected", h)
}

func (c *Call) recordHold(status string, h *ledger.Hold) error {
	return c.record(entry{Status: status, Signer: h.Signer, Hold: h.ID, Risks: h.Risks, Messages: h.Messages})
}
