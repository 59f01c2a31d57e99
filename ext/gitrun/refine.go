package gitrun

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/runner"
)

// checkValues refuses the values that make a harmless option run a program.
func checkValues(l *runner.Line) error {
	for _, strategy := range l.Values("strategy") {
		if !slices.Contains([]string{"ort", "recursive", "resolve", "octopus", "ours", "subtree"}, strategy) {
			return runner.Refuse("the strategy %.40q would run a program of that name", strategy).Hintf("use one of git's own, such as ort")
		}
	}
	for _, format := range l.Values("format", "pretty", "sort", "group") {
		if strings.Contains(format, "%G") || strings.Contains(format, "(signature") {
			return runner.Refuse("a format that checks signatures runs another program").Hintf("use verify-commit with git_run")
		}
	}
	return nil
}

// listsOrCreates tells a pattern to list from a name to create.
func listsOrCreates(l *runner.Line) error {
	if l.Operands != nil && !l.Has("list", "n", "contains", "no-contains", "merged", "no-merged", "points-at") {
		l.Effect = op.LocalWrite
	}
	return nil
}

func symbolicRef(l *runner.Line) error {
	if len(l.Operands) > 1 {
		return runner.Refuse("symbolic-ref may only read").Hintf("use switch, or remote set-head")
	}
	return nil
}

func clean(l *runner.Line) error {
	if l.Has("dry-run") {
		l.Effect, l.Destroys = op.Read, ""
	}
	return nil
}

func apply(l *runner.Line) error {
	if l.Has("check", "stat", "numstat", "summary") && !l.Has("3way", "reject") {
		l.Effect = op.Read
	}
	return nil
}

// move checks the destination, which git would reach through a symlink.
func move(l *runner.Line) error {
	for _, operand := range l.Operands {
		l.Files = append(l.Files, path.Dir(operand))
	}
	if n := len(l.Operands); n > 0 {
		l.Files = append(l.Files, l.Operands[n-1])
	}
	return nil
}

// checkout overwrites files when it is given paths. A lone operand may be one
// too, which only the worktree can tell: see [checksOutPath].
func checkout(l *runner.Line) error {
	if l.Dashes >= 0 && len(l.Operands) > l.Dashes || len(l.Operands) > 1 {
		l.Destroys = "checkout of files"
	}
	return nil
}

func restore(l *runner.Line) error {
	if !l.Has("staged") || l.Has("worktree") {
		l.Destroys = "restore in the worktree"
	}
	return nil
}

func initialise(l *runner.Line) error {
	l.Files = append(l.Files, cmp.Or(l.Operand(0), "."))
	return nil
}

func bundle(l *runner.Line) error {
	if l.Command == "bundle create" {
		l.Outputs = append(l.Outputs, l.Operand(0))
	} else {
		l.Files = append(l.Files, l.Operand(0))
	}
	return nil
}

// remoteAt marks the operand that names another repository.
func remoteAt(i int) func(*runner.Line) error {
	return func(l *runner.Line) error {
		if i < len(l.Operands) {
			l.Remotes = append(l.Remotes, l.Operands[i])
		}
		return nil
	}
}

func refspecs(l *runner.Line) []string { return l.Operands[min(1, len(l.Operands)):] }

func fetch(l *runner.Line) error {
	for _, spec := range refspecs(l) {
		_, target, _ := strings.Cut(spec, ":")
		if target != "" && !strings.HasPrefix(target, "refs/remotes/") && (spec[0] == '+' || l.Has("prune")) {
			l.Destroys = l.Command + " " + spec
		}
	}
	return remoteAt(0)(l)
}

func push(l *runner.Line) error {
	for _, spec := range refspecs(l) {
		if strings.HasPrefix(spec, "+") || len(spec) > 1 && spec[0] == ':' {
			l.Destroys = "push " + spec
		}
	}
	if l.Has("dry-run") {
		l.Effect, l.Destroys = op.LocalWrite, ""
	}
	return remoteAt(0)(l)
}

// everydayKeys are the settings that may be written: none names a program, a
// file or a server. A * stands for a name.
const everydayKeys = `user.name user.email init.defaultbranch advice.* color.ui column.ui
	core.autocrlf core.eol core.safecrlf core.filemode core.ignorecase core.quotepath core.whitespace core.longpaths core.abbrev
	branch.*.merge branch.*.rebase branch.*.description branch.autosetupmerge branch.autosetuprebase branch.sort tag.sort
	pull.rebase pull.ff push.default push.autosetupremote push.followtags fetch.prune remote.*.prune merge.ff merge.conflictstyle
	rebase.autostash rebase.autosquash rebase.updaterefs rerere.enabled rerere.autoupdate commit.gpgsign commit.verbose tag.gpgsign
	diff.algorithm diff.renames diff.colormoved log.date log.decorate log.follow status.showuntrackedfiles submodule.recurse gc.auto`

func config(l *runner.Line) error {
	// Git takes what follows the first operand for a value, whatever it looks like.
	if slices.ContainsFunc(l.Options, func(o runner.Option) bool { return o.After > 0 }) {
		return runner.Refuse("config reads options only before the key").Hintf("put the options first")
	}
	key := l.Operand(0)
	if l.Operands != nil && !strings.Contains(key, ".") && !l.Has("get-regexp", "regexp") {
		return runner.Refuse("config %.40s is not on the allow-list", key).Hintf("name a key such as user.name, or use --list")
	}
	if l.Command == "config" && len(l.Operands) > 1 && !l.Has("get", "get-all", "get-regexp") {
		l.Effect = op.LocalWrite
	}
	switch {
	case l.Effect == op.Read:
	case l.Has("global", "system"):
		return runner.Refuse("settings outside the repository are the user's to change").Hintf("leave out --global and --system")
	case !matchesKey(everydayKeys, key):
		return runner.Refuse("%.80s is not an everyday setting, and others can run programs later", key).Hintf("ask the user to set it")
	}
	return nil
}

// matchesKey reports whether a key fits one of the patterns.
func matchesKey(patterns, key string) bool {
	key = strings.ToLower(key)
	for pattern := range strings.FieldsSeq(patterns) {
		before, after, wild := strings.Cut(pattern, "*")
		if key == pattern || wild && len(key) >= len(before+after) && strings.HasPrefix(key, before) && strings.HasSuffix(key, after) {
			return true
		}
	}
	return false
}
