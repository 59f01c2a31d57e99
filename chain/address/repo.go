package address

import (
	"strings"

	"gcc-toolkit/core/op"
)

// Scheme starts the address by which git knows a repository.
const Scheme = "gitopia://"

// Repo reads OWNER/NAME, alone or in a gitopia:// or web address.
func Repo(s string) (owner, name string, err error) {
	path := strings.TrimSpace(s)
	for _, prefix := range []string{Scheme, "https://gitopia.com/"} {
		if len(path) > len(prefix) && strings.EqualFold(path[:len(prefix)], prefix) {
			path = path[len(prefix):]
		}
	}
	owner, name, _ = strings.Cut(strings.TrimSuffix(path, "/"), "/")
	if owner == "" || name == "" || strings.ContainsAny(owner+name, "/:@ ") {
		return "", "", op.BadField("repository", "must be OWNER/NAME or gitopia://OWNER/NAME, not %.100q", s)
	}
	return owner, name, nil
}
