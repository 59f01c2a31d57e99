package auth

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const endpoint = "http://127.0.0.1:8000/mcp"

func with(name string, values ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, endpoint, nil)
	r.Header[name] = values
	return r
}

func TestSharedSecrets(t *testing.T) {
	token := New(Settings{Mode: staticToken, Token: "secret"}, endpoint)
	proxy := New(Settings{Mode: proxyHeader, Header: "x-proxy", HeaderValue: "secret"}, endpoint)
	for _, c := range []struct {
		a    *Authenticator
		r    *http.Request
		want string
	}{
		{token, with("Authorization", "Bearer secret"), "token"},
		{token, with("Authorization", "bearer  secret"), "token"},
		{token, with("Authorization", "Bearer secre"), ""},
		{token, with("Authorization", "Basic secret"), ""},
		{token, with("Authorization", "Bearer "), ""},
		{proxy, with("X-Proxy", "secret"), "proxy"},
		{proxy, with("X-Proxy", "secret", "other"), ""},
		{proxy, with("Authorization", "Bearer secret"), ""},
	} {
		if got, err := c.a.Identify(c.r); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%v gave %q, %v", c.r.Header, got, err)
		}
	}
}

func TestIntrospection(t *testing.T) {
	// This authorization server says of each token what the token says.
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch id, secret, _ := r.BasicAuth(); {
		case id != "server" || secret != "secret":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		default:
			fmt.Fprint(w, strings.NewReplacer("US", endpoint, "+", " ").Replace(r.PostFormValue("token")))
		}
	}))
	defer issuer.Close()
	settings := Settings{Mode: oauth2, IntrospectionURL: issuer.URL, ClientID: "server", ClientSecret: "secret", Timeout: 5, Scopes: []string{"a", "b"}}
	const good = `{"active":true,"aud":"US","scope":"a+b+c","sub":"maintainer","client_id":"editor"}`
	for token, want := range map[string]string{
		good: "oauth2:editor/maintainer",
		`{"active":true,"aud":["other","US/"],"scopes":["a","b"],"exp":9e9,"username":"reviewer"}`: "oauth2:/reviewer",
		`{"active":false,"aud":"US","scope":"a+b"}`:                                                "not active",
		`{"active":"true","aud":"US","scope":"a+b"}`:                                               "introspection failed",
		`{"active":true,"aud":"https://other.example.com","scope":"a+b"}`:                          "audience",
		`{"active":true,"scope":"a+b"}`:                                                            "audience",
		`{"active":true,"aud":"US","scope":"a"}`:                                                   "lacks the scope b",
		`{"active":true,"aud":"US","scope":"a+b","exp":0}`:                                         "expired",
		`{"active":true,"aud":"US","scope":"a+b","nbf":9e9}`:                                       "not valid yet",
		`<html>`: "introspection failed",
	} {
		holder, err := New(settings, endpoint).Identify(with("Authorization", "Bearer "+token))
		if err == nil && holder != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %q, %v", token, holder, err)
		}
	}
	settings.IntrospectionURL += "/moved"
	if _, err := New(settings, endpoint).Identify(with("Authorization", "Bearer "+good)); err == nil {
		t.Error("a redirect was followed")
	}
}

type answering func() string

func (f answering) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(f()))}, nil
}

func TestCacheIsShortAndEndsWithTheToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		asked, expires := 0, time.Now().Add(cacheFor+10*time.Second).Unix()
		in := newIntrospector(Settings{IntrospectionURL: endpoint}, "us")
		in.client.Transport = answering(func() string {
			asked++
			return fmt.Sprintf(`{"active":true,"aud":"us","exp":%d}`, expires)
		})
		for _, step := range []struct {
			after    time.Duration
			asked    int
			accepted bool
		}{{0, 1, true}, {cacheFor - time.Second, 1, true}, {time.Second, 2, true}, {9 * time.Second, 2, true}, {time.Second, 3, false}} {
			time.Sleep(step.after)
			if _, err := in.identify(with("A"), "token"); asked != step.asked || (err == nil) != step.accepted {
				t.Fatalf("%+v: asked %d times, %v", step, asked, err)
			}
		}
	})
}
