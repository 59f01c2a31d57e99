package tx

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/chain/coin"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/op"
)

// The codes of the policy's refusals.
const (
	OverCap     op.Code = "FEE_CAP_EXCEEDED"
	NotApproved op.Code = "APPROVAL_ERROR"
)

// verdict is what the policy makes of a request.
type verdict struct {
	held  bool
	risks []string     // those for which it needs a person
	hold  *ledger.Hold // that it uses up
	spent coin.Coins   // of the allowance
}

// decide measures a request and, if the policy lets it pass, acts on it, all
// under the ledger's lock. A person is asked, where one must be, outside it.
func (c *Call) decide(ctx context.Context, d *draft, measure func(context.Context, *draft, ledger.Usage) error, act func(*verdict) error) error {
	for {
		err := c.decideOnce(ctx, d, measure, act)
		if held, ok := errors.AsType[*Held](err); ok {
			err = c.ask(ctx, held)
		} else if errors.Is(err, wallet.ErrLocked) {
			_, err = c.Unlocked()
		} else {
			return err
		}
		if err != nil {
			return err
		}
	}
}

func (c *Call) decideOnce(ctx context.Context, d *draft, measure func(context.Context, *draft, ledger.Usage) error, act func(*verdict) error) error {
	if !c.Op.DryRun {
		unlock, err := c.Ledger.Lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
	}
	if err := c.checkRate(d.signer); err != nil {
		return err
	}
	used, err := c.Ledger.Usage(d.signer)
	if err == nil {
		err = measure(ctx, d, used)
	}
	if err != nil {
		return err
	}
	v, err := c.judge(d, used)
	switch {
	case err != nil:
		return err
	case c.Op.DryRun:
		return d.rehearsal(v, "")
	case !v.held && d.wallet.Locked():
		return wallet.ErrLocked
	}
	if v.hold != nil {
		if err := c.Ledger.Take(v.hold); err != nil {
			return err
		}
		c.Releasing = nil
		if v.held && (v.hold.Digest != d.digest || !slices.Equal(v.hold.Risks, v.risks)) {
			c.Op.Notify("This has changed since it was held as %.8s, so that approval does not count. Read it again before you approve it.", v.hold.ID)
		}
	}
	if v.held {
		return c.hold(d, v)
	}
	if c.admitted = true; v.hold != nil {
		c.cleared = append(c.cleared, v.hold.Risks...)
	}
	return act(v)
}

// judge applies the policy. It changes nothing.
func (c *Call) judge(d *draft, used ledger.Usage) (*verdict, error) {
	v := &verdict{hold: c.Releasing}
	held, err := c.Ledger.Held()
	for _, h := range held {
		if v.hold == nil && h.Approved && h.Signer == d.signer && h.Digest == d.digest {
			v.hold = h
		}
	}
	cleared, approved := slices.Clone(c.cleared), v.hold != nil && d.matches(v.hold)
	if approved {
		cleared = append(cleared, v.hold.Risks...)
	}
	var open []Risk
	for _, risk := range d.risks {
		if i := slices.Index(cleared, risk.Text); i >= 0 {
			cleared = slices.Delete(cleared, i, i+1)
		} else {
			open = append(open, risk)
		}
	}
	allowance := c.Config.Allowance
	allowed := !allowance.IsZero() && !used.Spent.Add(total(open)).Exceeds(allowance) &&
		!slices.ContainsFunc(open, func(r Risk) bool { return r.Control })
	if len(open) > 0 && !allowed {
		v.held, v.risks = true, Texts(d.risks)
	}
	switch {
	case v.hold != nil && !approved: // it is no longer what was shown
		v.held = true
	case c.Config.ApprovalMode && !c.admitted && !approved, d.wallet != nil && d.wallet.Locked() && !c.AtTerminal:
		v.held = true
	}
	v.spent = total(open)
	return v, err
}

// checkRate lets the later steps of a call pass, so that none is left half done.
func (c *Call) checkRate(by ledger.Signer) error {
	for _, limit := range []struct {
		count int
		span  time.Duration
		per   string
	}{{c.Config.PerHour, time.Hour, "hour"}, {c.Config.PerMinute, time.Minute, "minute"}} {
		if limit.count == 0 || c.admitted || c.Op.DryRun {
			continue
		}
		wait, err := c.Ledger.Wait(by, limit.count, limit.span)
		if err != nil {
			return err
		}
		if wait > 0 {
			return op.Errorf(op.RateLimited, "the limit of %d transactions per %s is reached", limit.count, limit.per).
				Hintf("try again in %.0f s; CHAIN_TX_PER_%s sets it", math.Ceil(wait.Seconds()), strings.ToUpper(limit.per)).RetryAfter(wait)
		}
	}
	return nil
}
