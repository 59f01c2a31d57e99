package node

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestEndpointsAreRead(t *testing.T) {
	for endpoint, want := range map[string]string{
		"node.example:9090": "node.example 9090 false", "node.example:443": "node.example 443 true", "node.example": "node.example 443 true",
		"HTTPS://node.example:9090/": "node.example 9090 true", "tcp://[::1]:443": "::1 443 false",
		"unix:///run/node": "", "user@node.example:1": "", "node.example:9090/path": "", "": "",
	} {
		host, port, secure, err := parseEndpoint(endpoint)
		if got := fmt.Sprint(host, " ", port, " ", secure); (err == nil) != (want != "") || err == nil && got != want {
			t.Errorf("%q gives %s, %v", endpoint, got, err)
		}
	}
}

func TestACertificateIsChecked(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if _, err := New([]string{server.URL}, "", time.Minute).ChainID(t.Context()); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a self-signed certificate gave %v", err)
	}
}
