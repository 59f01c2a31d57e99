package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
	"gcc-toolkit/core/text"
)

// Rejected is the code of a request that GitHub understood and turned down.
const Rejected op.Code = "GITHUB_REJECTED"

// problem is an item of "errors", which is an object or a bare message.
type problem struct{ Type, Message, Field, Code string }

func (p *problem) UnmarshalJSON(data []byte) error {
	type plain problem
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Message)
	}
	return json.Unmarshal(data, (*plain)(p))
}

// judge returns the failure that an exchange amounts to, or nil.
func (c *Client) judge(r *reply, err error) *op.Error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address may be a signed one
	}
	if err != nil {
		return op.Errorf(runner.Unavailable, "%s did not answer: %v", c.host, err).Hintf("check the network, and try again")
	}
	var said struct {
		Message string
		Errors  []problem
	}
	readable := json.Unmarshal(r.body, &said) == nil
	if r.status < 300 && readable && len(said.Errors) == 0 {
		return nil
	}
	messages, kind := []string{said.Message}, ""
	for _, p := range said.Errors {
		messages, kind = append(messages, cmp.Or(p.Message, strings.TrimSpace(p.Field+" "+p.Code))), cmp.Or(kind, p.Type)
	}
	message := strings.Join(slices.Compact(slices.DeleteFunc(messages, func(m string) bool { return m == "" })), ": ")
	if message == "" {
		message = "no usable answer, under status " + strconv.Itoa(r.status)
	}
	e := op.Errorf(Rejected, "%s: %s", c.host, text.Clip(message, 1000))
	switch scope := r.missingScope(kind, message); {
	case r.status == http.StatusTooManyRequests, strings.HasPrefix(kind, "RATE_LIMIT"),
		r.status == http.StatusForbidden && (r.header.Get("Retry-After") != "" || strings.Contains(message, "rate limit")):
		e.Code = op.RateLimited
	case r.status >= 500, r.status < 300 && !readable, strings.Contains(message, "Something went wrong"):
		e.Code, e.Hint = runner.Unavailable, "try again later"
	case r.status == http.StatusUnauthorized:
		e.Code, e.Hint = runner.Unauthorized, "run 'gh auth login --hostname "+c.host+"'"
	case scope != "":
		e.Code, e.Hint = runner.Unauthorized, "run 'gh auth refresh --hostname "+c.host+" --scopes "+scope+"'"
	case r.status == http.StatusForbidden, kind == "FORBIDDEN":
		e.Code, e.Hint = op.PermissionDenied, "see whose token is in use with 'gh auth status'"
	case r.status == http.StatusNotFound, kind == "NOT_FOUND":
		e.Code, e.Hint = op.NotFound, "check the number, whether it is an issue's or a pull request's and, for a write, your right to it; in a fork, run 'git remote add upstream URL' or give --repo"
	case r.status == http.StatusConflict, r.status == http.StatusMethodNotAllowed:
		e.Code, e.Hint = op.Conflict, "see where it stands with 'gh gcc pr view'"
	}
	return e
}

// missingScope names a scope that the token would need, or is "".
func (r *reply) missingScope(kind, message string) string {
	if kind == "INSUFFICIENT_SCOPES" {
		if m := regexp.MustCompile(`scopes: \['([\w:]+)'`).FindStringSubmatch(message); m != nil {
			return m[1]
		}
		return "repo"
	}
	// Only the tokens that have scopes get this header.
	accepted, granted := op.SplitList(r.header.Get("X-Accepted-Oauth-Scopes")), op.SplitList(r.header.Get("X-Oauth-Scopes"))
	denied := r.status == http.StatusForbidden || r.status == http.StatusNotFound
	if denied && accepted != nil && r.header.Values("X-Oauth-Scopes") != nil &&
		!slices.ContainsFunc(accepted, func(scope string) bool { return slices.Contains(granted, scope) }) {
		return accepted[0]
	}
	return ""
}

// limitWait is how long GitHub asks a limited client to wait.
func (r *reply) limitWait() time.Duration {
	if seconds, err := strconv.ParseUint(r.header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && r.header.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second
	}
	return time.Minute
}
