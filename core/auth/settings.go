package auth

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"gcc-toolkit/core/op"
)

// The ways to authenticate.
const (
	off         = "off"
	staticToken = "token"
	proxyHeader = "trusted-proxy-header"
	oauth2      = "oauth2"
)

// Settings are a server's flags and variables for authentication.
type Settings struct {
	// Mode is empty, rather than "off", until the operator has chosen.
	Mode             string   `json:"auth_mode" env:"GCC_MCP_AUTH_MODE" enum:"off,token,trusted-proxy-header,oauth2" help:"how HTTP clients prove who they are"`
	Token            string   `json:"auth_token" env:"GCC_MCP_AUTH_TOKEN" help:"the bearer token; other users can see a flag, so prefer the variable"`
	Header           string   `json:"trusted_proxy_header" env:"GCC_MCP_TRUSTED_PROXY_HEADER" help:"the header that the proxy sets"`
	HeaderValue      string   `json:"trusted_proxy_value" env:"GCC_MCP_TRUSTED_PROXY_VALUE" help:"the secret in that header"`
	IntrospectionURL string   `json:"oauth2_introspection_url" env:"GCC_MCP_OAUTH2_INTROSPECTION_URL" help:"where tokens are checked"`
	ClientID         string   `json:"oauth2_client_id" env:"GCC_MCP_OAUTH2_CLIENT_ID" help:"this server's name there"`
	ClientSecret     string   `json:"oauth2_client_secret" env:"GCC_MCP_OAUTH2_CLIENT_SECRET" help:"this server's secret there"`
	Timeout          float64  `json:"oauth2_introspection_timeout_seconds" env:"GCC_MCP_OAUTH2_INTROSPECTION_TIMEOUT_SECONDS" default:"5" min:"0.001" max:"3600" help:"how long to wait for its answer"`
	Audience         string   `json:"oauth2_audience" env:"GCC_MCP_OAUTH2_AUDIENCE" help:"the audience that a token must name, if not the resource URL"`
	Resource         string   `json:"auth_resource_server_url" env:"GCC_MCP_AUTH_RESOURCE_SERVER_URL" help:"the URL by which clients reach this server"`
	Issuer           string   `json:"auth_issuer_url" env:"GCC_MCP_AUTH_ISSUER_URL" help:"where clients get a token"`
	Scopes           []string `json:"auth_required_scopes" cli:"--auth-required-scopes," env:"GCC_MCP_AUTH_REQUIRED_SCOPES" help:"the scopes that a token must have"`
}

// Enabled reports whether clients must authenticate.
func (s Settings) Enabled() bool { return s.Mode != "" && s.Mode != off }

// Check returns an error for settings that are incomplete or malformed.
func (s Settings) Check() error {
	switch s.Mode {
	case "":
		if s.Token+s.Header+s.HeaderValue+s.IntrospectionURL != "" {
			return errors.New("credentials are set, but nothing would ask for them: set --auth-mode")
		}
	case staticToken:
		if !isVisible(s.Token, "") {
			return errors.New("--auth-mode token needs GCC_MCP_AUTH_TOKEN, in ASCII and without spaces")
		}
	case proxyHeader:
		if !isHeaderName(s.Header) || strings.TrimSpace(s.HeaderValue) == "" {
			return errors.New("--auth-mode trusted-proxy-header needs GCC_MCP_TRUSTED_PROXY_VALUE, and --trusted-proxy-header with a name such as X-Proxy-Secret")
		}
	case oauth2:
		if s.IntrospectionURL == "" {
			return errors.New("--auth-mode oauth2 needs --oauth2-introspection-url")
		}
	}
	if (s.ClientID == "") != (s.ClientSecret == "") {
		return errors.New("--oauth2-client-id and --oauth2-client-secret go together")
	}
	for _, scope := range s.Scopes {
		if !isVisible(scope, `"\`) {
			return fmt.Errorf("%.40q is not a scope; separate scopes with commas", scope)
		}
	}
	return cmp.Or(checkURL("--oauth2-introspection-url", s.IntrospectionURL),
		checkURL("--auth-resource-server-url", s.Resource), checkURL("--auth-issuer-url", s.Issuer))
}

func isVisible(s, except string) bool {
	return s != "" && !strings.ContainsAny(s, except) && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

func isHeaderName(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return s != "" && len(s) <= 128 && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789-") == ""
}

// checkURL does not quote the value, which may hold a password.
func checkURL(flag, value string) error {
	u, err := url.Parse(value)
	if value == "" || err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && isVisible(value, `#"\`) {
		return nil
	}
	return fmt.Errorf("%s must be an http or https URL, with no user and no fragment", flag)
}

// Summary is the settings without their secrets.
type Summary struct {
	Mode             string   `json:"mode"`
	Scopes           []string `json:"required_scopes"`
	HasToken         bool     `json:"token_configured"`
	Header           string   `json:"trusted_proxy_header"`
	HasHeaderValue   bool     `json:"trusted_proxy_value_configured"`
	IntrospectionURL string   `json:"oauth2_introspection_url"`
	ClientID         string   `json:"oauth2_client_id"`
	HasClientSecret  bool     `json:"oauth2_client_secret_configured"`
	Timeout          float64  `json:"oauth2_introspection_timeout_seconds"`
	Audience         string   `json:"oauth2_audience"`
	Issuer           string   `json:"auth_issuer_url"`
	Resource         string   `json:"auth_resource_server_url"`
}

// Summary returns what holds for a server whose own address is endpoint.
func (s Settings) Summary(endpoint string) Summary {
	resource := cmp.Or(s.Resource, endpoint)
	introspection, _, _ := strings.Cut(s.IntrospectionURL, "?") // a query may hold a key
	return Summary{
		Mode: cmp.Or(s.Mode, off), Scopes: op.NonNil(s.Scopes), HasToken: s.Token != "",
		Header: s.Header, HasHeaderValue: s.HeaderValue != "",
		IntrospectionURL: introspection, ClientID: s.ClientID, HasClientSecret: s.ClientSecret != "", Timeout: s.Timeout,
		Audience: cmp.Or(s.Audience, resource), Issuer: cmp.Or(s.Issuer, resource), Resource: resource,
	}
}
