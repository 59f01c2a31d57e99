// Package provider is a client of Gitopia's storage providers, which hold the
// objects that the chain's refs name. Any of them serves any repository, and
// none is believed about refs.
package provider

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"gcc-toolkit/chain/config"
	"gcc-toolkit/chain/node"
	"gcc-toolkit/chain/pb/storage"
	"gcc-toolkit/core/op"
)

// Provider is one storage provider.
type Provider struct {
	URL     string // without a final slash
	Address string // on the chain; empty for one that only the user's settings name

	chosen  bool // by the user's settings
	timeout time.Duration
}

// GitURL returns where the provider serves a repository by git's smart HTTP.
func (p *Provider) GitURL(repo uint64) string { return fmt.Sprintf("%s/%d.git", p.URL, repo) }

// Failure is a provider's own fault, so that another may do better.
type Failure struct {
	Provider *Provider
	Status   int // of its HTTP reply, if any
	Cause    string
}

// Failf returns a [Failure] of the provider.
func (p *Provider) Failf(format string, args ...any) *Failure {
	return &Failure{Provider: p, Cause: fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Provider.URL + " " + f.Cause }

// Unwrap gives the failure its code.
func (f *Failure) Unwrap() error { return &op.Error{Code: node.Unavailable} }

// Pool finds the providers that answer, for one call.
type Pool struct {
	node   *node.Client
	config *config.Config

	answers chan answer // nil until the first use
	waiting int
	known   []answer
}

type answer struct {
	provider *Provider
	err      error
}

// NewPool returns a pool, which asks nothing until it is used.
func NewPool(n *node.Client, cfg *config.Config) *Pool { return &Pool{node: n, config: cfg} }

// Try runs use with each provider in turn, until it returns anything but a
// [Failure]. The one in the user's settings goes first, and the chain's follow
// in the order in which they prove to be up.
func (pool *Pool) Try(ctx context.Context, use func(*Provider) error) error {
	if pool.answers == nil {
		if err := pool.probe(ctx); err != nil {
			return err
		}
	}
	var causes []string
	for i := 0; i < len(pool.known) || pool.waiting > 0; i++ {
		if i == len(pool.known) {
			pool.known, pool.waiting = append(pool.known, <-pool.answers), pool.waiting-1
		}
		err := pool.known[i].err
		if err == nil {
			err = use(pool.known[i].provider)
		}
		if _, failed := errors.AsType[*Failure](err); !failed {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		causes = append(causes, err.Error())
	}
	if len(causes) == 0 {
		causes = []string{"the chain names none"}
	}
	return op.Errorf(node.Unavailable, "no storage provider could do it: %s", strings.Join(causes, "; ")).
		Hintf("try again, or name a provider in GITOPIA_GIT_SERVER_HOST")
}

func (pool *Pool) probe(ctx context.Context) error {
	const most = 64
	reply, err := pool.node.Storage.ActiveProviders(ctx, &storage.ProvidersRequest{})
	if err != nil {
		return err
	}
	var active []*Provider
	for _, listed := range reply.Providers[:min(most, len(reply.Providers))] {
		// Anyone can register a provider, and none may aim requests at this machine.
		u, err := url.Parse(strings.TrimRight(listed.ApiUrl, "/"))
		if err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" && u.User == nil && u.RawQuery+u.Fragment == "" &&
			(pool.node.IsLocal() || !node.IsLocal(u.Hostname())) {
			active = append(active, &Provider{URL: u.String(), Address: listed.Creator, timeout: pool.config.Timeout})
		}
	}
	if pool.config.Provider != "" {
		chosen := &Provider{URL: pool.config.Provider, chosen: true, timeout: pool.config.Timeout}
		if i := slices.IndexFunc(active, func(p *Provider) bool { return p.URL == chosen.URL }); i >= 0 {
			chosen.Address = active[i].Address
			active = slices.Delete(active, i, i+1)
		}
		pool.known = []answer{{chosen, chosen.health(ctx)}}
	}
	pool.answers, pool.waiting = make(chan answer, len(active)), len(active)
	for _, p := range active {
		go func() { pool.answers <- answer{p, p.health(ctx)} }()
	}
	return nil
}

// From is [Pool.Try] for a read that gives a value.
func From[T any](ctx context.Context, pool *Pool, read func(*Provider) (T, error)) (value T, err error) {
	err = pool.Try(ctx, func(p *Provider) (err error) {
		value, err = read(p)
		return err
	})
	return value, err
}
