package secret

import "strings"

const pemDashes = "-----"

// privateKey finds the PEM, OpenSSH or PGP private key whose header starts with
// the word s[start:end]. A key that is cut off is hidden as far as it goes.
func privateKey(s string, start, end int) span {
	const begin = pemDashes + "BEGIN"
	if !strings.HasSuffix(s[start:end], begin) {
		return span{}
	}
	label, _, ok := strings.Cut(window(s, end)[end:], pemDashes)
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := end + len(label) + len(pemDashes)
	start = end - len(begin)
	data, after, _ := strings.Cut(s[body:], pemDashes)
	encoded := encodedEnd(data)
	onOwnLine := oneOf(at(data, 0), "\r\n\\") && some(data, isAlnum)
	if footer := "END" + label + pemDashes; strings.HasPrefix(after, footer) && (encoded > 0 || onOwnLine) {
		return span{start, body + len(data) + len(pemDashes) + len(footer)}
	}
	if encoded == 0 {
		return span{}
	}
	return span{start, body + encoded}
}

// encodedLines finds the base64 that starts on the line after s[i].
func encodedLines(s string, i int) span {
	start := skip(s, skip(window(s, i), i, func(c byte) bool { return oneOf(c, ": ") || isDigit(c) }), isSpace)
	end := start + encodedEnd(s[start:skip(s, start, func(c byte) bool { return isBase64(c) || isSpace(c) })])
	return span{start, end}
}

// encodedEnd returns the end of the lines of base64 that open data, or zero.
func encodedEnd(data string) int {
	const shortestLine, longestGap = 20, 32
	end, limit := 0, longestGap
	if strings.Contains(window(data, 0), ": ") { // headers come first
		limit = lookahead / 2
	}
	for i := 0; i < len(data) && i <= limit; i++ {
		run := skip(data, i, isBase64)
		if run-i >= shortestLine || end > 0 && run > i && data[run-1] == '=' {
			end, limit = run, run+longestGap
		}
		i = run
	}
	return end
}
