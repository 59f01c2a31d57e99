// Package provider stands in for a Gitopia storage provider, on real
// "git http-backend". Tests get theirs from package world.
//
// As a real one does, it keeps a cache of repositories apart from the packs that
// it has pinned, resets the cache's refs to the chain's at each request, leaves
// other refs in place, and reports a push's success before it stores anything.
// Before v6.0.0 a provider stored and merged by itself, and on such a node this
// one does too.
package provider

import (
	"context"
	"errors"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"gcc-toolkit/e2e/gitopia/direct"
)

// Config is what a provider works with.
type Config struct {
	Node    *direct.Node
	Account *direct.Account // registered as a provider
	Dir     string          // for its cache
	Pins    string          // the folder that stands for IPFS, which providers share
	Log     *log.Logger     // for the failures that it tells no client
}

// Provider is a running provider.
type Provider struct {
	URL, Address string

	config  Config
	node    *direct.Node
	server  *httptest.Server
	ctx     context.Context // ends with the provider, and not with a request
	stop    context.CancelFunc
	merges  sync.WaitGroup
	working sync.Mutex // held throughout a request or merge that uses the cache

	mu       sync.Mutex // guards all below
	hooks    map[Step]Hook
	down     bool
	padding  uint64
	requests []Request
}

// Request is an HTTP request that a provider has had.
type Request struct {
	Method, URI string
	Token       string // the Basic password, if any
}

// Start returns a provider that listens on loopback.
func Start(config Config) (*Provider, error) {
	p := &Provider{Address: config.Account.Address, config: config, node: config.Node, hooks: map[Step]Hook{}}
	if err := errors.Join(os.MkdirAll(config.Pins, 0o755), p.writeHooks()); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", p.handle(func(w http.ResponseWriter, _ *http.Request) error {
		if err := p.step(Health, 0); err != nil {
			return err
		}
		_, err := w.Write([]byte("OK"))
		return err
	}))
	mux.HandleFunc("GET /raw/{owner}/{name}/{rest...}", p.alone(p.raw))
	mux.HandleFunc("POST /commits", p.alone(answer(p.commits)))
	mux.HandleFunc("POST /pull/diff", p.alone(answer(p.diff)))
	mux.HandleFunc("POST /pull/commits", p.alone(answer(p.pullCommits)))
	mux.HandleFunc("POST /pull/check", p.alone(answer(p.check)))
	mux.HandleFunc("/", p.alone(p.repositoryRequest))
	p.ctx, p.stop = context.WithCancel(context.Background())
	p.server = httptest.NewUnstartedServer(mux)
	p.server.Config.ErrorLog = config.Log
	p.server.Start()
	p.URL = p.server.URL
	return p, nil
}

// Account returns the account that the provider signs with.
func (p *Provider) Account() *direct.Account { return p.config.Account }

// Close ends the provider and its work.
func (p *Provider) Close() {
	p.stop()
	p.server.CloseClientConnections()
	p.server.Close()
	p.merges.Wait()
}

// Requests returns all that the provider has been asked, in order.
func (p *Provider) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// DropCache leaves the provider with only what is pinned and on the chain.
func (p *Provider) DropCache() error {
	p.working.Lock()
	defer p.working.Unlock()
	return os.RemoveAll(p.cache())
}

func (p *Provider) cache(elem ...string) string {
	return filepath.Join(p.config.Dir, "cache", filepath.Join(elem...))
}

// reply is an error with its own status and text. Any other is a bare 500.
type reply struct {
	status int
	text   string
}

func (r reply) Error() string { return r.text }

func refusal(status int) error { return reply{status, http.StatusText(status)} }

type handler func(http.ResponseWriter, *http.Request) error

func (p *Provider) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, token, _ := r.BasicAuth()
		p.mu.Lock()
		p.requests = append(p.requests, Request{r.Method, r.RequestURI, token})
		down := p.down
		p.mu.Unlock()
		if down {
			panic(http.ErrAbortHandler)
		}
		err := h(w, r)
		if err == nil {
			return
		}
		p.config.Log.Printf("%s %s: %v", r.Method, r.RequestURI, err)
		failure, ok := errors.AsType[reply](err)
		if !ok {
			failure = reply{http.StatusInternalServerError, "Internal server error"}
		}
		http.Error(w, failure.text, failure.status)
	}
}

func (p *Provider) alone(h handler) http.HandlerFunc {
	return p.handle(func(w http.ResponseWriter, r *http.Request) error {
		p.working.Lock()
		defer p.working.Unlock()
		return h(w, r)
	})
}
