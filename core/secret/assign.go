package secret

import "strings"

// A syntax is the way in which a value is tied to its name.
type syntax int

const (
	noSyntax syntax = iota
	tight           // NAME=value: a shell, a query string, a flag
	loose           // name = value, name: value: settings, code or prose
	adjacent        // merely side by side: ("name", "value"), the next line
	compared        // name == "value", name || "value", getenv("NAME", "value")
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
	if owner := ownerOfValue(s, start, end); owner != "" {
		name, form = owner, max(form, loose)
	}
	kind := classify(name)
	if (kind == vagueKey || kind == shortKey) && at(s, start-1) == '.' { // api.key, db.pass
		kind = classifyAt(s, end)
	}
	switch {
	case kind == plainKey && startsLong(s, i):
		return argument(s, i, func(v string) bool { return isRandom(v) && (mentionsCredential(name) || isJWKSecret(s, start, name)) })
	case kind == plainKey, name == "PASS" && strings.HasPrefix(s[end:], ": "): // a test's verdict
		return span{}
	case name == "auth" && (at(s, i) == '(' || at(s, i-1) == '('): // auth=("user", "password")
		return callArgument(s, skip(s, i, func(c byte) bool { return c == '(' }), 1)
	case kind == headerKey:
		return authorization(s, i)
	case kind == shortKey && form <= loose && !some(name, isLower) && name != "PWD": // APP_PASS=value
		return argument(s, i, func(v string) bool {
			return len(v) >= 6 && (form == tight || isMixed(v)) && !isKeyword(v) && !isExpression(v) && !strings.ContainsAny(v, `/\ `)
		})
	case kind == shortKey, kind == passwordKey && form == adjacent:
		return argument(s, i, isSpokenPassword)
	case kind == vagueKey, form == adjacent, kind == tokenKey && form == compared:
		return argument(s, i, func(v string) bool { return isRandom(v) && !isDigest(s, start, end, v) })
	}
	if open, _ := quoteAt(s, i); open != "" {
		return argument(s, i, func(v string) bool {
			return isLiteralSecret(kind, name, v) && (form != compared || isMixed(v) || !isMetavariable(v) && !isPasswordWord(v) && !some(v, isBlank))
		})
	}
	return argument(s, i, func(v string) bool {
		rest := s[i+len(v):]
		switch {
		case isPath(v), form == compared, form == element && !strings.HasPrefix(rest[skip(window(rest, 0), 0, isSpace):], "</"):
			return false
		case form == tight:
			return isTightSecret(kind, name, v, at(rest, 0))
		}
		return isLooseSecret(kind, name, v, rest)
	})
}

// startsLong reports whether a random value has room at s[i]. It spares most
// assignments a closer look.
func startsLong(s string, i int) bool {
	i = skip(window(s, i), i, func(c byte) bool { return isQuote(c) || c == '\\' })
	return i+shortestRandom <= len(s) && all(s[i:i+shortestRandom], isToken68)
}

// ownerOfValue returns the name that the word s[start:end] stands in for, if the
// word is "value" or "default": {name: DB_PASSWORD, value: x}.
func ownerOfValue(s string, start, end int) string {
	switch s[start:end] {
	case "default":
		before := s[max(0, start-lookahead):start]
		if _, block, ok := strings.Cut(before[strings.LastIndexByte(before, '}')+1:], `variable "`); ok { // Terraform
			name, _, _ := strings.Cut(block, `"`)
			return name
		}
		fallthrough
	case "value", "Value", "ParameterValue":
		from, to := wordBefore(s, start)
		_, field := wordBefore(s, from)
		if (isQuote(at(s, to)) || oneOf(at(s, field), ":=")) && !strings.ContainsAny(s[to:start], ".})") {
			return s[from:to]
		}
	}
	return ""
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
	case inQuotes && c == ',' && at(s, start-2) == '(' && !some(s[start:end], isLower):
		return skip(s, i+1, isBlank), compared
	case inQuotes && c == ',':
		return skip(s, i+1, isBlank), adjacent
	case c == ':' && (next == '-' || isLetter(next)) && strings.HasSuffix(s[:start], "${"): // ${NAME:-value}
		return skip(s[:i+2], i+1, func(c byte) bool { return c == '-' }), tight
	case c == ':' && strings.HasPrefix(s[i:], "::="):
		i += 3
	case c == '=' && next == '>', next == '=' && oneOf(c, ":?+"), c == '<' && next == '-' && isBlank(at(s, i+2)):
		i += 2
	case (c == '=' || c == '!') && next == '=', (c == '|' || c == '?') && next == c:
		if i = skip(s, skip(s, i+2, isEquals), isBlank); isQuote(at(s, i)) {
			return i, compared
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
	end := skip(s[:min(len(s), i+len("uint8array"))], i, isWord)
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

// isDigest matches a hash or UUID under a name, s[start:end], as general as "key"
// or "sig". A qualifier narrows the name, as in "maps key", and so does a query.
func isDigest(s string, start, end int, v string) bool {
	if _, qualifier := lastWord(s[start:end]); qualifier != "" || !all(v, func(c byte) bool { return isHex(c) || c == '-' }) {
		return false
	}
	switch at(s, start-1) {
	case '?', '&', '.':
		return false
	case ' ':
		kind := classifyAt(s, end)
		return !isLetter(at(s, start-2)) || kind == plainKey || kind < secretKey && isCommitID(v)
	}
	return true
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
	word, qualifier := lastWord(v)
	own, _ := lastWord(name)
	return qualifier != "" && (v == name || !some(v, isLower)) || some(name, isLower) && isUpper(name[0]) && strings.EqualFold(word, own)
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
