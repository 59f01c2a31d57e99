package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// REST sends in, and decodes the reply into out. Only a GET or a PATCH is ever
// repeated: see [Once] for the others.
func (c *Client) REST(ctx context.Context, method, path string, in, out any) error {
	r, err := c.send(ctx, method, c.rest+path, in, method == http.MethodGet || method == http.MethodPatch)
	if err != nil {
		return err
	}
	return json.Unmarshal(r.body, out)
}

// Pages follows the Link header through up to limit pages, and reports whether
// more remain.
func Pages[T any](ctx context.Context, c *Client, path string, limit int) (pages []T, more bool, err error) {
	next := c.rest + path
	for next != "" && len(pages) < limit {
		r, err := c.send(ctx, http.MethodGet, next, nil, true)
		if err != nil {
			return nil, false, err
		}
		var page T
		if err := json.Unmarshal(r.body, &page); err != nil {
			return nil, false, err
		}
		pages, next = append(pages, page), ""
		for link := range strings.SplitSeq(r.header.Get("Link"), ",") {
			if address, rel, _ := strings.Cut(link, ";"); strings.Contains(rel, `rel="next"`) {
				next = strings.Trim(address, " <>")
			}
		}
	}
	return pages, next != "", nil
}

// Download hands a file to read as it arrives. The token does not follow a
// redirect to another domain.
func (c *Client) Download(ctx context.Context, path string, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	response, err := c.open(ctx, http.MethodGet, c.rest+path, nil, "")
	if err != nil {
		return c.judge(nil, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", c.host, response.Status)
	}
	return read(response.Body)
}

// Variables are those of a GraphQL document.
type Variables map[string]any

// GraphQL decodes the reply's data into out. When errors come with partial
// data, out holds that data and the errors are returned too.
func (c *Client) GraphQL(ctx context.Context, document string, variables Variables, out any) error {
	in := struct {
		Query     string    `json:"query"`
		Variables Variables `json:"variables"`
	}{strings.Join(strings.Fields(document), " "), variables}
	r, err := c.send(ctx, http.MethodPost, c.graphQL, in, strings.HasPrefix(in.Query, "query"))
	if r != nil && r.status == http.StatusOK {
		if decodeErr := json.Unmarshal(r.body, &struct{ Data any }{out}); err == nil {
			err = decodeErr
		}
	}
	return err
}

// Once runs a write that must not happen twice. GitHub has no idempotency keys,
// so after a timeout or a 5xx it asks done whether the write took effect, and
// tries again only if not.
func Once(ctx context.Context, write func() error, done func() (bool, error)) error {
	for attempt := 1; ; attempt++ {
		err := write()
		if err == nil || op.AsError(err).Code != runner.Unavailable {
			return err
		}
		if err := op.Sleep(ctx, firstPause<<(attempt-1)); err != nil {
			return err
		}
		found, lookErr := done()
		switch {
		case lookErr != nil:
			return op.Errorf(runner.OutcomeUnknown, "%v; whether the change was made could not be checked", err).Hintf("look before trying again")
		case found:
			return nil
		case attempt == maxAttempts:
			return err
		}
	}
}
