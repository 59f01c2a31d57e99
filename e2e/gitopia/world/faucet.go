package world

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	feegrantv1 "cosmossdk.io/api/cosmos/feegrant/v1beta1"

	"gcc-toolkit/e2e/gitopia/direct"
)

// Allowance is the ulore of fees that the faucet grants.
const Allowance = 1 * LORE

// Faucet stands in for Gitopia's. It takes a POST of {"address": ...} and answers
// 200 once a real fee allowance is in a block, or 400 if the address has one.
type Faucet struct {
	URL, Granter string

	bank                 *direct.Account
	calls, delay, status atomic.Int64
	late                 sync.WaitGroup
	ctx                  context.Context
}

func (w *World) newFaucet() *Faucet {
	ctx, cancel := context.WithCancel(context.Background())
	f := &Faucet{bank: w.network.bank, Granter: w.network.bank.Address, ctx: ctx}
	server := httptest.NewServer(http.HandlerFunc(f.serve))
	f.URL = server.URL
	w.t.Cleanup(func() {
		cancel()
		server.Close()
		f.late.Wait()
	})
	return f
}

// Calls returns the number of requests, of any kind.
func (f *Faucet) Calls() int { return int(f.calls.Load()) }

// Delay makes the faucet answer 200 at once, and send each grant that much later.
func (f *Faucet) Delay(d time.Duration) { f.delay.Store(int64(d)) }

// Answer makes the faucet reply with an HTTP status and grant nothing. Zero mends it.
func (f *Faucet) Answer(status int) { f.status.Store(int64(status)) }

// Grant gives an address the allowance without a request.
func (f *Faucet) Grant(address string) error {
	allowance := direct.Pack(&feegrantv1.BasicAllowance{SpendLimit: direct.Ulore(Allowance)})
	_, err := f.bank.Send(f.ctx, &feegrantv1.MsgGrantAllowance{Granter: f.Granter, Grantee: address, Allowance: allowance})
	return err
}

func (f *Faucet) serve(w http.ResponseWriter, r *http.Request) {
	f.calls.Add(1)
	var request struct{ Address string }
	switch status, delay := int(f.status.Load()), time.Duration(f.delay.Load()); {
	case status != 0:
		http.Error(w, http.StatusText(status), status)
	case r.Method != http.MethodPost || json.NewDecoder(r.Body).Decode(&request) != nil:
		http.Error(w, "expected a POST of JSON", http.StatusBadRequest)
	case delay > 0:
		f.late.Go(func() {
			select {
			case <-time.After(delay):
				_ = f.Grant(request.Address) // the client has had its answer
			case <-f.ctx.Done():
			}
		})
	default:
		if err := f.Grant(request.Address); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	}
}
