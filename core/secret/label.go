package secret

import "strings"

// labelled finds a credential that the word s[start:end] announces without an
// assignment: "Bearer ...", "the password is ...", "seed phrase ...".
func labelled(s string, start, end int) span {
	word := s[start:end]
	if len(word) < len("basic") {
		return span{}
	}
	var buf [16]byte
	var label []byte
	switch word[0] | 0x20 { // spares most words the folding
	case 'a', 'b', 'c', 'i', 'p', 's', 't':
		label = fold(&buf, word)
	}
	switch string(label) {
	case "bearer":
		return credential(s, skip(s, end, isBlank), func(v string) bool { return isMixed(v) && !isKeyword(v) })
	case "basic":
		return credential(s, skip(s, end, isBlank), isBasicPair)
	case "cookie", "set-cookie":
		return cookies(s, end)
	case "identified": // SQL
		return identifiedBy(s, skip(s, end, isBlank), word == "IDENTIFIED")
	case "password", "passphrase", "passwd":
		return stated(s, afterOwner(s, end), isSpokenPassword, word == "PASSWORD")
	case "token", "secret", "api-key", "apikey":
		return stated(s, end, isRandom, false)
	}
	if isMnemonicLabel(s[:end]) {
		return mnemonic(s, end)
	}
	if len(word) >= len("api_key") && at(s, end) == ' ' && strings.Contains(word, "_") && classify(word) > tokenKey {
		return stated(s, end, isRandom, false) // aws configure set NAME VALUE
	}
	return span{}
}

// identifiedBy finds the password in SQL's "[WITH plugin] BY value" at s[i].
func identifiedBy(s string, i int, capitals bool) span {
	if hasPrefixFold(s[i:], "with ") {
		i = skip(s, skip(s, i+len("with "), isWord), isBlank)
	}
	if !hasPrefixFold(s[i:], "by ") {
		return span{}
	}
	i += len("by ")
	return argument(s, i, func(v string) bool {
		isLiteral := s[i] == '\''
		endsStatement := isLiteral && at(s, i+len(v)+len("''")) == ';'
		return endsStatement || capitals && (isLiteral || isMixed(v))
	})
}

// afterOwner skips the " for NAME" in "password for NAME is VALUE" and
// "password for NAME: VALUE".
func afterOwner(s string, i int) int {
	if !strings.HasPrefix(s[i:], " for ") {
		return i
	}
	end := skip(s, i+len(" for "), func(c byte) bool { return isDotted(c) || c == '@' })
	switch {
	case at(s, end) == ':':
		return end + 1
	case strings.HasPrefix(s[end:], " is "):
		return end
	}
	return i
}

// stated finds the value in "NAME VALUE" or "NAME is VALUE", where the name
// ends at s[i]. A literal counts whatever it holds after "is", and in SQL.
func stated(s string, i int, accept func(string) bool, sql bool) span {
	if at(s, i) != ' ' {
		return span{}
	}
	i++
	literal := sql && at(s, i) == '\''
	for _, verb := range [...]string{"is ", "is: ", "was ", "to ", "now "} {
		if strings.HasPrefix(s[i:], verb) {
			i += len(verb)
			literal = oneOf(at(s, i), `"'`) && hasPrefixFold(s[max(0, i-len(verb)-len("password ")):], "password")
		}
	}
	return argument(s, i, func(v string) bool { return literal && !isKeyword(v) || accept(v) })
}

// isSpokenPassword is stricter than isMixed: in prose, "password" is often
// followed by the name of an algorithm, a file or a function.
func isSpokenPassword(v string) bool {
	return len(v) >= 6 && isMixed(v) && isAlnum(v[0]) && !hasPrefixFold(v, "test") && !isKeyword(v) && !isExpression(v) && some(v, isLower) && !isShortHash(v) &&
		!strings.ContainsAny(v, "./:(=") && (isRandom(v) || !strings.ContainsAny(v, "_"))
}

func isShortHash(v string) bool {
	return len(v) >= 7 && len(v) <= 12 && all(v, isHex) && !some(v, isUpper)
}

func isMnemonicLabel(text string) bool {
	switch text[len(text)-1] | 0x20 {
	case 'c':
		return hasSuffixFold(text, "mnemonic")
	case 'e':
		return hasSuffixFold(text, "phrase") && !hasSuffixFold(text, "passphrase")
	case 's':
		return hasSuffixFold(text, "seed words") || hasSuffixFold(text, "recovery words")
	}
	return false
}

// mnemonicWords is the length of the shortest BIP-39 phrase.
const mnemonicWords = 12

// mnemonic finds a BIP-39 phrase that starts soon after its label, which ends
// at s[i]: twelve or more words of three to eight small letters, in a row.
func mnemonic(s string, i int) span {
	limit := i + lookahead/2
	var run span
	words := 0
	for i < len(s) && (words > 0 || i < limit) {
		// Spaces, commas and list numbers may part the words.
		start := skip(s, i, func(c byte) bool { return c <= ' ' || c == ',' || isDigit(c) })
		if isDigit(at(s, start-1)) && oneOf(at(s, start), ".)") {
			start = skip(s, start+1, isBlank)
		}
		end := skip(s, start, isLetter)
		listed := isMnemonicWord(s[start:end])
		if words >= mnemonicWords && (!listed || words == 2*mnemonicWords) {
			break
		}
		if !listed {
			words, i = 0, max(end, start+1)
			continue
		}
		if words == 0 {
			run.start = start
		}
		words, run.end, i = words+1, end, end
	}
	if words < mnemonicWords {
		return span{}
	}
	return run
}

// isMnemonicWord tests the shape of a BIP-39 word, and rules out the commonest
// English words of that shape which the list lacks.
func isMnemonicWord(w string) bool {
	switch w {
	case "the", "and", "for", "with", "was", "are", "not", "but", "from", "its", "has", "which", "should", "their", "were", "been", "than", "mnemonic":
		return false
	}
	return len(w) >= 3 && len(w) <= 8 && all(w, isLower)
}
