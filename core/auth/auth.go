// Package auth finds out who sent an HTTP request: by a shared token, by a
// header from a trusted proxy, or by asking an OAuth 2 server about a token.
package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// MetadataPath is where clients learn how to get a token (RFC 9728). The
// resource's own path follows it.
const MetadataPath = "/.well-known/oauth-protected-resource"

// Authenticator applies checked [Settings].
type Authenticator struct {
	// Identify names the sender of a request, or says why it is refused. The
	// reason is for the operator, not for the sender.
	Identify func(*http.Request) (string, error)
	// Challenge and Metadata tell a client about bearer tokens. They are empty
	// in the modes that take none.
	Challenge string
	Metadata  *oauthex.ProtectedResourceMetadata
}

// New returns the authenticator for a server whose own address is endpoint.
func New(s Settings, endpoint string) *Authenticator {
	effective := s.Summary(endpoint)
	switch s.Mode {
	case proxyHeader:
		return &Authenticator{Identify: func(r *http.Request) (string, error) {
			if values := r.Header.Values(s.Header); len(values) != 1 || !equal(values[0], strings.TrimSpace(s.HeaderValue)) {
				return "", errors.New("the proxy's header is missing, repeated or wrong")
			}
			return "proxy", nil
		}}
	case staticToken:
		return bearer(effective, func(_ *http.Request, token string) (string, error) {
			if !equal(token, s.Token) {
				return "", errors.New("the token is wrong")
			}
			return "token", nil
		})
	case oauth2:
		return bearer(effective, newIntrospector(s, effective.Audience).identify)
	}
	return &Authenticator{Identify: func(*http.Request) (string, error) { return "anonymous", nil }}
}

func bearer(s Summary, check func(r *http.Request, token string) (string, error)) *Authenticator {
	resource, _ := url.Parse(s.Resource) // Check has parsed it
	metadata := url.URL{Scheme: resource.Scheme, Host: resource.Host, Path: MetadataPath + strings.TrimSuffix(resource.Path, "/")}
	challenge := `Bearer error="invalid_token", resource_metadata="` + metadata.String() + `"`
	if len(s.Scopes) > 0 {
		challenge += `, scope="` + strings.Join(s.Scopes, " ") + `"`
	}
	return &Authenticator{
		Challenge: challenge,
		Metadata: &oauthex.ProtectedResourceMetadata{
			Resource: s.Resource, AuthorizationServers: []string{s.Issuer},
			BearerMethodsSupported: []string{"header"}, ScopesSupported: s.Scopes,
		},
		Identify: func(r *http.Request) (string, error) {
			words := strings.Fields(r.Header.Get("Authorization"))
			if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
				return "", errors.New("there is no bearer token")
			}
			return check(r, words[1])
		},
	}
}

// equal takes a time that tells nothing of either secret, its length included.
func equal(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
