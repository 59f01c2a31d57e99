package secret

import "strings"

// directive finds the value in a setting that has no operator, where
// s[start:end] is a credential's name: Gradle's `password "x"`, #define, a
// Dockerfile's ENV, redis.conf, .netrc and `gh secret set NAME --body x`.
func directive(s string, start, end int) span {
	name, i := s[start:end], skip(s, end, isBlank)
	if i == end {
		return span{}
	}
	from, to := wordBefore(s, start)
	lead := s[from:to]
	value := func(i int) span {
		return argument(s, i, func(v string) bool {
			isConstantName := lead == "define" && classify(name) != passwordKey && (!isMixed(v) || some(v, isBlank))
			return v[0] != '=' && !isPath(v) && !isKeyword(v) && !namesItself(name, v) && !isConstantName
		})
	}
	open, closing := quoteAt(s, i)
	opensLine := oneOf(at(s, skipBack(s[:start], 0, isBlank)-1), "\x00\n") || s[:start] == "\ufeff"
	switch {
	case name == "password" && followsLogin(s, start):
		return value(i)
	case lead == "set" && (strings.HasPrefix(s[i:], "--body ") || strings.HasPrefix(s[i:], "-b ")):
		return value(skip(s, i, isWord) + len(" "))
	case lead == "ENV", name == "requirepass", name == "masterauth",
		open != "" && open != "`" && (opensLine || lead == "define" || lead == "set" || lead == "setx"):
		// Prose would go on after the value.
		if sp := value(i); sp.found() && oneOf(at(s, skip(s, sp.end+len(closing), isBlank)), "\x00\r\n;") {
			return sp
		}
	}
	return span{}
}

// followsLogin reports whether "machine HOST login USER" comes just before s[i].
func followsLogin(s string, i int) bool {
	login := fieldBefore(s, fieldBefore(s, i))
	return strings.HasPrefix(s[login:], "login ") && strings.HasPrefix(s[fieldBefore(s, fieldBefore(s, login)):], "machine ")
}
