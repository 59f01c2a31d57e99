package config

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"gcc-toolkit/core/disk"
	"gcc-toolkit/core/guard"
	"gcc-toolkit/core/op"
)

func mustBe(what, got string) error { return fmt.Errorf("must be %s, not %.60q", what, got) }

func line(s string) (string, error) {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return "", mustBe("one line of text", s)
	}
	return s, nil
}

func word(s string) (string, error) {
	if strings.ContainsFunc(s, unicode.IsSpace) {
		return "", mustBe("one word", s)
	}
	return line(s)
}

func count(s string) (int, error) {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return 0, mustBe("a whole number, or 0 for no limit", s)
	}
	return int(n), nil
}

func duration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(s))
	if err != nil || d <= 0 {
		return 0, mustBe("a duration such as 90s or 5m", s)
	}
	return d, nil
}

func truth(s string) (string, error) {
	b, err := op.ParseBool(s)
	return strconv.FormatBool(b), err
}

// path expands ~ and variables. An unset one is refused, as "$WORK/repos" would
// otherwise be a folder at the root.
func path(s string) (_ string, err error) {
	s = os.Expand(s, func(name string) string {
		if os.Getenv(name) == "" {
			err = fmt.Errorf("the variable %.60q is not set", name)
		}
		return os.Getenv(name)
	})
	if err != nil {
		return "", err
	}
	return disk.Absolute(s)
}

// oneOf accepts the choices in any case. Other spellings of one follow it after "=".
func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		var names []string
		for _, choice := range choices {
			spellings := strings.Split(choice, "=")
			if slices.Contains(spellings, strings.ToLower(s)) {
				return spellings[0], nil
			}
			names = append(names, spellings[0])
		}
		return "", mustBe("one of "+strings.Join(names, ", "), s)
	}
}

func trustLevel(s string) (string, error) {
	policy, err := guard.NewPolicy(guard.Settings{TrustLevel: s}, nil)
	return policy.Trust.String(), err
}

// toolsets adds core, which is always on.
func toolsets(s string) (string, error) {
	names := []string{"core"}
	for _, typed := range op.SplitList(s) {
		name, err := oneOf("all", "core", "workflow")(typed)
		if err != nil {
			return "", err
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ","), nil
}
