package secret

import "strings"

// A syntax is the way in which a value is tied to its name.
type syntax int

const (
	noSyntax syntax = iota
	tight           // NAME=value: a shell, a query string, a flag
	loose           // name = value, name: value: settings, code or prose
	adjacent        // merely side by side: setenv("NAME", "value"), a comparison, the next line
	element         // <name>value</name>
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
	if (kind == vagueKey || kind == shortKey) && at(s, start-1) == '.' { // api.key, db.pass
		kind = classify(s[max(0, start-16):end])
	}
	switch {
	case kind == plainKey && (mentionsCredential(name) || isJWKSecret(s, start, name)):
		return argument(s, i, isRandom)
	case kind == plainKey, name == "PASS" && strings.HasPrefix(s[end:], ": "): // a test's verdict
		return span{}
	case kind == headerKey:
		return authorization(s, i)
	case kind == shortKey, kind == passwordKey && form == adjacent:
		return argument(s, i, isSpokenPassword)
	case kind == vagueKey, form == adjacent:
		return argument(s, i, func(v string) bool { return isRandom(v) && !isDigest(name, v) })
	}
	if open, _ := quoteAt(s, i); open != "" {
		return argument(s, i, func(v string) bool { return isLiteralSecret(kind, name, v) })
	}
	return argument(s, i, func(v string) bool {
		rest := s[i+len(v):]
		switch {
		case isPath(v), form == element && !strings.HasPrefix(rest[skip(window(rest, 0), 0, isSpace):], "</"):
			return false
		case form == tight:
			return isTightSecret(kind, name, v, at(rest, 0))
		}
		return isLooseSecret(kind, name, v, rest)
	})
}

// operator reads what ties the name s[start:end] to a value, and returns where
// the value starts.
func operator(s string, start, end int) (int, syntax) {
	i := end
	for i < end+3 && (isQuote(at(s, i)) || oneOf(at(s, i), `\]*`)) { // "name", env["name"], **name**
		i++
	}
	inQuotes := i > end
	i = afterType(s, skip(s, i, isBlank))
	switch c, next := at(s, i), at(s, i+1); {
	case c == '>' && i == end && at(s, start-1) == '<':
		return skip(s, i+1, isSpace), element
	case inQuotes && c == ',':
		return skip(s, i+1, isBlank), adjacent
	case inQuotes && strings.HasPrefix(s[i:], "value="):
		return i + len("value="), adjacent
	case c == '=' && next == '>', next == '=' && oneOf(c, ":?+"), c == '<' && next == '-' && isBlank(at(s, i+2)):
		i += 2
	case (c == '=' || c == '!') && next == '=':
		if i = skip(s, skip(s, i+1, isEquals), isBlank); isQuote(at(s, i)) {
			return i, adjacent
		}
		return 0, noSyntax
	case strings.HasPrefix(s[i:], "："):
		i += len("：")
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
	case c == ':' && oneOf(at(s, start-1), "/:"): // may be a path and line, a scope, an ARN
		return skip(s, i+1, isBlank), adjacent
	default:
		i++
	}
	i = skip(s, i, isBlank)
	if end := afterType(s, i); end > i {
		i = end + len("= ")
	}
	if oneOf(at(s, i), "\r\n|") { // the value may be on the next line
		return skip(s, i+1, isSpace), adjacent
	}
	if oneOf(at(s, i), "bru@(") && isQuote(at(s, i+1)) { // a literal's prefix
		i++
	}
	return i, loose
}

// afterType skips the type in `password: str = "x"` or `password string = "x"`.
func afterType(s string, i int) int {
	end := skip(window(s, i), i, isWord)
	if strings.HasPrefix(s[end:], " = ") && isKeyword(s[i:end]) {
		return end + len(" ")
	}
	return i
}

// isJWKSecret matches the private parts of a JSON Web Key.
func isJWKSecret(s string, start int, name string) bool {
	switch name {
	case "d", "p", "q", "dp", "dq", "qi", "k":
		return at(s, start-1) == '"' && strings.Contains(s[max(0, start-4*lookahead):start], `"kty"`)
	}
	return false
}

// isDigest matches a hash under a name as general as "key" or "sig".
func isDigest(name, v string) bool {
	_, rest := lastWord(name)
	return rest == "" && all(v, func(c byte) bool { return isHex(c) || c == '-' })
}

func isLiteralSecret(kind keyKind, name, v string) bool {
	switch {
	case isPath(v), isKeyword(v), kind == tokenKey && v[0] == '#': // a colour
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
	return qualifier != "" && (v == name || !some(v, isLower)) || some(name, isLower) && isUpper(name[0]) && classify(v) == classify(name)
}

// isTightSecret takes any value of an environment variable but a switch. Under
// other names it turns down code, as in login(password=password), and counts.
func isTightSecret(kind keyKind, name, v string, next byte) bool {
	if !some(name, isLower) {
		return !isConstant(v)
	}
	isName := all(v, isDotted) && !some(v, isDigit) && !strings.Contains(v, "-")
	isArgument, isField := oneOf(next, ",)"), strings.Contains(v, ".")
	switch {
	case isKeyword(v), !isName && !all(v, isDotted) && isExpression(v):
		return false
	case isName && (isArgument && isField || (isArgument || isField) && classify(v) != plainKey):
		return false
	}
	return kind != tokenKey || len(v) > 5 || !all(v, isDigit)
}

// isLooseSecret judges the unquoted v in "name: v" or "name = v", before rest.
func isLooseSecret(kind keyKind, name, v, rest string) bool {
	if isKeyword(v) || isExpression(v) || len(v) <= len("0xffffffff") && strings.HasPrefix(strings.TrimPrefix(v, "-"), "0x") {
		return false
	}
	if isRandom(v) {
		return true
	}
	if all(v, isWord) && isUpper(name[0]) && some(name, isLower) && oneOf(at(rest, 0), ",}") {
		return false // a field set from a variable
	}
	if isMixed(v) {
		return kind > tokenKey || all(v, isWord) || len(v) >= 20 || isLetter(v[0]) && isSpokenPassword(v)
	}
	// A plain word counts only when it stands alone, as in a settings file.
	next := at(rest, skip(rest, 0, isBlank))
	alone := next == 0 || oneOf(next, "\r\n#<") || isQuote(at(rest, 0))
	isVariable := some(name, isLower) && (classify(v) >= tokenKey && !strings.EqualFold(v, "secret") || hasPrefixFold(v, "password_"))
	return kind > tokenKey && alone && len(v) >= 4 && !isVariable
}
