package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// cacheFor is how long a revoked token can go on working.
	cacheFor  = 30 * time.Second
	maxCached = 4096
	maxAnswer = 1 << 20
)

// introspector asks the authorization server about tokens (RFC 7662).
type introspector struct {
	settings Settings
	audience string
	client   *http.Client

	mu       sync.Mutex
	accepted map[[sha256.Size]byte]grant // by the token's hash
}

type grant struct {
	holder string
	until  time.Time
}

func newIntrospector(s Settings, audience string) *introspector {
	// A flood of made-up tokens must not become a flood at the other server.
	const connections = 16
	return &introspector{
		settings: s,
		audience: audience,
		accepted: map[[sha256.Size]byte]grant{},
		client: &http.Client{
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxConnsPerHost: connections, MaxIdleConnsPerHost: connections, IdleConnTimeout: time.Minute},
			Timeout:   time.Duration(s.Timeout * float64(time.Second)),
			// A redirect would carry the token to an address that nobody chose.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

func (in *introspector) identify(r *http.Request, token string) (string, error) {
	key := sha256.Sum256([]byte(token))
	in.mu.Lock()
	g := in.accepted[key]
	in.mu.Unlock()
	if time.Now().Before(g.until) {
		return g.holder, nil
	}
	answer, err := in.ask(r.Context(), token)
	if err != nil {
		return "", fmt.Errorf("introspection failed: %w", err)
	}
	if g, err = in.judge(answer, time.Now()); err != nil {
		return "", err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.accepted) >= maxCached {
		clear(in.accepted)
	}
	in.accepted[key] = g
	return g.holder, nil
}

// claims is what the authorization server says of a token.
type claims struct {
	Active    bool     `json:"active"`
	Subject   string   `json:"sub"`
	Username  string   `json:"username"`
	ClientID  string   `json:"client_id"`
	Audience  words    `json:"aud"`
	Scope     words    `json:"scope"`
	Scopes    words    `json:"scopes"`
	Expires   *float64 `json:"exp"`
	NotBefore float64  `json:"nbf"`
}

// words is a JSON list of strings, or one string.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*w = words{""}
		return json.Unmarshal(data, &(*w)[0])
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func (in *introspector) ask(ctx context.Context, token string) (c claims, _ error) {
	form := url.Values{"token": {token}, "token_type_hint": {"access_token"}}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, in.settings.IntrospectionURL, strings.NewReader(form.Encode()))
	if err != nil {
		return c, err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.Header.Set("Accept", "application/json")
	if in.settings.ClientID != "" {
		req.SetBasicAuth(url.QueryEscape(in.settings.ClientID), url.QueryEscape(in.settings.ClientSecret))
	}
	resp, err := in.client.Do(req)
	if err != nil {
		return c, errors.Unwrap(err) // without the URL, whose query may hold a key
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return c, fmt.Errorf("the endpoint answered %d", resp.StatusCode)
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&c)
	return c, err
}

func (in *introspector) judge(c claims, now time.Time) (grant, error) {
	seconds, life := float64(now.UnixMilli())/1000, cacheFor.Seconds()
	if c.Expires != nil {
		life = min(life, *c.Expires-seconds)
	}
	meantForUs := func(audience string) bool {
		return strings.TrimSuffix(audience, "/") == strings.TrimSuffix(in.audience, "/")
	}
	switch {
	case !c.Active:
		return grant{}, errors.New("the token is not active")
	case life <= 0:
		return grant{}, errors.New("the token has expired")
	case c.NotBefore > seconds:
		return grant{}, errors.New("the token is not valid yet")
	case !slices.ContainsFunc(c.Audience, meantForUs):
		return grant{}, fmt.Errorf("the token's audience is %q, not %q", c.Audience, in.audience)
	}
	granted := strings.Fields(strings.Join(slices.Concat(c.Scope, c.Scopes), " "))
	for _, scope := range in.settings.Scopes {
		if !slices.Contains(granted, scope) {
			return grant{}, fmt.Errorf("the token lacks the scope %s", scope)
		}
	}
	holder := "oauth2:" + url.PathEscape(c.ClientID) + "/" + cmp.Or(c.Subject, c.Username)
	return grant{holder, now.Add(time.Duration(life * float64(time.Second)))}, nil
}
