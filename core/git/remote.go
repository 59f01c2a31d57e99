package git

import (
	"net/url"
	"slices"
	"strings"
)

// Remote is another repository.
type Remote struct {
	Name string   // its URL, if it is not configured
	URLs []string // where it is fetched from, then where it is pushed to
}

// Remotes returns the configured remotes.
func (c Config) Remotes() (remotes []Remote) {
	for _, s := range c {
		rest, inSection := strings.CutPrefix(s.Key, "remote.")
		name, isURL := strings.CutSuffix(rest, ".url")
		if inSection && isURL && !slices.ContainsFunc(remotes, func(r Remote) bool { return r.Name == name }) {
			remotes = append(remotes, Remote{name, append(c.All(s.Key), c.All("remote."+name+".pushurl")...)})
		}
	}
	return remotes
}

// Address says where the remote leads. It holds no credentials, so it can be
// shown, and it stays the same when a token changes.
func (r Remote) Address() string {
	urls := make([]string, len(r.URLs))
	for i, raw := range r.URLs {
		urls[i] = withoutCredentials(raw)
	}
	return strings.Join(urls, " ")
}

// String returns the name, fit to be shown.
func (r Remote) String() string { return withoutCredentials(r.Name) }

func withoutCredentials(raw string) string {
	u, err := url.Parse(raw)
	if err != nil || u.User == nil || u.Scheme == "ssh" {
		return raw
	}
	u.User = nil
	return u.String()
}
