package git

import (
	"net/url"
	"slices"
	"strings"
)

// Remote is another repository.
type Remote struct {
	Name string   // its URL, if it is not configured
	URLs []string // as the settings give them: url, then pushurl
	// Source and Targets are where a fetch and a push lead, once git has rewritten those.
	Source  string
	Targets []string
}

// Remotes returns the configured remotes.
func (c Config) Remotes() (remotes []Remote) {
	for _, s := range c {
		rest, inSection := strings.CutPrefix(s.Key, "remote.")
		name, isURL := strings.CutSuffix(rest, ".url")
		if inSection && isURL && !slices.ContainsFunc(remotes, func(r Remote) bool { return r.Name == name }) {
			remotes = append(remotes, c.route(name, c.All(s.Key), c.All("remote."+name+".pushurl")))
		}
	}
	return remotes
}

// RemoteAt returns the remote that a URL or a path stands for.
func (c Config) RemoteAt(url string) Remote { return c.route(url, []string{url}, nil) }

// route follows git's rules: a push goes to each pushurl, else to each url that
// a pushInsteadOf matches, else to each url.
func (c Config) route(name string, urls, pushURLs []string) Remote {
	r := Remote{Name: name, URLs: slices.Concat(urls, pushURLs)}
	r.Source, _ = c.rewrite(urls[0], ".insteadof")
	if pushURLs == nil {
		for _, url := range urls {
			if target, matched := c.rewrite(url, ".pushinsteadof"); matched {
				r.Targets = append(r.Targets, target)
			}
		}
		if r.Targets == nil {
			pushURLs = urls
		}
	}
	for _, url := range pushURLs {
		target, _ := c.rewrite(url, ".insteadof")
		r.Targets = append(r.Targets, target)
	}
	return r
}

// rewrite applies the url.BASE setting of that kind with the longest match.
func (c Config) rewrite(url, kind string) (rewritten string, matched bool) {
	rewritten, longest := url, -1
	for _, s := range c {
		key, inSection := strings.CutPrefix(s.Key, "url.")
		base, ofKind := strings.CutSuffix(key, kind)
		if rest, ok := strings.CutPrefix(url, s.Value); ok && inSection && ofKind && len(s.Value) > longest {
			rewritten, longest = base+rest, len(s.Value)
		}
	}
	return rewritten, longest >= 0
}

// Address says where the remote leads. It holds no credentials, so it can be
// shown, and it stays the same when a token changes.
func (r Remote) Address() string {
	source, targets := withoutCredentials(r.Source), make([]string, len(r.Targets))
	for i, raw := range r.Targets {
		targets[i] = withoutCredentials(raw)
	}
	if pushed := strings.Join(targets, " "); pushed != "" && pushed != source {
		return source + " (pushed to " + pushed + ")"
	}
	return source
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
