package tx

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"gcc-toolkit/chain/node"
	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

const publicFaucet = "https://faucet.gitopia.com/"

// ClaimGrant has the faucet pay an address's fees, unless it does already, and
// waits until the chain knows of it.
func (s *Sender) ClaimGrant(ctx context.Context, addr string) error {
	s.funding.Lock()
	defer s.funding.Unlock()
	ctx, cancel := context.WithTimeout(ctx, s.Config.TxTimeout)
	defer cancel()
	granted, err := s.Node.HasGrant(ctx, s.Config.FeeGranter, addr)
	if err == nil && !granted {
		err = s.askFaucet(ctx, addr)
	}
	for err == nil && !granted {
		time.Sleep(2 * pollEvery)
		if granted, err = s.Node.HasGrant(ctx, s.Config.FeeGranter, addr); err != nil && ctx.Err() != nil {
			return op.Errorf(op.Timeout, "the faucet agreed, but no grant from %s has reached the chain", s.Config.FeeGranter).
				Hintf("try again, or check that GITOPIA_FEE_GRANTER is the faucet's address")
		}
	}
	return err
}

func (s *Sender) askFaucet(ctx context.Context, addr string) error {
	url := s.Config.Faucet
	chain, err := s.Node.ChainID(ctx)
	if url == "" && chain == node.Mainnet && !s.Node.IsLocal() {
		url = publicFaucet
	}
	switch {
	case err != nil:
		return err
	case url == "" || s.Config.FeeGranter == "":
		return op.Errorf(Unfunded, "no faucet is known for the chain %s", chain).Hintf("set GITOPIA_FAUCET_URL and GITOPIA_FEE_GRANTER")
	}
	ctx, cancel := context.WithTimeout(ctx, s.Config.Timeout)
	defer cancel()
	body, _ := json.Marshal(map[string]string{"address": addr}) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return op.Errorf(node.Unavailable, "the faucet cannot be reached: %v", err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(reply.Body, 200))
		return op.Errorf(Unfunded, "the faucet answered %s: %s", reply.Status, text.Line(strings.TrimSpace(string(reason))))
	}
	return nil
}
