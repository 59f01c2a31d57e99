package secret

import "strings"

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return c <= ' ' }
func isEquals(c byte) bool { return c == '=' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isWord matches letters, digits, '_' and '-'. It is asked about every byte, so
// it reads a table instead of branching.
func isWord(c byte) bool { return wordBytes[c] != ' ' }

const wordBytes = blanks +
	"             -  0123456789      " +
	" ABCDEFGHIJKLMNOPQRSTUVWXYZ    _" +
	" abcdefghijklmnopqrstuvwxyz     " +
	blanks + blanks + blanks + blanks

const blanks = "                                "

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }

// isToken68 matches the characters of an HTTP credential (RFC 9110).
func isToken68(c byte) bool { return isDotted(c) || isBase64(c) || c == '~' }

func isWebhookPath(c byte) bool { return isToken68(c) || c == '@' }

// at returns s[i], or zero outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// skip returns the end of the run of matching bytes that starts at s[i].
func skip(s string, i int, match func(byte) bool) int {
	for i < len(s) && match(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of matching bytes that ends s, but no
// less than floor.
func skipBack(s string, floor int, match func(byte) bool) int {
	i := len(s)
	for i > floor && match(s[i-1]) {
		i--
	}
	return i
}

// wordBefore returns the bounds of the last word that ends shortly before s[i].
// They are equal if there is none.
func wordBefore(s string, i int) (start, end int) {
	floor := max(0, i-lookahead/4)
	end = skipBack(s[:i], floor, func(c byte) bool { return !isWord(c) })
	return skipBack(s[:end], floor, isWord), end
}

// fieldBefore returns the start of the blank-separated field that ends shortly
// before s[i].
func fieldBefore(s string, i int) int {
	floor := max(0, i-lookahead/4)
	return skipBack(s[:skipBack(s[:i], floor, isSpace)], floor, func(c byte) bool { return !isSpace(c) })
}

func count(s string, match func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if match(s[i]) {
			n++
		}
	}
	return n
}

func all(s string, match func(byte) bool) bool { return skip(s, 0, match) == len(s) }

func some(s string, match func(byte) bool) bool {
	for i := range len(s) {
		if match(s[i]) {
			return true
		}
	}
	return false
}

func oneOf(c byte, set string) bool {
	for i := range len(set) { // faster than IndexByte for a handful of bytes
		if set[i] == c {
			return true
		}
	}
	return false
}

// lookahead is how far a rule may read before it decides. The bound keeps the
// scan linear when candidate after candidate is turned down.
const lookahead = 256

// window cuts s off at lookahead bytes past i.
func window(s string, i int) string { return s[:min(len(s), i+lookahead)] }

// fold writes word into buf in lower case, for use in a switch. A word that
// does not fit is no keyword, and comes back empty.
func fold(buf *[16]byte, word string) []byte {
	if len(word) > len(buf) {
		return nil
	}
	for i := range len(word) {
		buf[i] = word[i]
		if isUpper(word[i]) {
			buf[i] |= 0x20
		}
	}
	return buf[:len(word)]
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// hasSuffixFold takes a suffix that starts with a small letter.
func hasSuffixFold(s, suffix string) bool {
	start := len(s) - len(suffix)
	return at(s, start)|0x20 == suffix[0] && strings.EqualFold(s[start:], suffix)
}
