package secret

import "strings"

// shortestGenerated is the length from which a value without a known prefix can
// be told from a name.
const shortestGenerated = 20

// generated finds a machine-made credential around the long word s[start:end]:
// one that is built like a token, or that a word shortly before it announces.
func (sc *scanner) generated(start, end int) span {
	s := sc.text
	if at(s, end) == '(' || isCommitID(s[start:end]) && !oneOf(at(s, end), `"'`) {
		return span{}
	}
	if at(s, start-1) != '/' && isBuiltLikeToken(s[start:end]) && !followsPublicName(s, start) {
		return span{start, end}
	}
	if start < sc.judged {
		return span{}
	}
	inValue := func(c byte) bool { return isDotted(c) || c == '+' || c == '/' }
	start = skipBack(s[:start], max(sc.judged, sc.pos), inValue)
	sc.judged = skip(s, end, inValue)
	if v := strings.TrimRight(window(s[:sc.judged], start)[start:], "."); mayBeCredential(s, start, v) && isAnnounced(s, start, v) {
		return span{start, trimTrailing(s, start, skip(s, sc.judged, isEquals))}
	}
	return span{}
}

func followsPublicName(s string, i int) bool {
	start, end := wordBefore(s, i)
	return isPublic(s[start:end])
}

// mayBeCredential reports whether v, at s[i], is random and not plainly
// something else.
func mayBeCredential(s string, i int, v string) bool {
	switch {
	case len(v) < shortestGenerated, !isRandom(v):
		return false
	case oneOf(at(s, i-1), `@#%\`), v[0] == '/', strings.Contains(v, "/") && strings.Contains(v, "."): // part of a URL or path
		return false
	case strings.HasPrefix(v, "AAAA"), hasPrefixFold(v, "sha") && isDigit(v[3]): // a public key, a digest
		return false
	}
	return isOpaque(v) || isScrambled(v)
}

// isBuiltLikeToken matches the layout that most vendors have settled on: a short
// name, an underscore and a body longer than the ids that are made the same way.
// It also knows the vendors who put their mark inside.
func isBuiltLikeToken(v string) bool {
	if len(v) <= 32 {
		return false
	}
	cut := skipBack(v, 0, isAlnum)
	prefix, body := v[:cut], v[cut:]
	switch {
	case len(body) < 32: // Mailchimp
		return len(prefix) == 33 && all(prefix[:32], isHex) && strings.HasPrefix(body, "us")
	case prefix == "": // Azure, New Relic
		return strings.Contains(body, "JQQJ9") || len(body) == 40 && strings.HasSuffix(body, "NRAL")
	case prefix == "key-": // Mailgun
		return len(body) == 32
	}
	return len(prefix) > 2 && len(prefix) <= 20 && all(prefix[:2], isLower) && prefix[cut-1] == '_' &&
		all(prefix, isWord) && !some(prefix, isUpper) && isScrambled(body)
}

// isAnnounced reports whether a credential's name comes shortly before the
// random v, which starts at s[i]. Unless it is scrambled, v could as well be a
// digest, a UUID or an address, and must follow the name directly.
func isAnnounced(s string, i int, v string) bool {
	const mostWords, mostLines = 6, 2
	isID := len(v) <= 32 && at(v, skip(v, 0, isLower)) == '_' // msg_01..., cus_...
	scrambled := !isID && isScrambled(v)
	direct, said, value := true, false, i
	for range mostWords {
		start, end := wordBefore(s, i)
		name := s[start:end]
		word, qualifier := lastWord(name)
		kind := classifyAt(s, end)
		isKey := strings.EqualFold(word, "key")
		direct = direct && isBridge(s[end:i])
		switch {
		case name == "", strings.Count(s[end:value], "\n") > mostLines, strings.HasSuffix(strings.TrimSpace(s[end:i]), ";"):
			return false // too far, or in another statement
		case !scrambled && !direct, isPublic(name), name == strings.Trim(Marker, "[]"):
			return false
		case word == "" || name == "is": // as in "key 2 is"
			said = said || name == "is"
		case kind >= tokenKey, scrambled && mentionsCredential(name), scrambled && direct && (kind == vagueKey || word == "Client"):
			return true
		case isKey && kind == vagueKey && (qualifier != "" || said && isHexNumber(v)):
			return true
		case kind == plainKey && (isKey || strings.EqualFold(word, "token")): // a cache key, a page token
			return false
		default:
			direct = false
		}
		i = start
	}
	return false
}

// isBridge matches the punctuation that can lead from a name to its value on one
// line. A bare bracket or comma opens an aside instead.
func isBridge(gap string) bool {
	literal := strings.ContainsAny(gap, `"'`)
	return all(gap, func(c byte) bool { return oneOf(c, " \t`=:|*>") || literal && oneOf(c, `"'\([]).,`) })
}

// isScrambled matches generated text in both cases, which neither an identifier
// nor a hexadecimal id can be taken for.
func isScrambled(v string) bool {
	return some(v, isDigit) && count(v, isUpper)*6 >= len(v) && count(v, isLower)*6 >= len(v) && inWords(v)*10 < len(v)*3 && !isHexNumber(v) && isRandom(v)
}

// isOpaque matches a number, or text in one case that is neither a version nor
// a name with many dashes.
func isOpaque(v string) bool {
	oneCase := !some(v, isUpper) || !some(v, isLower)
	return isHexNumber(v) || oneCase && count(v, isAlnum)*8 >= len(v)*7 && strings.Count(v, ".") < 2
}

func isHexNumber(v string) bool { return all(strings.TrimPrefix(v, "0x"), isHex) }
