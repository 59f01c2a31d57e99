package serve

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	mcpauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"gcc-toolkit/core/auth"
)

const (
	endpointPath = "/mcp"
	healthPath   = "/healthz"

	maxHeaderBytes = 32 << 10
	idleTimeout    = 2 * time.Minute
)

// front is the server as HTTP clients meet it.
type front struct {
	*Server
	settings HTTPSettings
	auth     *auth.Authenticator
	gate     gate
	sdk      http.Handler
	sessions sessions

	// calls is the parent of every call's context. Each call shares running.
	calls   context.Context
	running sync.RWMutex
	// large holds the buffers for large bodies that are not in use.
	large chan *bytes.Buffer

	// Strangers can send any number of requests, and must not fill the logs.
	strangers *rate.Limiter
	skipped   atomic.Int64
}

// HTTP serves clients until ctx ends, and then finishes the calls in flight.
func (s *Server) HTTP(ctx context.Context, listener net.Listener, settings HTTPSettings) error {
	calls, abort := context.WithCancel(context.Background())
	defer abort()
	protocol := s.protocol()
	f := &front{
		Server:   s,
		settings: settings,
		auth:     auth.New(settings.Settings, settings.endpoint()),
		gate:     newGate(settings),
		// Sessions are ours, and so are the checks of Host and of size.
		sdk: mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol },
			&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: settings.MaxBody}),
		calls:     calls,
		large:     make(chan *bytes.Buffer, maxLargeBodies),
		strangers: rate.NewLimiter(1, 60),
	}
	for range maxLargeBodies {
		f.large <- new(bytes.Buffer)
	}
	defer f.sessions.endAll()
	server := &http.Server{
		Handler:        f,
		ReadTimeout:    seconds(settings.ClientTimeout),
		WriteTimeout:   seconds(settings.ClientTimeout),
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	// Calls that outlast the grace are canceled, and their clients are told so.
	grace := seconds(settings.ShutdownTimeout)
	defer time.AfterFunc(grace, abort).Stop()
	patient, cancel := context.WithTimeout(context.Background(), grace+time.Second)
	defer cancel()
	if server.Shutdown(patient) != nil {
		err = errors.Join(err, server.Close())
	}
	f.running.Lock()
	defer f.running.Unlock()
	return err
}

func (f *front) ServeHTTP(response http.ResponseWriter, r *http.Request) {
	w := &replyWriter{ResponseWriter: response, patience: seconds(f.settings.ClientTimeout)}
	if r.URL.Path == healthPath {
		f.health(w)
		return
	}
	if err := f.gate.check(w.Header(), r); err != nil {
		f.turnAway(r, http.StatusForbidden, err)
		writeEnvelope(w, http.StatusForbidden, "FORBIDDEN", err.Error())
		return
	}
	if r.Method == http.MethodOptions {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if f.auth.Metadata != nil && strings.HasPrefix(r.URL.Path, auth.MetadataPath) {
		mcpauth.ProtectedResourceMetadataHandler(f.auth.Metadata).ServeHTTP(w, r)
		return
	}
	client, err := f.auth.Identify(r)
	switch {
	case err != nil:
		f.turnAway(r, http.StatusUnauthorized, err)
		f.challenge(w)
	case strings.TrimSuffix(r.URL.Path, "/") != endpointPath:
		writeEnvelope(w, http.StatusNotFound, "NOT_FOUND", "the MCP endpoint is "+endpointPath)
	case r.Method == http.MethodPost:
		f.post(w, r, client)
	case r.Method != http.MethodDelete:
		w.Header().Set("Allow", "POST, DELETE")
		writeEnvelope(w, http.StatusMethodNotAllowed, "METHOD_NOT_ALLOWED", "this server opens no event stream; POST each message")
	case f.sessions.end(r.Header.Get(sessionHeader), client):
		w.WriteHeader(http.StatusNoContent)
	default:
		writeEnvelope(w, http.StatusNotFound, "NOT_FOUND", "there is no such session")
	}
}

func (f *front) health(w http.ResponseWriter) {
	if f.Policy.Audit != nil && f.Policy.Audit.Failing() {
		writeEnvelope(w, http.StatusServiceUnavailable, "AUDIT_FAILED", "the audit log cannot be written")
		return
	}
	writeJSON(w, http.StatusOK, []byte(`{"status":"ok"}`))
}

// challenge answers every failure to authenticate alike.
func (f *front) challenge(w http.ResponseWriter) {
	if f.auth.Challenge == "" {
		writeEnvelope(w, http.StatusUnauthorized, "UNAUTHORIZED", "the request did not come through the trusted proxy")
		return
	}
	w.Header().Set("WWW-Authenticate", f.auth.Challenge)
	writeJSON(w, http.StatusUnauthorized, []byte(`{"error":"invalid_token","error_description":"a valid bearer token is needed"}`))
}

// turnAway records the refusal of someone who has not authenticated.
func (f *front) turnAway(r *http.Request, status int, reason error) {
	if !f.strangers.Allow() {
		f.skipped.Add(1)
		return
	}
	f.refused(refusal{Reason: reason.Error(), Status: status, Address: r.RemoteAddr, Skipped: f.skipped.Swap(0)})
}
