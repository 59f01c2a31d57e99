package github

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"gcc-toolkit/core/event"
	"gcc-toolkit/core/op"
	"gcc-toolkit/ext/github/api"
)

// repo is a repository on a host.
type repo struct{ host, owner, name string }

func (r repo) path() string { return r.owner + "/" + r.name }

func (r repo) is(other repo) bool {
	return r.host == other.host && strings.EqualFold(r.path(), other.path())
}

// variables returns those of a query about the repository, with more added.
func (r repo) variables(more api.Variables) api.Variables {
	more["owner"], more["name"] = r.owner, r.name
	return more
}

// newRepo reads OWNER/NAME. The names go into addresses, so they are checked.
func newRepo(host, path string) (repo, bool) {
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	valid := func(s string) bool {
		return strings.Trim(s, ".") != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	}
	return repo{auth.NormalizeHostname(host), owner, name}, valid(owner) && valid(name)
}

// parseRepo reads a repository as git or gh takes it. The host is empty for
// OWNER/NAME.
func parseRepo(s string) (repo, bool) {
	if u, err := url.Parse(s); err == nil && u.Host != "" {
		if strings.HasPrefix(u.Scheme, "http") {
			return newRepo(u.Host, u.Path)
		}
		return newRepo(u.Hostname(), u.Path)
	}
	if host, path, isSCP := strings.Cut(s, ":"); isSCP && strings.Count(path, "/") == 1 {
		return newRepo(host[strings.LastIndexByte(host, '@')+1:], path)
	}
	if host, path, _ := strings.Cut(s, "/"); strings.Count(strings.TrimSuffix(path, "/"), "/") == 1 && host != "" {
		return newRepo(host, path)
	}
	return newRepo("", s)
}

// knownHost reports whether the user has chosen to give a host a token.
func knownHost(host string) bool {
	return slices.ContainsFunc(append(auth.KnownHosts(), "github.com"), func(known string) bool { return auth.NormalizeHostname(known) == host })
}

// ref is an issue or a pull request as a user names it: 7, #7, OWNER/NAME#7, its
// address, or its branch. The zero ref is the current branch's.
type ref struct {
	repo   repo
	number int
	branch string
}

func parseRef(field, s string) (r ref, err error) {
	s = strings.TrimSpace(s)
	place, digits, ok := "", s, true
	if u, err := url.Parse(s); err == nil && u.Host != "" {
		parts := append(strings.Split(u.Path, "/"), "", "", "", "")
		r.repo, ok = newRepo(u.Host, parts[1]+"/"+parts[2])
		digits, ok = parts[4], ok && (parts[3] == "pull" || parts[3] == "issues")
	} else if before, after, found := strings.Cut(s, "#"); found {
		if place, digits = before, after; place != "" {
			r.repo, ok = parseRepo(place)
		}
	}
	number, notNumber := strconv.ParseUint(digits, 10, 31)
	switch {
	case s == "":
		return ref{}, nil
	case ok && notNumber == nil && number > 0:
		r.number = int(number)
		return r, nil
	case strings.Trim(s, "#0123456789") != "" && event.CheckName(s) == nil:
		return ref{branch: s}, nil
	}
	return ref{}, op.BadField(field, "%.100q is not a number, an address or a branch", s).Hintf("give a number such as 12")
}

func errNoNumber(given string) error {
	return op.BadField("issue", "%.100q is not a number or an address", given).Hintf("find the number with 'gh issue list'")
}
