package secret

import "strings"

// labelInitials holds, for each length, the first letters of the words in
// labelled's switch. It spares most words the folding.
var labelInitials = [...]string{3: "k", 4: "et", 5: "bcltw", 6: "abcps", 7: "as", 8: "p", 10: "imps", 11: "cr", 13: "p"}

// labelled finds a credential that the word s[start:end] announces without an
// assignment: "Bearer ...", "the password is ...", "seed phrase ...".
func labelled(s string, start, end int) span {
	word := s[start:end]
	var buf [16]byte
	if len(word) >= len(labelInitials) || !oneOf(word[0]|0x20, labelInitials[len(word)]) {
		if len(word) < len("api_key") {
			return span{}
		}
		return compoundLabel(s, start, end)
	}
	switch string(fold(&buf, word)) {
	case "bearer":
		return credential(s, skip(s, end, isBlank), func(v string) bool { return isMixed(v) && !isKeyword(v) })
	case "basic":
		return credential(s, skip(s, end, isBlank), isBasicPair)
	case "cookie", "set-cookie":
		return cookies(s, end)
	case "identified": // SQL
		return identifiedBy(s, skip(s, end, isBlank), word == "IDENTIFIED")
	case "echo":
		return piped(s, end)
	case "sqlplus", "thin":
		return oraclePassword(s, end)
	case "credentials", "creds", "login":
		return spokenPair(s, end)
	case "private-lines": // PuTTY
		return encodedLines(s, end)
	case "password", "passphrase", "passwd", "requirepass", "masterauth":
		return spaced(s, start, end)
	case "token", "secret", "api-key", "apikey":
		return stated(s, word, end)
	case "key":
		if classifyAt(s, end) == secretKey {
			return stated(s, word, end)
		}
	}
	return compoundLabel(s, start, end)
}

// compoundLabel is labelled for the labels that are known by their ending.
func compoundLabel(s string, start, end int) span {
	switch word := s[start:end]; {
	case isMnemonicLabel(s[:end]):
		return mnemonic(s, end, end+lookahead/2, isMnemonicWord, mnemonicWords)
	case !isBlank(at(s, end)):
	case strings.Contains(word, "_") && classify(word) > tokenKey:
		return spaced(s, start, end)
	case hasSuffixFold(word, "to-SecureString"):
		return secureString(s, end)
	}
	return span{}
}

// spaced finds the value that only blanks or words part from the credential's
// name s[start:end].
func spaced(s string, start, end int) span {
	if sp := directive(s, start, end); sp.found() {
		return sp
	}
	return stated(s, s[start:end], end)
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

// afterOwner skips the owner in "password for OWNER is VALUE", "password of
// OWNER: VALUE" and "password (OWNER): VALUE".
func afterOwner(s string, i int) int {
	w := window(s, i)
	if strings.HasPrefix(w[i:], " (") {
		if end := skip(w, i+len(" ("), isDotted); strings.HasPrefix(w[end:], "):") {
			return end + len("):")
		}
	}
	if !strings.HasPrefix(w[i:], " for ") && !strings.HasPrefix(w[i:], " of ") {
		return i
	}
	end := skip(w, i+1, isLetter)
	for range 4 {
		end = skip(w, end+1, func(c byte) bool { return isDotted(c) || isQuote(c) || c == '@' })
		switch {
		case at(w, end) == ':':
			return end + 1
		case at(w, end) != ' ' || w[end-1] == '.':
			return i
		case strings.HasPrefix(w[end:], " is "):
			return end
		}
	}
	return i
}

// stated finds the value in "NAME VALUE" or "NAME is VALUE", where the name
// ends at s[end]. A password's literal counts whatever it holds after a verb, and
// in SQL.
func stated(s, name string, end int) span {
	i := afterOwner(s, end)
	if at(s, i) != ' ' {
		return span{}
	}
	i = skip(s, i, isBlank)
	literal := name == "PASSWORD" && at(s, i) == '\''
	for _, link := range [...]string{"is ", "is: ", "was ", "now ", "set ", "changed ", "to ", "| ", "- ", "-> ", "→ "} {
		if at(s, i) == link[0] && strings.HasPrefix(s[i:], link) {
			i = skip(s, i+len(link), isBlank)
			literal = isLetter(link[0]) && oneOf(at(s, i), `"'`)
		}
	}
	switch {
	case classify(name) == passwordKey:
		return argument(s, i, func(v string) bool { return literal && !isKeyword(v) || isSpokenPassword(v) || isScrambled(v) })
	case !startsLong(s, i):
		return span{}
	}
	// Forty hexadecimal digits are a commit id, unless quoted or right after the name.
	sure := name != "key" && (s[end:i] == " " || s[end:i] == " is ") || oneOf(s[i], `"'`)
	return argument(s, i, func(v string) bool { return isRandom(v) && !isPath(v) && (sure || !isCommitID(v)) })
}

// spokenPair finds the password in "USER / PASSWORD" or "USER:PASSWORD", after a
// label that ends at s[i].
func spokenPair(s string, i int) span {
	w := window(s, i)
	for _, link := range [...]string{":", " are", " is", " with", " as", " "} {
		if strings.HasPrefix(w[i:], link) {
			i += len(link)
		}
	}
	end := skip(w, i, func(c byte) bool { return isDotted(c) || c == '@' })
	switch {
	case end == i || w[i-1] != ' ':
	case at(w, end) == ':':
		return argument(s, end+len(":"), isSpokenPassword)
	case strings.HasPrefix(w[end:], " / "):
		return argument(s, end+len(" / "), isSpokenPassword)
	}
	return span{}
}

// isSpokenPassword is stricter than isMixed: in prose, "password" is often
// followed by the name of an algorithm, a file or a function.
func isSpokenPassword(v string) bool {
	return len(v) >= 6 && isMixed(v) && isAlnum(v[0]) && !hasPrefixFold(v, "test") && !isKeyword(v) && !isExpression(v) && some(v, isLower) && !isShortHash(v) &&
		!strings.ContainsAny(v, "/:(=") && (!strings.ContainsAny(v, "._") || isRandom(v) && !strings.Contains(v, ".") || meetsPolicy(v))
}

// meetsPolicy matches a password with the capital, digit and symbol that sites ask for.
func meetsPolicy(v string) bool {
	return some(v, isUpper) && some(v, isDigit) && strings.ContainsAny(v, "!@#$%^&*")
}

func isCommitID(v string) bool { return len(v) == 40 && all(v, isHex) }

func isShortHash(v string) bool {
	return len(v) >= 7 && len(v) <= 12 && all(v, isHex) && !some(v, isUpper)
}
