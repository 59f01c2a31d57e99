package secret

import (
	"sort"
	"strings"
)

// shortestToken is the length of the shortest token of any format.
const shortestToken = 15

// vendorToken finds a token of a known format that starts in the word
// s[start:end]: at its start, after an escape such as \n or %3D, or after a
// dash or underscore.
func vendorToken(s string, start, end int) span {
	if end-start < shortestToken && (!oneOf(at(s, end), ".:~") || !isWord(at(s, end+1))) {
		return span{}
	}
	if sp := unprefixedToken(s, start, end); sp.found() {
		return sp
	}
	escape := start
	switch at(s, start-1) {
	case '\\':
		escape++
	case '%':
		escape += 2
	case '[': // a terminal colour
		escape = skip(s, start, isDigit) + 1
	}
	room := skip(s[:min(len(s), end+shortestToken)], end, isToken68) - shortestToken
	for i := start; i < end && i <= room; i++ {
		if (i == start || i == escape || !isAlnum(s[i-1])) && isLetter(s[i]) {
			if tokenEnd := tokenAt(s, i, i == start); tokenEnd > 0 {
				return span{i, tokenEnd}
			}
		}
	}
	return span{}
}

// tokenAt returns the end of the token that starts at s[i], or zero.
func tokenAt(s string, i int, wordStart bool) int {
	if end := jwtEnd(s, i); end > 0 {
		return end
	}
	first := sort.Search(len(formats), func(n int) bool { return formats[n].prefix[0] >= s[i] })
	for _, f := range formats[first:] {
		if f.prefix[0] != s[i] {
			break
		}
		if at(s, i+1) != f.prefix[1] || !strings.HasPrefix(s[i:], f.prefix) {
			continue
		}
		from := i + len(f.prefix)
		body := s[from:skip(window(s, from), from, f.body)]
		// A short prefix also starts ordinary names, as in sk-learn-pipeline-test.
		distinct := len(f.prefix) > 3 && wordStart && (some(body, isDigit) || !strings.ContainsAny(body, "_-."))
		if len(body) >= f.min && (distinct || isRandom(body)) && !all(s[i:from+len(body)], isHex) {
			return trimTrailing(s, from, skip(s, from, f.body))
		}
	}
	return 0
}

// jwtEnd returns the end of the JSON Web Token at s[i], or zero.
func jwtEnd(s string, i int) int {
	if !strings.HasPrefix(s[i:], "eyJ") {
		return 0
	}
	header := skip(s[:min(len(s), i+maxJWTHeader)], i, isWord)
	if header-i < 8 || at(s, header) != '.' {
		return 0
	}
	payload := skip(s, header+1, isWord)
	if at(s, payload) != '.' && !strings.HasPrefix(s[header+1:], "eyJ") {
		return 0
	}
	return trimTrailing(s, i, skip(s, payload, isDotted))
}

// maxJWTHeader bounds the search for a token's first dot.
const maxJWTHeader = 4 * lookahead

// passwordHash finds a hash in the format of /etc/shadow and htpasswd whose
// scheme is s[start:end]. A weak password can be recovered from one.
func passwordHash(s string, start, end int) span {
	if at(s, start-1) != '$' || at(s, end) != '$' {
		return span{}
	}
	switch s[start:end] {
	case "1", "2a", "2b", "2y", "5", "6", "7", "8", "9", "y", "apr1", "argon2i", "argon2id", "scrypt", "pbkdf2-sha256", "pbkdf2-sha512":
		w := window(s, end)
		stop := trimTrailing(w, end, skip(w, end, func(c byte) bool { return isBase64(c) || oneOf(c, ".,$") }))
		if digest := s[end+strings.LastIndexByte(s[end:stop], '$')+1 : stop]; len(digest) >= 22 && some(digest, isUpper) {
			return span{end + 1, stop}
		}
	}
	return span{}
}

// unprefixedToken finds the common tokens that are known by what joins their
// first word, s[start:end], to the rest.
func unprefixedToken(s string, start, end int) span {
	word, rest := s[start:end], s[end:]
	switch {
	case strings.HasPrefix(rest, ":AA") && len(word) >= 8 && all(strings.TrimPrefix(word, "bot"), isDigit): // Telegram
	case at(s, end) == '~' && (len(word) <= 5 && s[end-1] == 'Q' || word == "sha256"): // Microsoft Entra, OpenShift
	case at(s, end) == '!' && len(word) == 15 && strings.HasPrefix(word, "00D"): // Salesforce
	case strings.HasPrefix(rest, ".atlasv1."): // Terraform
	case at(s, end) == '.' && at(rest, 7) == '.' && len(word) >= 24 && len(word) <= 28 && oneOf(word[0], "MNO") && isScrambled(word): // Discord
	default:
		return span{}
	}
	if stop := skip(s, end+1, func(c byte) bool { return isDotted(c) || c == '~' }); stop-end >= 32 {
		return span{start, trimTrailing(s, start, stop)}
	}
	return span{}
}
