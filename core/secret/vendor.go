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
	for i := start; i < end; i++ {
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
	for _, f := range formatsFor(s[i]) {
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

// formatsFor returns the formats whose prefix starts with c.
func formatsFor(c byte) []format {
	first := func(c byte) int {
		return sort.Search(len(formats), func(i int) bool { return formats[i].prefix[0] >= c })
	}
	return formats[first(c):first(c+1)]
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

// unprefixedToken finds the two common tokens whose mark is inside them: a
// Telegram bot's (digits, then ":AA") and a Microsoft Entra client secret (four
// characters, then "Q~").
func unprefixedToken(s string, start, end int) span {
	word, shortest := s[start:end], len("Q~")+30
	isTelegram := strings.HasPrefix(s[end:], ":AA") && len(word) >= 8 && all(strings.TrimPrefix(word, "bot"), isDigit)
	isEntra := at(s, end) == '~' && len(word) <= 5 && s[end-1] == 'Q'
	if !isTelegram && !isEntra {
		return span{}
	}
	if stop := skip(s, end+1, func(c byte) bool { return isDotted(c) || c == '~' }); stop-end >= shortest {
		return span{start, stop}
	}
	return span{}
}
