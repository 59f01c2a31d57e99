package config

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"gcc-toolkit/core/git"
	"gcc-toolkit/core/op"
)

type sources struct {
	file file
	git  map[string]string // by keys in lower case
}

// readGit returns the user's own git settings. A repository's are left out: it
// may be a stranger's, and must not choose the node, the fees or the key.
func readGit(ctx context.Context) (map[string]string, error) {
	all, err := git.Runner{}.Config(ctx)
	if err != nil {
		if _, missing := exec.LookPath("git"); missing == nil {
			return nil, err
		}
	}
	values := map[string]string{}
	for _, s := range all {
		if s.Scope == "system" || s.Scope == "global" {
			values[s.Key] = s.Value
		}
	}
	return values, nil
}

// lookup returns the value under one of a setting's names, and where that is in
// words. An empty value counts only if the name ends in "?".
func (from sources) lookup(name string) (value, where string, found bool) {
	name, mayBeEmpty := strings.CutSuffix(name, "?")
	if variable, ok := strings.CutPrefix(name, "$"); ok {
		value, where = os.Getenv(variable), variable
	} else if key, ok := strings.CutPrefix(name, "git:"); ok {
		value, found = from.git[strings.ToLower(key)]
		where = key + " in git's config"
	} else {
		value, where = from.file.values[name], name+" in "+from.file.path
	}
	value = strings.TrimSpace(value)
	return value, where, value != "" || found && mayBeEmpty
}

func (from sources) apply(settings []setting) error {
	if err := from.file.checkKeys(settings); err != nil {
		return err
	}
	for _, s := range settings {
		if err := from.applyOne(s); err != nil {
			return op.Errorf(op.InvalidInput, "%v", err).Hintf("correct that setting, or remove it")
		}
	}
	return nil
}

func (from sources) applyOne(s setting) error {
	for name := range strings.FieldsSeq(s.names) {
		if value, where, found := from.lookup(name); found {
			if err := s.set(value); err != nil {
				return fmt.Errorf("%s: %w", where, err)
			}
			return nil
		}
	}
	if s.standard == "" {
		return nil
	}
	return s.set(s.standard)
}
