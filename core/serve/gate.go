package serve

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// gate keeps out the web pages that a user's browser has open. Such a page can
// send a request from its own origin, or point its own host name at us.
type gate struct {
	hosts, origins []string
}

func newGate(s HTTPSettings) gate {
	g := gate{hosts: []string{"localhost", hostName(s.Host)}}
	for _, host := range s.Hosts {
		g.hosts = append(g.hosts, hostName(host))
	}
	if resource, err := url.Parse(s.Resource); err == nil && resource.Host != "" {
		g.hosts = append(g.hosts, hostName(resource.Host))
	}
	for _, origin := range s.Origins {
		g.origins = append(g.origins, strings.ToLower(strings.TrimSuffix(origin, "/")))
	}
	return g
}

// hostName returns a host without its port, as names are compared.
func hostName(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// check lets a request in, and gives a listed origin the headers that let its
// pages read the answer.
func (g gate) check(reply http.Header, r *http.Request) error {
	// An address is always accepted: only a name can be made to point elsewhere.
	name := hostName(r.Host)
	if _, err := netip.ParseAddr(name); err != nil && !slices.Contains(g.hosts, name) {
		return fmt.Errorf("the host %.100q is not this server's; if it is a proxy's, add it to --allowed-hosts", name)
	}
	origin := strings.ToLower(r.Header.Get("Origin"))
	_, originHost, _ := strings.Cut(origin, "://")
	switch {
	case slices.Contains(g.origins, origin):
		reply.Set("Vary", "Origin")
		reply.Set("Access-Control-Allow-Origin", origin)
		reply.Set("Access-Control-Allow-Methods", "POST, DELETE")
		reply.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Mcp-Method, Mcp-Name, "+versionHeader+", "+sessionHeader)
		reply.Set("Access-Control-Expose-Headers", "WWW-Authenticate, "+sessionHeader)
	case origin != "" && !strings.EqualFold(originHost, r.Host):
		return fmt.Errorf("pages from %.100q may not call this server; to let them, add it to --allowed-origins", origin)
	}
	return nil
}
