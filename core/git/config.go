package git

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

// Setting is one value in git's configuration.
type Setting struct {
	Scope      string // system, global, local, worktree or command
	Key, Value string // section and name are in lower case
}

// Config is all of git's settings, from the weakest.
type Config []Setting

// Config reads the settings that apply where the runner runs.
func (r Runner) Config(ctx context.Context) (Config, error) {
	records, err := r.Records(ctx, "config", "-z", "--list", "--show-scope")
	var config Config
	for ; len(records) >= 2; records = records[2:] {
		key, value, valued := strings.Cut(records[1], "\n")
		if !valued {
			value = "true"
		}
		config = append(config, Setting{records[0], key, value})
	}
	return config, err
}

// All returns every value of a key.
func (c Config) All(key string) (values []string) {
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Get returns the value of a key that is in force, or "".
func (c Config) Get(key string) string {
	if values := c.All(key); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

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
