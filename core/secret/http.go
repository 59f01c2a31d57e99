package secret

import (
	"encoding/base64"
	"strings"
)

// urlPassword finds the password in the URL whose authority starts at s[i], or
// the user name when that is a token.
func urlPassword(s string, i int) span {
	end := userinfoEnd(s, i)
	user, password, _ := strings.Cut(s[i:end], ":")
	switch {
	case (password == "" || password == "x-oauth-basic") && isRandom(user):
		return span{i, i + len(user)}
	case password == "x-oauth-basic" || isPlaceholder(password):
		return span{}
	}
	return span{end - len(password), end}
}

// userinfoEnd returns the index of the @ before the host, or i if there is none.
// People paste passwords unescaped, so a slash ends the search only after
// something that looks like a host or a port.
func userinfoEnd(s string, i int) int {
	end, colon, inHost := i, -1, true
	for j := i; j < len(s); j++ {
		switch c := s[j]; {
		case c <= ' ', oneOf(c, "\"`<>"), strings.HasPrefix(s[j:], "://"):
			return end
		case c == '@' && s[j-1] != '/':
			end, inHost = j, strings.HasPrefix(s[j:], "@localhost")
		case c == ':' && colon < 0 && end == i:
			colon, inHost = j, s[i] == '['
		case (c == '.' || c == ':') && end > i:
			inHost = true
		case oneOf(c, "/?#,") && (inHost || colon < 0 || isPort(s[colon+1:j])):
			return end
		}
	}
	return end
}

// dsnPassword finds the password in a connection string without a scheme:
// user:password@host:port and MySQL's user:password@tcp(host), where
// s[start:end] is the user, and a line of .pgpass, where it is the port.
func dsnPassword(s string, start, end int) span {
	if at(s, end) != ':' || isSpace(at(s, end+1)) {
		return span{}
	}
	rest := s[end+1 : skip(window(s, end), end, func(c byte) bool { return c > ' ' && c != '(' })]
	if sign := strings.LastIndexByte(rest, '@'); sign > 0 && !isPlaceholder(rest[:sign]) {
		password, host := rest[:sign], rest[sign+1:]
		port := skip(host, 0, isDotted)
		if host == "tcp" || at(host, port) == ':' && isDigit(at(host, port+1)) && !isPublic(host[:port]) && isSpokenPassword(password) {
			return span{end + 1, end + 1 + sign}
		}
	}
	if s[start:end] == "5432" && at(s, start-1) == ':' && strings.Count(rest, ":") == 2 && !isDigit(rest[0]) {
		if password := strings.LastIndexByte(rest, ':') + 1; !isPlaceholder(rest[password:]) {
			return span{end + 1 + password, end + 1 + len(rest)}
		}
	}
	return span{}
}

// oraclePassword finds the password in the user/password@database after s[i].
func oraclePassword(s string, i int) span {
	w := window(s, i)
	slash := skip(w, i+1, isWord)
	sign := skip(w, slash, func(c byte) bool { return c > ' ' && c != '@' })
	if at(w, slash) != '/' || at(w, sign) != '@' || isPlaceholder(w[slash+1:sign]) {
		return span{}
	}
	return span{slash + 1, sign}
}

func isPort(s string) bool {
	return len(s) < 32 && (all(s, isDigit) || oneOf(s[0], "${%") && isPlaceholder(s) || strings.EqualFold(s, "port"))
}

// authorization finds the credential in an Authorization header's value, which
// starts at s[i]. The scheme stays.
func authorization(s string, i int) span {
	open, _ := quoteAt(s, i)
	start := i + len(open)
	end := skip(window(s, start), start, isWord)
	var buf [16]byte
	switch string(fold(&buf, s[start:end])) {
	case "bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "ssws", "oauth", "dpop":
		if start = skip(s, end, isBlank); start == end {
			break
		}
		return credential(s, start, func(v string) bool { return !isHeaderProse(v) })
	default: // a vendor's own scheme
		if sp := credential(s, skip(s, end, isBlank), isRandom); sp.found() && sp.start > end && end-start < shortestRandom {
			return sp
		}
	}
	return credential(s, start, func(v string) bool { return isMixed(v) && at(s, start+len(v)) != '(' })
}

func isHeaderProse(v string) bool {
	switch v {
	case "token", "tokens", "header", "headers", "auth", "authentication", "scheme", "credentials", "and", "or", "is", "for", "in", "with", "to":
		return true
	}
	return false
}

// credential returns the HTTP credential at s[i], if accept takes it.
func credential(s string, i int, accept func(string) bool) span {
	v := strings.TrimRight(s[i:skip(window(s, i), i, isToken68)], ".")
	if isPlaceholder(v) || !accept(v) {
		return span{}
	}
	return span{i, trimTrailing(s, i, skip(s, i, isToken68))}
}

// isBasicPair reports whether v starts as "user:password" in base64.
func isBasicPair(v string) bool {
	v = strings.TrimRight(v, "=")
	if len(v) < 4 || !all(v, isBase64) || all(v[1:], isLower) {
		return false
	}
	var encoded, decoded [lookahead]byte
	n, err := base64.RawStdEncoding.Decode(decoded[:], encoded[:copy(encoded[:], v)])
	colon := false
	for _, c := range decoded[:n] {
		if c < ' ' || c > '~' {
			return false
		}
		colon = colon || c == ':'
	}
	return err == nil && colon
}

// cookies finds the pairs of a Cookie header, whose name ends at s[i].
func cookies(s string, i int) span {
	if at(s, i) != ':' {
		return span{}
	}
	start := skip(s, i+1, isBlank)
	equals := skip(s, start, isDotted)
	if equals == start || at(s, equals) != '=' || isPlaceholder(peek(s, equals+1)) {
		return span{}
	}
	end := bareEnd(s, equals+1)
	for strings.HasPrefix(s[end:], "; ") && at(s, skip(s, end+2, isDotted)) == '=' {
		end = bareEnd(s, end+2)
	}
	return span{start, end}
}
