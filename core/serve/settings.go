package serve

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/auth"
)

// HTTPSettings are the flags and variables of a server on HTTP.
type HTTPSettings struct {
	Host    string   `json:"host" env:"GCC_MCP_HOST" default:"127.0.0.1" help:"the address to listen on"`
	Port    int      `json:"port" env:"GCC_MCP_PORT" default:"8000" min:"1" max:"65535" help:"the port to listen on"`
	Public  bool     `json:"allow_public_http" cli:"--allow-public-http !--no-allow-public-http" env:"GCC_MCP_ALLOW_PUBLIC_HTTP" help:"allow a host that other machines can reach"`
	Hosts   []string `json:"allowed_hosts" cli:"--allowed-hosts," env:"GCC_MCP_ALLOWED_HOSTS" help:"the names by which clients reach this server, such as a proxy's"`
	Origins []string `json:"allowed_origins" cli:"--allowed-origins," env:"GCC_MCP_ALLOWED_ORIGINS" help:"the web origins whose pages may call this server"`

	MaxBody         int64   `json:"max_body_bytes" env:"GCC_MCP_MAX_BODY_BYTES" default:"4194304" min:"1024" max:"16777216" help:"the largest request"`
	ClientTimeout   float64 `json:"client_timeout_seconds" env:"GCC_MCP_CLIENT_TIMEOUT_SECONDS" default:"15" min:"0.1" max:"3600" help:"how long a client may take to send a request, or to read a reply"`
	CallTimeout     float64 `json:"call_timeout_seconds" env:"GCC_MCP_CALL_TIMEOUT_SECONDS" default:"600" min:"0.1" max:"86400" help:"how long a call over HTTP may run"`
	ShutdownTimeout float64 `json:"shutdown_timeout_seconds" env:"GCC_MCP_SHUTDOWN_TIMEOUT_SECONDS" default:"25" min:"0.1" max:"3600" help:"how long calls may run on after a signal to stop"`

	auth.Settings
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func (s HTTPSettings) address() string {
	return net.JoinHostPort(strings.Trim(s.Host, "[]"), strconv.Itoa(s.Port))
}

func (s HTTPSettings) endpoint() string { return "http://" + s.address() + endpointPath }

func (s HTTPSettings) check() error {
	addr, err := netip.ParseAddr(strings.Trim(s.Host, "[]"))
	if err != nil && !isHostName(s.Host) {
		return fmt.Errorf("--host must be an address or a name, without a port, not %.100q", s.Host)
	}
	if !addr.IsLoopback() && !strings.EqualFold(s.Host, "localhost") {
		if !s.Public {
			return fmt.Errorf("other machines could reach %s; if that is meant, add --allow-public-http", s.Host)
		}
		if s.Mode == "" {
			return errors.New("a server that other machines can reach needs --auth-mode; to go without authentication, say --auth-mode off")
		}
	}
	for _, host := range s.Hosts {
		if _, err := netip.ParseAddr(hostName(host)); err != nil && !isHostName(hostName(host)) {
			return fmt.Errorf("--allowed-hosts takes names such as mcp.example.com, not %.100q", host)
		}
	}
	for _, origin := range s.Origins {
		if u, err := url.Parse(origin); err != nil || strings.Contains(origin, "*") || !strings.EqualFold(u.Scheme+"://"+cmp.Or(u.Host, "?"), strings.TrimSuffix(origin, "/")) {
			return fmt.Errorf("--allowed-origins takes origins such as https://app.example.com, not %.100q", origin)
		}
	}
	return s.Check()
}

func isHostName(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}
