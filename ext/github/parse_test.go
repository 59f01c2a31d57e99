package github

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseRepo(t *testing.T) {
	for _, address := range []string{
		"https://github.com/a/b.git", "https://user:token@www.GitHub.com/a/b/", "git@github.com:a/b.git",
		"ssh://git@ssh.github.com:443/a/b", "github.com/a/b",
	} {
		if got, ok := parseRepo(address); !ok || got != (repo{"github.com", "a", "b"}) {
			t.Errorf("%s gave %v, %v", address, got, ok)
		}
	}
}

func TestParseRef(t *testing.T) {
	for typed, want := range map[string]ref{
		"#7": {number: 7}, "a/b#7": {repo: repo{"", "a", "b"}, number: 7}, "fix/7": {branch: "fix/7"},
		"https://github.com/a/b/pull/7/files#r1": {repo: repo{"github.com", "a", "b"}, number: 7},
	} {
		if got, err := parseRef("pr", typed); err != nil || got != want {
			t.Errorf("%q gave %v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"0", "-7", "99999999999", "https://github.com/a/b"} {
		if got, err := parseRef("pr", typed); err == nil {
			t.Errorf("%q gave %v", typed, got)
		}
	}
}

// A repository's names go into the addresses that the token is sent to.
func FuzzParseRef(f *testing.F) {
	f.Add("https://github.com/a/%2e%2e/pull/7")
	f.Add("git@host:a/b?c#7")
	f.Fuzz(func(t *testing.T, typed string) {
		r, err := parseRef("pr", typed)
		for _, name := range []string{r.repo.owner, r.repo.name} {
			if err == nil && (url.PathEscape(name) != name || name == "..") {
				t.Errorf("%q gave %+v", typed, r)
			}
		}
	})
}

func FuzzFailingPart(f *testing.F) {
	f.Add("##[group]Run a\nFAIL\n\xff\n##[error]b\n", 300)
	f.Fuzz(func(t *testing.T, log string, times int) {
		part, err := failingPart(strings.NewReader(strings.Repeat(log, max(1, times%400))))
		if err != nil || len(part) > maxExcerpt+100 || !utf8.ValidString(part) {
			t.Errorf("%d bytes, %v: %q", len(part), err, part)
		}
	})
}
