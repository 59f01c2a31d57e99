// Package hub is a stand-in for GitHub, for tests: REST, GraphQL and git over
// HTTP on one loopback port, with state and with faults on demand.
//
// Clients reach it as an HTTP proxy for github.localhost. A user's token is
// their login followed by "-token".
package hub

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Host is the name under which gh speaks plain HTTP.
const Host = "github.localhost"

// Hub is the service. Tests may change its repositories between requests.
type Hub struct {
	// Inspect, if set, sees every exchange that no fault has replaced.
	Inspect func(Exchange)

	t         testing.TB
	dir       string
	server    *httptest.Server
	routes    *http.ServeMux
	mu        sync.Mutex
	repos     map[string]*Repo
	nodes     map[string]any // by GraphQL id
	faults    []*Fault
	exchanges []Exchange
}

// Exchange is one API request and its answer.
type Exchange struct {
	Request     *http.Request
	Body, Reply []byte
	Status      int
}

// Fault replaces the answer to the next request whose method, path and body,
// taken together, contain Match.
type Fault struct {
	Match  string
	Status int
	Header http.Header
	Body   string
	// Applied carries the request out all the same, as when a reply is lost.
	Applied bool
}

// New starts a hub that lasts until the test ends.
func New(t testing.TB) *Hub {
	h := &Hub{t: t, dir: t.TempDir(), repos: map[string]*Repo{}, nodes: map[string]any{}}
	h.routes = h.restRoutes()
	h.server = httptest.NewServer(h)
	t.Cleanup(h.server.Close)
	return h
}

// Env returns the variables that point gh, go-gh and git at the hub, as a user.
// The proxy answers for every host, so that nothing can reach another.
func (h *Hub) Env(user string) []string {
	return []string{
		"GH_HOST=" + Host, "GH_TOKEN=" + user + "-token",
		"HTTP_PROXY=" + h.server.URL, "http_proxy=" + h.server.URL, "HTTPS_PROXY=" + h.server.URL, "https_proxy=" + h.server.URL,
	}
}

// Fail queues faults. Each is used once.
func (h *Hub) Fail(faults ...Fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range faults {
		h.faults = append(h.faults, &f)
	}
}

// Change runs fn between requests, for a change made while a client is at work.
func (h *Hub) Change(fn func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	fn()
}

// Attend is called as "defer h.Attend()()" around a client's run. It orders a
// test's own use of the repositories with the client's requests, which the race
// detector cannot follow through another process.
func (h *Hub) Attend() (done func()) {
	pass := func() { h.Change(func() {}) }
	pass()
	return pass
}

// Drain returns the API exchanges since the last call.
func (h *Hub) Drain() []Exchange {
	h.mu.Lock()
	defer h.mu.Unlock()
	exchanges := h.exchanges
	h.exchanges = nil
	return exchanges
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	path, enterprise := strings.CutPrefix(strings.Replace(r.URL.Path, "/api/graphql", "/api/v3/graphql", 1), "/api/v3")
	switch {
	case enterprise, r.Host == "api."+Host:
		r.URL.Path = path
		h.serveAPI(w, r)
	case r.Host == Host:
		h.serveGit(w, r)
	case r.Host == logHost:
		h.serveLog(w, r)
	default:
		h.t.Errorf("a request went to %s", r.Host)
		http.Error(w, "no such host", http.StatusBadGateway)
	}
}

func (h *Hub) serveAPI(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a request that is cut off fails to decode
	r.Body = io.NopCloser(bytes.NewReader(body))
	fault := h.takeFault(r.Method + " " + r.URL.Path + " " + string(body))
	answer := httptest.NewRecorder()
	answer.Header().Set("Content-Type", "application/json; charset=utf-8")
	switch {
	case fault != nil && !fault.Applied:
	case userOf(r) == "":
		reply(answer, http.StatusUnauthorized, object{"message": "Bad credentials"})
	default:
		h.routes.ServeHTTP(answer, r)
		if h.Inspect != nil {
			h.Inspect(Exchange{r, body, answer.Body.Bytes(), answer.Code})
		}
	}
	status, content := answer.Code, answer.Body.Bytes()
	maps.Copy(w.Header(), answer.Header())
	if fault != nil {
		maps.Copy(w.Header(), fault.Header)
		status, content = fault.Status, []byte(fault.Body)
	} else if r.Method == http.MethodGet && status == http.StatusOK {
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
		if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
			status, content = http.StatusNotModified, nil
		}
	}
	h.exchanges = append(h.exchanges, Exchange{r, body, content, status})
	w.WriteHeader(status)
	_, _ = w.Write(content) // the client may have given up
}

func (h *Hub) takeFault(request string) *Fault {
	i := slices.IndexFunc(h.faults, func(f *Fault) bool { return strings.Contains(request, f.Match) })
	if i < 0 {
		return nil
	}
	fault := h.faults[i]
	h.faults = slices.Delete(h.faults, i, i+1)
	return fault
}

// userOf returns the login that a request's token belongs to, or "".
func userOf(r *http.Request) string {
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if user, ok := strings.CutSuffix(token, "-token"); ok {
		return user
	}
	return ""
}

// object is JSON whose shape the client chooses. In GraphQL a member can be a
// [field] or a [connection], which is resolved only when it is asked for.
type object = map[string]any

func reply(w http.ResponseWriter, status int, value any) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // to a recorder
}
