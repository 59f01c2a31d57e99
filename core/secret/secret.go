// Package secret finds credentials in text and hides them.
//
// A credential is recognised by its own shape (a vendor's token, a private
// key) or by its place (after a name such as DB_PASSWORD, in a URL, behind a
// flag, in a call). Length and randomness alone never count, so ids and hashes
// survive.
//
// The text is scanned by hand, word by word, and every table is static data:
// the package does no work at start and takes time linear in its input.
package secret

import "strings"

// Marker stands in for each credential that Mask removes.
const Marker = "[REDACTED]"

// maxPasses bounds rescanning. A marker can turn its neighbour into a word of
// its own, which only the next pass can recognise.
const maxPasses = 4

// Mask replaces each credential in s with Marker and says how many there were.
// All other bytes survive, valid UTF-8 or not. Masked text is left as it is,
// and text without credentials costs no allocation.
func Mask(s string) (string, int) {
	total := 0
	for range maxPasses {
		sc := scanner{text: s}
		masked, n := replace(s, sc.next)
		if n == 0 {
			break
		}
		s, total = masked, total+n
	}
	return s, total
}

// A span is the part text[start:end] that must be hidden. The zero span means
// that nothing was found.
type span struct{ start, end int }

func (sp span) found() bool { return sp.end > sp.start }

// replace puts Marker in place of each span that next yields, in order.
func replace(s string, next func() span) (string, int) {
	var out strings.Builder
	n, done := 0, 0
	for sp := next(); sp.found(); sp = next() {
		out.WriteString(s[done:sp.start])
		out.WriteString(Marker)
		n, done = n+1, sp.end
	}
	if n == 0 {
		return s, 0
	}
	out.WriteString(s[done:])
	return out.String(), n
}

// A scanner walks the words of a text and offers each to the rules.
type scanner struct {
	text    string
	pos     int
	judged  int     // the end of the last value tried as a generated one
	command command // the last program named on the line of text[noticed]
	noticed int
}

// next returns the next credential, or the zero span at the end of the text.
func (sc *scanner) next() span {
	s := sc.text
	runStart, run := 0, 0 // words in a row that could be a seed phrase's
	for i := sc.pos; i < len(s); {
		if !isWord(s[i]) {
			i++
			continue
		}
		start := i
		for i < len(s) && isWord(s[i]) {
			i++
		}
		if run == 0 {
			runStart = start
		}
		sp := sc.match(start, i)
		switch {
		case sp.found():
			sp, run = withPhrase(s, runStart, sp), 0
		case i-start >= shortestToken:
			sp, run = sc.generated(start, i), 0
		case hasMnemonicShape(s[start:i]):
			// A phrase that starts in these twelve words includes the last of them.
			if run = (run + 1) % mnemonicWords; run == 0 && isListed(s[start:i]) {
				sp = mnemonic(s, runStart, i, isListed, chanceRepeats)
			}
		case !isDigit(s[start]):
			run = 0
		}
		if sp.found() && s[sp.start:sp.end] != Marker {
			sc.pos = sp.end
			return sp
		}
	}
	return span{}
}

// match applies the rules to the word text[start:end].
func (sc *scanner) match(start, end int) span {
	s := sc.text
	if at(s, end) == '(' {
		if sp := callPassword(s, start, end); sp.found() {
			return sp
		}
	}
	isFlag := s[start] == '-' && end-start > 1
	endsHere := !isFlag && leadsNowhere(s, end)
	if endsHere && end-start < shortestToken {
		return labelled(s, start, end)
	}
	if sp := vendorToken(s, start, end); sp.found() {
		return sp
	}
	if sp := privateKey(s, start, end); sp.found() {
		return sp
	}
	if endsHere || at(s, end) == '.' && !isFlag {
		return labelled(s, start, end)
	}
	if strings.HasPrefix(s[end:], "://") {
		return urlPassword(s, end+len("://"))
	}
	if sp := passwordHash(s, start, end); sp.found() {
		return sp
	}
	if sp := dsnPassword(s, start, end); sp.found() {
		return sp
	}
	if sp := labelled(s, start, end); sp.found() {
		return sp
	}
	if sp := assignment(s, start, end); sp.found() {
		return sp
	}
	if isFlag {
		return sc.commandAt(start).flagValue(s, start, end)
	}
	return span{}
}

// leadsNowhere reports whether what follows a word, at s[i], rules out a URL, an
// assignment and a dotted token. That spares most words most of the rules.
func leadsNowhere(s string, i int) bool {
	switch at(s, i) {
	case '\n', '\r', ',', '(', ')', '[', '{', '}', '/', ';':
		return true
	case '.':
		return !isWord(at(s, i+1))
	case ' ':
		next := at(s, i+1)
		return isWord(next) && (next != 's' || !strings.HasPrefix(s[i:], " string = ")) || oneOf(next, "(\"-{[`*&'/")
	}
	return false
}
