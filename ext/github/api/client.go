// Package api talks to GitHub with the user's gh login, within its limits.
//
// go-gh supplies the login and the settings. Its HTTP client is not used,
// because it rewrites control characters in replies, so that a description that
// was read and written back would change.
package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

const (
	requestTime = 30 * time.Second
	maxWait     = 45 * time.Second // for rate limits, in one request; an MCP client gives up at 60
	maxAttempts = 3
	firstPause  = 500 * time.Millisecond
	maxReply    = 64 << 20
	maxCached   = 256
)

// Shared is what the clients of one process have in common.
type Shared struct {
	once   sync.Once
	http   *http.Client
	mu     sync.Mutex
	cached map[string]*reply // by token and address
}

// Client is signed in to one host.
type Client struct {
	*Shared
	host, token   string
	rest, graphQL string
}

// Client returns a client for a host.
func (s *Shared) Client(host string) (*Client, error) {
	token, _ := auth.TokenForHost(host)
	if token == "" {
		return nil, op.Errorf(runner.Unauthorized, "gh is not signed in to %s", host).Hintf("run 'gh auth login --hostname %s'", host)
	}
	s.once.Do(func() { s.http = &http.Client{Transport: transport()} })
	root := "https://api." + host + "/"
	switch {
	case auth.IsEnterprise(host):
		return &Client{s, host, token, "https://" + host + "/api/v3/", "https://" + host + "/api/graphql"}, nil
	case host == "github.localhost":
		root = "http://api." + host + "/"
	}
	return &Client{s, host, token, root, root + "graphql"}, nil
}

// transport follows gh's http_unix_socket setting, which takes plain HTTP.
func transport() http.RoundTripper {
	settings, err := config.Read(nil)
	if err != nil {
		return http.DefaultTransport
	}
	socket, _ := settings.Get([]string{"http_unix_socket"})
	if socket == "" {
		return http.DefaultTransport
	}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	return &http.Transport{DialContext: dial, DialTLSContext: dial}
}

// reply is a whole answer.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// open sends one request. The caller closes the body.
func (c *Client) open(ctx context.Context, method, address string, body []byte, etag string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if home, _ := url.Parse(c.rest); request.URL.Host != home.Host || request.URL.Scheme != home.Scheme {
		return nil, fmt.Errorf("%s linked to another host, %s", c.host, request.URL.Host)
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + c.token}, "User-Agent": {"gh-gcc"}, "Content-Type": {"application/json"},
		"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {"2022-11-28"},
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	return c.http.Do(request)
}

// exchange sends one request, and answers a GET from the cache if GitHub says
// that nothing changed, which costs no quota.
func (c *Client) exchange(ctx context.Context, method, address string, body []byte) (*reply, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	key, etag := c.token+" "+method+" "+address, ""
	c.mu.Lock()
	known := c.cached[key]
	c.mu.Unlock()
	if known != nil {
		etag = known.header.Get("ETag")
	}
	response, err := c.open(ctx, method, address, body, etag)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified && known != nil {
		return known, nil
	}
	r := &reply{status: response.StatusCode, header: response.Header}
	if r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil {
		return nil, err
	}
	if method == http.MethodGet && r.status == http.StatusOK {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.cached == nil || len(c.cached) == maxCached {
			c.cached = map[string]*reply{}
		}
		c.cached[key] = r
	}
	return r, nil
}

// send waits out short rate limits, under which nothing was done, and tries a
// repeatable request again after a passing failure. It returns the last reply,
// if there was one, even with an error.
func (c *Client) send(ctx context.Context, method, address string, in any, repeatable bool) (*reply, error) {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return nil, err
		}
	}
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		r, err := c.exchange(ctx, method, address, body)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failure, pause := c.judge(r, err), firstPause<<(attempt-1)
		switch {
		case failure == nil:
			return r, nil
		case failure.Code == op.RateLimited:
			pause = r.limitWait()
			if waited += pause; waited > maxWait || attempt == maxAttempts {
				return nil, failure.RetryAfter(pause)
			}
		case failure.Code != runner.Unavailable || !repeatable || attempt == maxAttempts:
			return r, failure
		}
		if err := op.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}
