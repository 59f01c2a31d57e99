// Package tx is the one way by which anything is written to the chain. A
// request is checked against the chain's rules, simulated, judged by the user's
// policy, signed, recorded, broadcast, awaited and audited, in that order.
package tx

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"gcc-toolkit/chain/address"
	"gcc-toolkit/chain/config"
	"gcc-toolkit/chain/ledger"
	"gcc-toolkit/chain/msg"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/wallet"
	"gcc-toolkit/core/audit"
	"gcc-toolkit/core/op"
)

// Sender is what all of a process's writes share. It opens nothing until needed.
type Sender struct {
	Config *config.Config
	Node   *node.Client
	Ledger *ledger.Ledger

	audit   func() (*audit.Log, error)
	funding sync.Mutex // one request to the faucet serves all who wait

	mu     sync.Mutex
	wallet *wallet.Wallet
}

// NewSender returns the sender for the settings.
func NewSender(cfg *config.Config) *Sender {
	state := filepath.Join(cfg.Home, "state")
	return &Sender{
		Config: cfg, Node: node.New(cfg.Endpoints, cfg.ChainID, cfg.Timeout), Ledger: ledger.New(state),
		audit: sync.OnceValues(func() (*audit.Log, error) {
			log, _, err := audit.Settings{File: filepath.Join(state, "audit.jsonl")}.Log()
			return log, err
		}),
	}
}

// Close closes the connection and the ledger.
func (s *Sender) Close() error { return errors.Join(s.Node.Close(), s.Ledger.Close()) }

// Wallet returns the user's wallet, or [wallet.ErrNone]. It makes none.
func (s *Sender) Wallet() (w *wallet.Wallet, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wallet == nil {
		s.wallet, err = wallet.Load(s.Config.Wallet)
	}
	return s.wallet, err
}

// Request is messages that are to succeed or fail together.
type Request struct {
	Msgs []proto.Message
	// Identity, if set, stands for Msgs where it is asked whether this is the
	// request that was approved, or that an earlier run left unsettled.
	Identity []proto.Message
	// Terms is what was asked for that Identity leaves out, as it was typed. A
	// request on new terms takes the place of the one that is held.
	Terms string
	// Risks are those that the messages do not show, such as a charge for storage.
	Risks []Risk
	// Work tells a person what the messages do not, such as the other steps of a
	// call, whose own messages cannot be made yet.
	Work []string
}

// words says what approving the request lets happen.
func (r *Request) words() []string { return slices.Concat(r.Work, msg.AllWords(r.Msgs)) }

// Known returns the messages by which the request is known again.
func (r *Request) Known() []proto.Message {
	if r.Identity == nil {
		return r.Msgs
	}
	return r.Identity
}

func (r *Request) digest() (string, error) {
	packed, err := msg.Pack(r.Known()...)
	return fmt.Sprintf("%x", sha256.Sum256(flatten(packed))), err
}

func flatten(packed []*anypb.Any) (b []byte) {
	for _, m := range packed {
		b = append(fmt.Appendf(b, "%s %d ", m.TypeUrl, len(m.Value)), m.Value...)
	}
	return b
}

// Call is the writes of one run of one operation. What is approved for one of
// them is approved for its later steps.
type Call struct {
	*Sender
	// Op says whether this is a dry run, and how to reach a person.
	Op *op.Call
	// Releasing is the hold that this call was made to send, if any. See [Call.CanSend].
	Releasing *ledger.Hold
	// AtTerminal says that the call came from the command line, where a passphrase
	// can be asked for.
	AtTerminal bool

	admitted bool     // a request has passed the rate limit and approval mode
	cleared  []string // the risks that have been approved
}

// Nobody is the address that stands in for a wallet which a dry run did not make.
var Nobody = address.Of(make([]byte, 20))

// Address returns the address that will sign. If there is no wallet, this is
// the write that makes one, except under a dry run, which gets [Nobody].
func (c *Call) Address() (string, error) {
	w, err := c.Wallet()
	switch {
	case err == nil:
		return w.Address, nil
	case !errors.Is(err, wallet.ErrNone):
		return "", err
	case c.Op.Frozen:
		return Nobody, nil
	}
	w, advice, err := wallet.Create(c.Config.Wallet)
	if err != nil {
		return "", err
	}
	if advice != "" {
		c.Op.Notify("%s", advice)
	}
	return w.Address, nil
}

// Unlocked returns the wallet, ready to sign.
func (c *Call) Unlocked() (*wallet.Wallet, error) {
	w, err := c.Wallet()
	switch {
	case err != nil || !w.Locked():
		return w, err
	case !c.AtTerminal:
		return nil, op.Errorf(node.Denied, "%v", wallet.ErrLocked).Hintf("a person can run this in a terminal")
	}
	return w, w.Unlock()
}

// draft is a request on its way.
type draft struct {
	Request
	Envelope Envelope
	signer   ledger.Signer
	wallet   *wallet.Wallet
	digest   string
	risks    []Risk
	purse    purse
	final    bool // it is to be sent as it is, so all its risks are known
}

// matches reports whether the request is still what a hold showed. One that
// would no longer pay someone is not.
func (d *draft) matches(h *ledger.Hold) bool {
	gone := func(risk string) bool { return !slices.Contains(Texts(d.risks), risk) }
	return h.Digest == d.digest && (!d.final || !slices.ContainsFunc(h.Risks, gone))
}

func (c *Call) begin(ctx context.Context, r Request) (d *draft, err error) {
	for _, m := range r.Msgs {
		err = cmp.Or(err, msg.Check(m))
	}
	if err != nil {
		return nil, err
	}
	d = &draft{Request: r, Envelope: Envelope{Msgs: r.Msgs}}
	if d.digest, err = r.digest(); err != nil {
		return nil, err
	}
	if d.signer.Chain, err = c.Node.ChainID(ctx); err != nil {
		return nil, err
	}
	if d.signer.Wallet, err = c.Address(); err != nil {
		return nil, err
	}
	if d.Envelope.ChainID = d.signer.Chain; d.signer.Wallet != Nobody {
		d.wallet, err = c.Wallet()
	}
	return d, err
}
