package ghrun

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// readsEnvironment matches jq's env and $ENV, but not a field such as .env.
var readsEnvironment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^.\w"])env\b|\$ENV\b`) })

// checkValues covers the options whose value can reach further than they do.
func checkValues(l *runner.Line) error {
	// Help on an extension starts it.
	if l.Command == "help" && l.Operands != nil && !grammar.Knows(l.Operands) && l.Operands[0] != "formatting" {
		return runner.Refuse("there is help only for the commands on the allow-list").Hintf("name one, such as help pr list")
	}
	if l.Has("jq") && slices.ContainsFunc(l.Values("jq"), readsEnvironment().MatchString) {
		return runner.Refuse("a --jq filter that reads the environment can reveal the token").Hintf(`write a field of that name as .env or "env"`)
	}
	for _, field := range l.Values("field") {
		if _, value, _ := strings.Cut(field, "="); strings.HasPrefix(value, "@") {
			l.Files = append(l.Files, value[1:])
		}
	}
	return nil
}

func api(l *runner.Line) error {
	for _, header := range l.Values("header") {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		if !slices.Contains([]string{"accept", "content-type", "if-none-match", "if-modified-since", "x-github-api-version", "graphql-features"}, name) {
			return runner.Refuse("the header %.40q is not on the allow-list", name).Hintf("leave it out")
		}
	}
	endpoint, _, _ := strings.Cut(l.Operand(0), "?")
	endpoint, _, _ = strings.Cut(endpoint, "#")
	if unescaped, err := url.PathUnescape(endpoint); err == nil {
		endpoint = strings.ToLower(path.Clean(unescaped))
	}
	method, hasBody := strings.ToUpper(l.Value("method")), l.Has("field", "raw-field", "input")
	if method == "" && hasBody {
		method = "POST"
	}
	switch {
	case path.Base(endpoint) == "graphql":
		graphQL(l)
	case method == "", method == "GET", method == "HEAD":
	case strings.HasSuffix(endpoint, "token"), strings.HasSuffix(endpoint, "tokens"), strings.HasSuffix(endpoint, "jitconfig"):
		return runner.Refuse("that request would return a new token").Hintf("ask the user to run the command")
	case method != "DELETE" && slices.Contains([]string{"keys", "gpg_keys", "ssh_signing_keys"}, path.Base(endpoint)):
		return runner.Refuse("that request would give a key access").Hintf("ask the user to run the command")
	default:
		l.Effect = op.RemoteWrite
		if method == "DELETE" || strings.Contains(endpoint, "/git/refs/") && (l.Has("input") || hasField(l, "force=")) {
			l.Destroys = "api --method " + method
		}
	}
	return nil
}

func hasField(l *runner.Line, prefix string) bool {
	return slices.ContainsFunc(l.Values("field", "raw-field"), func(field string) bool { return strings.HasPrefix(field, prefix) })
}

var (
	mutation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bmutation\b`) })
	deletion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(delete[A-Z]|updateRef|archiveRepository)`) })
)

// graphQL takes a query that it cannot see for the worst.
func graphQL(l *runner.Line) {
	_, inAddress, _ := strings.Cut(l.Operand(0), "?")
	if l.Has("input") || hasField(l, "query=@") || inAddress != "" {
		l.Effect, l.Destroys = op.RemoteWrite, "api graphql with a query that is not in the arguments"
	}
	for _, field := range l.Values("field", "raw-field") {
		if query, ok := strings.CutPrefix(field, "query="); ok && mutation().MatchString(query) {
			if l.Effect = op.RemoteWrite; deletion().MatchString(query) {
				l.Destroys = "api graphql with that mutation"
			}
		}
	}
}

func configGet(l *runner.Line) error {
	if !slices.Contains([]string{"git_protocol", "editor", "prompt", "pager", "browser"}, l.Operand(0)) {
		return runner.Refuse("the setting %.40q may hold a token", l.Operand(0)).Hintf("use config list")
	}
	return nil
}

func firstIsRepo(l *runner.Line) error {
	if len(l.Operands) > 2 || l.Dashes >= 0 {
		return runner.Refuse("git's own options are not passed on").Hintf("use git clone for them")
	}
	l.Remotes = append(l.Remotes, l.Operand(0))
	return nil
}

func labelSource(l *runner.Line) error {
	if l.Command == "label clone" {
		l.Remotes = append(l.Remotes, l.Operands...)
	}
	return nil
}

func assets(l *runner.Line) error {
	l.Files = append(l.Files, l.Operands[min(1, len(l.Operands)):]...)
	return nil
}

// download keeps an artifact, which can hold any paths, away from .git.
func download(l *runner.Line) error {
	if dir := path.Clean(l.Value("dir")); dir == "." || strings.Contains(dir, "..") || path.IsAbs(dir) {
		return runner.Refuse("an artifact unpacked among the repository's files could add hooks").Hintf("add --dir with a subfolder, such as artifacts")
	}
	return nil
}
