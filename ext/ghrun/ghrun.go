// Package ghrun runs the GitHub CLI for an agent, behind a guard.
package ghrun

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// Toolset is gh_read, gh_run and their commands.
var Toolset = op.Toolset{
	Name:       "gh",
	Privileged: true,
	Groups:     runner.Groups,
	Ops: runner.Ops[program](runner.Manual{
		Read:     `Run a gh command that only reads, such as args ["issue","list"].`,
		Run:      "Run a gh command that writes. For long text use stdin and --body-file -.",
		Examples: []string{"run issue list --label bug", `run --command "issue create" --subcommand "-t Crash -b 'On start'"`},
		Remote:   true,
	}),
}

type program struct{}

func (program) Name() string { return "gh" }

var grammar = runner.Grammar{Program: "gh", Rules: slices.Concat(reads, writes), Advice: advice, PFlag: true}

func (program) Check(args []string) (*runner.Line, error) {
	args = slices.Clone(args)
	switch {
	case len(args) == 1 && args[0] == "--version":
		args[0] = "version"
	case len(args) > 1 && args[0] != "api":
		if name, ok := map[string]string{"ls": "list", "new": "create", "co": "checkout"}[args[1]]; ok {
			args[1] = name
		}
	}
	if last := len(args) - 1; last > 0 && args[last] == "--help" && grammar.Knows(args[:last]) {
		args = slices.Concat([]string{"help"}, args[:last])
	}
	line, err := grammar.Parse(args)
	if err != nil {
		return nil, err
	}
	return line, checkValues(line)
}

func (program) Prepare(_ context.Context, j *runner.Job) error {
	places := j.Remotes
	for _, operand := range j.Operands {
		// Most operands can be an address, but only a repository is HOST/OWNER/NAME.
		if strings.Contains(operand, "://") && !strings.HasPrefix(j.Command, "search") {
			places = append(places, operand)
		}
	}
	for _, host := range j.Values("hostname") {
		places = append(places, "https://"+host)
	}
	for _, place := range places {
		if err := checkHost(place); err != nil {
			return err
		}
	}
	// An asset is PATTERN#LABEL.
	for _, file := range j.Files {
		pattern, _, _ := strings.Cut(file, "#")
		if j.Files = append(j.Files, pattern); !filepath.IsAbs(pattern) {
			pattern = j.Dir + string(filepath.Separator) + pattern
		}
		matches, _ := filepath.Glob(pattern) // gh reports a bad pattern
		j.Files = append(j.Files, matches...)
	}
	switch j.Command {
	case "repo clone", "gist clone":
		j.Slow = true
		return j.CheckDestination(j.Operand(1))
	case "repo fork", "repo create":
		if j.Slow = true; j.Has("clone") {
			return j.CheckDestination("")
		}
	case "release download", "run download":
		if j.Slow = true; j.Value("output") != "-" {
			j.Files = append(j.Files, cmp.Or(j.Value("output"), j.Value("dir"), "."))
			return j.NeedWorktree()
		}
	case "pr checkout", "repo sync", "release create", "release upload", "run watch":
		j.Slow = true
	case "pr checks":
		j.Slow = j.Has("watch")
	}
	return nil
}

// checkHost refuses a host that the user has not signed in to, since gh would
// send it the Enterprise token.
func checkHost(place string) error {
	var host string
	if u, err := url.Parse(place); err == nil && u.Host != "" {
		if host = u.Host; u.Scheme == "http" && auth.NormalizeHostname(host) != "github.localhost" {
			return runner.Refuse("%.200s would carry the token unencrypted", place).Hintf("use https")
		}
	} else if before, _, isSCP := strings.Cut(place, ":"); isSCP {
		host = before[strings.LastIndexByte(before, '@')+1:]
	} else if strings.Count(place, "/") >= 2 {
		host, _, _ = strings.Cut(place, "/")
	} else {
		return nil
	}
	for _, known := range append(auth.KnownHosts(), "github.com") {
		if auth.NormalizeHostname(known) == auth.NormalizeHostname(host) {
			return nil
		}
	}
	return runner.Refuse("%.100s is not a host that gh is signed in to, and would be sent a token", host).
		Hintf("the user can add it with gh auth login --hostname, or set GH_HOST")
}

// Parse has no view to parse: gh has --json.
func (program) Parse(_, page string) (any, string) { return nil, page }
