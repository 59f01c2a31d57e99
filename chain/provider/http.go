package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gcc-toolkit/core/text"
)

// How long a provider may take, in multiples of the time for a query.
const (
	readTime = 2
	// It may first have to fetch a repository from IPFS.
	fetchSilence = 4
	// After an upload it repacks the repository and pins it.
	uploadSilence = 20
)

// maxReply bounds an answer that is held in memory.
const maxReply = 32 << 20

// client follows no redirect, which could lead a token elsewhere.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ExpectContinueTimeout: 15 * time.Second, IdleConnTimeout: 30 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Patience returns how long the provider may be silent during a fetch.
func (p *Provider) Patience() time.Duration { return fetchSilence * p.timeout }

// request is one exchange with a provider.
type request struct {
	method, url string
	header      http.Header
	body        io.Reader
	length      int64 // of the body, if known
	token       *Token
	silence     time.Duration // how long no byte may move
}

// do makes a request, and has read take the body of a reply that says OK.
// Whatever goes wrong is a [Failure].
func (p *Provider) do(ctx context.Context, r request, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.silence, func() { cancel(fmt.Errorf("it was silent for %s", r.silence)) })
	defer watchdog.Stop()
	moved := func() { watchdog.Reset(r.silence) }

	req, err := http.NewRequestWithContext(ctx, r.method, r.url, nil)
	if err != nil {
		return p.Failf("has no usable address")
	}
	if r.header != nil {
		req.Header = r.header
	}
	if r.body != nil {
		req.Body, req.ContentLength = io.NopCloser(watched{r.body, moved}), r.length
	}
	if r.token != nil {
		req.SetBasicAuth(r.token.user, string(r.token.password))
	}
	reply, err := client.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return p.Failf("did not answer: %v", cmp.Or(context.Cause(ctx), failed.Err))
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(reply.Body, 8<<10))
		return &Failure{p, reply.StatusCode, fmt.Sprintf("answered %d: %s", reply.StatusCode, r.token.hide(reason(said, reply.StatusCode)))}
	}
	if err := read(watched{reply.Body, moved}); err != nil {
		return p.Failf("gave no usable answer: %v", cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

// reason returns the words of a refusal, which may be JSON.
func reason(body []byte, status int) string {
	var said struct{ Error, Message string }
	_ = json.Unmarshal(body, &said) // else it is plain text
	return text.Clip(text.Line(cmp.Or(said.Error, said.Message, strings.TrimSpace(string(body)), http.StatusText(status))), 1000)
}

// watched reports each read.
type watched struct {
	io.Reader
	moved func()
}

func (w watched) Read(b []byte) (int, error) {
	defer w.moved()
	return w.Reader.Read(b)
}

// read is do for a reply that must be whole in a short time.
func (p *Provider) read(ctx context.Context, r request, read func(io.Reader) error) error {
	r.silence = cmp.Or(r.silence, readTime*p.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, r.silence, fmt.Errorf("it took over %s", r.silence))
	defer cancel()
	return p.do(ctx, r, read)
}

func (p *Provider) health(ctx context.Context) error {
	return p.read(ctx, request{method: http.MethodGet, url: p.URL + "/healthz", silence: p.timeout / 3}, func(io.Reader) error { return nil })
}

// post sends JSON to a path, and decodes the reply.
func (p *Provider) post(ctx context.Context, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	r := request{method: http.MethodPost, url: p.URL + path, header: http.Header{"Content-Type": {"application/json"}}, body: bytes.NewReader(body), length: int64(len(body))}
	return p.read(ctx, r, func(reply io.Reader) error {
		limited := &io.LimitedReader{R: reply, N: maxReply}
		err := json.NewDecoder(limited).Decode(out)
		if limited.N == 0 {
			return fmt.Errorf("it is over %d MiB", maxReply>>20)
		}
		return err
	})
}

// hasStatus reports whether err is a provider's reply with that status.
func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Status == status
}
