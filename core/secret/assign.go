package secret

import "strings"

// A syntax is the way in which a value is tied to its name.
type syntax int

const (
	noSyntax syntax = iota
	tight           // NAME=value: a shell, a query string, a flag
	loose           // name = value, name: value: settings, code or prose
)

// assignment finds the value given to the name s[start:end], if the name is a
// credential's. The less the name and syntax prove, the more the value must.
func assignment(s string, start, end int) span {
	i, form := operator(s, start, end)
	if form == noSyntax {
		return span{}
	}
	name := s[start:end]
	kind := classify(name)
	if kind == vagueKey && at(s, start-1) == '.' { // api.key, db.pass
		kind = classify(s[max(0, start-16):end])
	}
	switch kind {
	case plainKey:
		return span{}
	case headerKey:
		return authorization(s, i)
	case vagueKey:
		return argument(s, i, func(v string) bool { return isRandom(v) && !isDigest(name, v) })
	}
	if open, _ := quoteAt(s, i); open != "" {
		return argument(s, i, func(v string) bool { return isLiteralSecret(kind, name, v) })
	}
	return argument(s, i, func(v string) bool {
		if isKeyword(v) || isPath(v) || isExpression(v) {
			return false
		}
		if form == tight {
			return isTightSecret(kind, v, at(s, i+len(v)))
		}
		return isLooseSecret(kind, name, v, s[i+len(v):])
	})
}

// operator reads what ties the name s[start:end] to a value, and returns where
// the value starts.
func operator(s string, start, end int) (int, syntax) {
	i := end
	for i < end+3 && (isQuote(at(s, i)) || oneOf(at(s, i), `\]*`)) { // "name", env["name"], **name**
		i++
	}
	i = skip(s, i, isBlank)
	switch c, next := at(s, i), at(s, i+1); {
	case c == '>' && i == end && at(s, start-1) == '<':
		return i + 1, loose
	case c == '=' && next == '>', c == ':' && next == '=':
		i += 2
	case c != '=' && c != ':', next == c:
		return 0, noSyntax
	case c == '=' && i == end && !isBlank(next):
		return i + 1, tight
	case c == '=' && i == end: // NAME= sets nothing, and a command follows
		if !some(s[start:end], isLower) {
			return 0, noSyntax
		}
		i++
	case strings.HasPrefix(s[i:], ":** "):
		i += 3
	case c == ':' && oneOf(at(s, start-1), "/:"): // a path and line, a scope, an ARN
		if !strings.HasPrefix(s[start:], "_") {
			return 0, noSyntax
		}
		i++
	default:
		i++
	}
	return afterType(s, skip(s, i, isBlank)), loose
}

// afterType skips the type in `password: str = "value"`.
func afterType(s string, i int) int {
	end := skip(window(s, i), i, isWord)
	if strings.HasPrefix(s[end:], " = ") && isKeyword(s[i:end]) {
		return end + len(" = ")
	}
	return i
}

// isDigest matches a hash under a name as general as "key" or "signature".
func isDigest(name, v string) bool {
	_, rest := lastWord(name)
	return rest == "" && all(v, func(c byte) bool { return isHex(c) || c == '-' })
}

func isLiteralSecret(kind keyKind, name, v string) bool {
	switch {
	case isPath(v), isKeyword(v):
		return false
	case kind == passwordKey:
		return !namesItself(name, v)
	}
	return !namesItself(name, v) && (kind == secretKey || !some(v, isBlank))
}

// namesItself matches a constant that spells out a credential's name, as in
// EnvToken = "GH_TOKEN" or KeyPassword = "password".
func namesItself(name, v string) bool {
	if !all(v, isDotted) || some(v, isDigit) || classify(v) == plainKey {
		return false
	}
	_, qualifier := lastWord(v)
	return qualifier != "" && !some(v, isLower) || some(name, isLower) && isUpper(name[0]) && classify(v) == classify(name)
}

// isTightSecret turns down only a variable passed by name, as in
// login(password=password), and a count, as in pass=2.
func isTightSecret(kind keyKind, v string, next byte) bool {
	if oneOf(next, ",)") && all(v, isWord) && !some(v, isDigit) && classify(v) != plainKey {
		return false
	}
	return kind != tokenKey || len(v) > 5 || !all(v, isDigit)
}

// isLooseSecret judges the unquoted v in "name: v" or "name = v", before rest.
func isLooseSecret(kind keyKind, name, v, rest string) bool {
	if isRandom(v) {
		return true
	}
	if all(v, isWord) && isUpper(name[0]) && some(name, isLower) && oneOf(at(rest, 0), ",}") {
		return false // a field set from a variable
	}
	if isMixed(v) {
		return kind > tokenKey || all(v, isWord)
	}
	// A plain word counts only when it stands alone, as in a settings file.
	next := at(rest, skip(rest, 0, isBlank))
	alone := next == 0 || oneOf(next, "\r\n#<")
	isVariable := classify(v) != plainKey && some(name, isLower)
	return kind > tokenKey && alone && len(v) >= 4 && !isVariable
}
