package audit

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and its letter.
const escaped, escapeLetters = "\"\\\n\r\t\b\f/", `"\nrtbf/`

// string reads a JSON string. A lone surrogate is kept as the three bytes that
// UTF-8 would give it, so that it sorts and is written back as it came.
func (p *parser) string() (string, bool) {
	if !p.take('"') {
		return "", false
	}
	var s []byte
	for {
		plain := 0
		for plain < len(p.src) && !needsEscape(p.src[plain]) {
			plain++
		}
		if plain == len(p.src) {
			return "", false
		}
		part := p.src[:plain]
		if p.src = p.src[plain:]; p.src[0] == '"' {
			if p.src = p.src[1:]; s == nil {
				return string(part), true
			}
			return string(append(s, part...)), true
		}
		r, size := unescape(p.src)
		if size == 0 {
			return "", false
		}
		if low, n := unescape(p.src[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			r, size = utf16.DecodeRune(r, low), size+n
		}
		if s, p.src = append(s, part...), p.src[size:]; utf16.IsSurrogate(r) {
			s = append(s, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			s = utf8.AppendRune(s, r)
		}
	}
}

func needsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// unescape returns the escape that src starts with and its size, 0 if none.
func unescape(src []byte) (r rune, size int) {
	if len(src) < 2 || src[0] != '\\' {
		return 0, 0
	}
	if i := strings.IndexByte(escapeLetters, src[1]); i >= 0 {
		return rune(escaped[i]), 2
	}
	if len(src) < 6 || src[1] != 'u' {
		return 0, 0
	}
	unit, err := strconv.ParseUint(string(src[2:6]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(unit), 6
}

func appendString(dst []byte, s string) []byte {
	dst = append(slices.Grow(dst, len(s)+2), '"')
	for {
		plain := 0
		for plain < len(s) && s[plain] <= '~' && !needsEscape(s[plain]) {
			plain++
		}
		if dst, s = append(dst, s[:plain]...), s[plain:]; s == "" {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRuneInString(s)
		if size == 1 && len(s) >= 3 && s[0] == 0xED {
			r, size = 0xD000|rune(s[1]&0x3F)<<6|rune(s[2]&0x3F), 3
		}
		s = s[size:]
		if i := strings.IndexRune(escaped, r); i >= 0 {
			dst = append(dst, '\\', escapeLetters[i])
		} else if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
			dst = appendUnit(appendUnit(dst, high), low)
		} else {
			dst = appendUnit(dst, r)
		}
	}
}

func appendUnit(dst []byte, r rune) []byte {
	const digits = "0123456789abcdef"
	return append(dst, '\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}

// appendFloat writes f as Python does, so that gcc-mcp can verify our lines.
func appendFloat(dst []byte, f float64) []byte {
	if size := math.Abs(f); f != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	start := len(dst)
	if dst = strconv.AppendFloat(dst, f, 'f', -1, 64); bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}
