package gitrun

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"gcc-toolkit/core/runner"
	"gcc-toolkit/core/runner/runnertest"
)

func TestClasses(t *testing.T) { runnertest.Classes(t, program{}) }

func FuzzCheck(f *testing.F) {
	runnertest.Fuzz(f, program{}, "--exec", "--upload-pack", "--receive-pack", "--ext-diff", "--textconv",
		"--config", "--template", "--pathspec-from-file", "--open-files-in-pager")
}

// newRepo returns a function that runs git in a new repository, and gives all that it printed.
func newRepo(t *testing.T) func(args ...string) string {
	dir := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, _ := cmd.CombinedOutput() // the tests expect failures
		return string(out)
	}
	git("init", "--initial-branch=main")
	git("-c", "user.name=Maintainer", "-c", "user.email=maintainer@example.com", "commit", "--allow-empty", "--message=Start")
	return git
}

func TestRespellingKeepsTheMeaning(t *testing.T) {
	git := newRepo(t)
	for _, c := range runnertest.Cases(t) {
		args, _ := runner.Split(c.Line)
		if line, _ := (program{}).Check(args); c.Class == "read" {
			if got, want := git(append(strings.Fields(line.Command), line.Args...)...), git(args...); got != want {
				t.Errorf("%s printed %q, and as %q printed %q", c.Line, want, line.Args, got)
			}
		}
	}
}

// If git took a switch of ours to need a value, the word after it would escape
// the guard; if it took a value for more switches, those would.
func TestOptionsTakeValuesAsGitSays(t *testing.T) {
	git := newRepo(t)
	usage := regexp.MustCompile(`(?m)^    (-\w)?(?:, )?(--[\w-]+)?( [<(.[])?`)
	compared := 0
	for _, rule := range grammar.Rules {
		for command := range strings.SplitSeq(rule.Commands, ",") {
			words := strings.Fields(command)
			if words[0] == "lfs" || words[0] == "bisect" || words[0] == "submodule" || words[0] == "rev-list" {
				continue // their usage has another form
			}
			for _, m := range usage.FindAllStringSubmatch(strings.ReplaceAll(git(append(words, "-h")...), "[no-]", ""), -1) {
				for _, flag := range m[1:3] {
					line, err := grammar.Parse(append(words, flag, "user.name"))
					if err != nil || len(line.Options) != 1 || strings.Contains(refFilters, strings.TrimLeft(flag, "-")+"?") {
						continue
					}
					if compared++; (line.Options[0].Value != "") != (m[3] != "") {
						t.Errorf("%s %s: git says %q", command, flag, m[0])
					}
				}
			}
		}
	}
	if compared < 400 {
		t.Errorf("only %d options were compared", compared)
	}
}

// A page can start or end anywhere, and holds the repository's own text.
func FuzzParse(f *testing.F) {
	f.Add("# branch.ab +1 -2\n2 R. N... 1 1 1 a b R100 new\t\"old\"\nu UU\n")
	f.Add("1\t2\ta.txt\n-\t-\tb.png\n\ndiff --git")
	f.Add("abc\ndate\nauthor\n\nmessage\x00*\tmain\tabc\t\t\t\n")
	f.Fuzz(func(t *testing.T, page string) {
		for _, view := range []string{"status", "log", "diff", "branch"} {
			if data, rest := (program{}).Parse(view, page); data == nil && len(rest) != len(page) {
				t.Errorf("%s lost text: %q became %q", view, page, rest)
			}
		}
	})
}
