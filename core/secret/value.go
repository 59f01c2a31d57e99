package secret

import (
	"path"
	"strings"
)

// quoted returns the inside of the string literal that opens at s[i]. Quotes
// may be escaped, as in JSON within JSON, or typographic. A literal that is
// cut off runs to the end of its line. ok is false if no quote opens at s[i].
func quoted(s string, i int) (inside span, ok bool) {
	open, closing := quoteAt(s, i)
	if open == "" {
		return span{}, false
	}
	start := i + len(open)
	// In Print("Password: ") the quote ends a string rather than starts one.
	if oneOf(at(s, start), " \t),;") || at(s, start) == '+' && !isAlnum(at(s, start+1)) {
		return span{}, true
	}
	end := start
	for ; end < len(s) && s[end] != '\n' && s[end] != '\r'; end++ {
		if strings.HasPrefix(s[end:], closing) {
			return span{start, end}, true
		}
		if s[end] == '\\' && oneOf(at(s, end+1), `\"'`) {
			end++
		}
	}
	if !isAlnum(at(s, start)) {
		return span{}, true
	}
	return span{start, end}, true
}

func quoteAt(s string, i int) (open, closing string) {
	switch rest := s[i:]; {
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
		return rest[:3], rest[:3]
	case strings.HasPrefix(rest, "“") && strings.Contains(window(rest, 0), "”"):
		return "“", "”"
	case isQuote(at(s, i)):
		return rest[:1], rest[:1]
	case strings.HasPrefix(rest, `\"`):
		return `\"`, `\"`
	}
	return "", ""
}

// bareEnd returns the end of the unquoted value at s[i]. Punctuation belongs to
// it unless it ends the value or leads to another pair, as in "a=1&b=2".
func bareEnd(s string, i int) int {
	end, depth := i, 0
	for ; end < len(s); end++ {
		switch c := s[end]; {
		case c <= ' ', isQuote(c) && !isAlnum(at(s, end+1)), c == '\\' && oneOf(at(s, end+1), "nr\"\r\n"), c == '<' && at(s, end+1) == '/':
			return trimTrailing(s, i, end)
		case oneOf(c, "&;,") && at(s, skip(s, end+1, isDotted)) == '=':
			return end
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}"):
			if depth--; depth < 0 && !isAlnum(at(s, end+1)) {
				return end
			}
		}
	}
	return trimTrailing(s, i, end)
}

func trimTrailing(s string, start, end int) int {
	return start + len(strings.TrimRight(s[start:end], ",;.:"))
}

// peek returns as much of the unquoted value at s[i] as a rule may judge it by.
func peek(s string, i int) string { return s[i:bareEnd(window(s, i), i)] }

// argument returns the quoted or unquoted value at s[i], unless it is a
// placeholder or accept turns it down.
func argument(s string, i int, accept func(string) bool) span {
	sp, isQuoted := quoted(s, i)
	value := s[sp.start:sp.end]
	if !isQuoted {
		value = peek(s, i)
	}
	switch {
	case isPlaceholder(value) || !accept(value):
		return span{}
	case isQuoted:
		return sp
	}
	return span{i, bareEnd(s, i)}
}

func anything(string) bool { return true }

// isPlaceholder matches what stands for a credential without being one:
// variables, templates, format verbs, stars and earlier masks.
func isPlaceholder(v string) bool {
	if strings.Trim(v, "*.-_…•●") == "" || len(v) < 4 && all(v, isPunctuation) {
		return true
	}
	last := v[len(v)-1]
	switch v[0] {
	case '$':
		name := v[1:skip(v, 1, isWord)]
		return oneOf(at(v, 1), "{(") || len(name) == len(v)-1 && (!some(name, isDigit) || !some(name, isLower)) || strings.HasPrefix(v, "$env:")
	case '<':
		return last == '>' || all(v[1:], isLetter)
	case '{':
		return last == '}' || oneOf(at(v, 1), `{"`)
	case '[':
		return last == ']'
	case '%':
		return last == '%' || oneOf(at(v, 1), "([") || isLetter(at(v, skip(v, 1, isVerbFlag))) && !isAlnum(at(v, skip(v, 1, isVerbFlag)+1))
	case '&':
		return strings.HasPrefix(v, "&lt;") || strings.HasPrefix(v, "&#x3C;")
	case '#':
		return at(v, 1) == '{'
	}
	return len(v) > 2 && strings.Trim(v, "xX") == "" || hasPrefixFold(v, "your_") || hasPrefixFold(v, "your-") || strings.EqualFold(v, "redacted")
}

func isPunctuation(c byte) bool { return c < 0x80 && !isAlnum(c) }
func isVerbFlag(c byte) bool    { return oneOf(c, "#+-.") }

// isConstant matches the values that switch something on or off.
func isConstant(v string) bool {
	var buf [16]byte
	switch string(fold(&buf, v)) {
	case "true", "false", "yes", "no", "on", "off", "nil", "null", "none", "undefined":
		return true
	}
	return false
}

// isKeyword matches the types, constants and states that follow a credential's
// name in code and in reports.
func isKeyword(v string) bool {
	var buf [16]byte
	switch string(fold(&buf, strings.TrimRight(v, "?[]"))) {
	case "empty", "unset", "set",
		"string", "str", "&str", "bytes", "byte", "[]byte", "text", "int", "number", "bool", "boolean", "any", "object", "varchar", "secretstr",
		"uint8", "uint32", "uint64", "int32", "int64", "u8", "u32", "u64", "i32", "i64", "uint8array", "utf8", "base64",
		"sha256", "sha512", "sha-256", "argon2", "argon2id", "pbkdf2", "bcrypt", "scrypt", "hs256", "rs256", "es256", "ed25519", "aes256", "aes-256", "oauth2",
		"required", "optional", "missing", "invalid", "incorrect", "wrong", "expired", "hidden", "masked", "changed", "rotated", "unchanged", "passed", "failed", "added", "removed",
		"ok", "warning", "notice", "todo", "n/a", "read", "write", "include", "omit", "same-origin", "inherit", "await", "new":
		return true
	}
	return isConstant(v)
}

// isExpression matches code that yields a value: a call, an index, a field.
func isExpression(v string) bool {
	v = strings.TrimLeft(v, "&*!([]")
	end := skip(v, 0, func(c byte) bool { return isDotted(c) || c == ':' || c == '?' })
	if end == 0 || isDigit(v[0]) || isRandom(v[:end]) {
		return false
	}
	dotted := strings.Contains(v[:end], ".")
	if end == len(v) {
		return strings.Contains(v, "::") || dotted && !strings.Contains(v, "-") && (!some(v, isDigit) || classify(v) != plainKey)
	}
	closed := oneOf(v[len(v)-1], ")]}>([{")
	return oneOf(v[end], "([{<") && (closed || dotted || !some(v, isDigit)) || v[end-1] == '-' && v[end] == '>'
}

// isPath matches a file name or URL, which says where a credential is kept.
func isPath(v string) bool {
	for _, prefix := range [...]string{"./", "../", "~/", "/etc/", "/run/", "/var/", "/home/", "/Users/", "/tmp/", "/path/", "/usr/", "/dev/", "http://", "https://", "file:", "op://"} {
		if strings.HasPrefix(v, prefix) {
			return true
		}
	}
	extension := path.Ext(v)
	return extension == ".pem" || strings.Contains(v, "/") && len(extension) > 2 && len(extension) <= 5 && all(extension[1:], isLower) && !some(v, isDigit)
}

// isMixed matches a word that is neither prose nor a number: it has letters,
// and digits or symbols too.
func isMixed(v string) bool {
	symbol := func(c byte) bool { return isDigit(c) || oneOf(c, "!@#$%^&+") }
	return len(v) >= 5 && some(v, isLetter) && some(v, symbol) || isRandom(v)
}

const shortestRandom = 16

// isRandom matches generated text: long, and changing between digits, capitals
// and small letters far more often than an identifier does.
func isRandom(v string) bool {
	if len(v) < shortestRandom {
		return false
	}
	changes := 0
	for i := 1; i < len(v); i++ {
		a, b := v[i-1], v[i]
		if !isToken68(b) {
			return false
		}
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	if changes*7 < len(v) {
		return false
	}
	capitals := count(v, isUpper)
	switch {
	case capitals > 0 && inWords(v)*2 >= len(v):
		return false
	case some(v, isDigit):
		return changes*5 >= len(v)
	}
	return changes*9 >= len(v)*2 || capitals*3 >= len(v) && inWords(v)*3 < len(v)
}

// inWords counts the small letters of v that could spell words: runs of three or
// more, with vowels to speak them by.
func inWords(v string) int {
	n := 0
	for i := 0; i < len(v); i++ {
		run := v[i:skip(v, i, isLower)]
		if len(run) >= 3 && count(run, func(c byte) bool { return oneOf(c, "aeiouy") })*4 >= len(run) {
			n += len(run)
		}
		i += len(run)
	}
	return n
}
