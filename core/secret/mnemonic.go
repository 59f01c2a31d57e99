package secret

import (
	_ "embed" // for the word list
	"sort"
	"strings"
)

// bip39 is the English word list of the BIP-39 standard: sorted, a word a line.
//
//go:embed bip39.txt
var bip39 string

// mnemonicWords is the length of the shortest BIP-39 phrase.
const mnemonicWords = 12

// chanceRepeats is the most words that chance repeats among a phrase's first
// twelve. Data, such as a row of true and false, repeats more.
const chanceRepeats = 3

// mnemonic finds a phrase that starts in s[i:limit]: twelve or more words in a
// row that are listed or, up to the length of the longest phrase, plausible. At
// most so many of the first twelve may be repeats.
func mnemonic(s string, i, limit int, plausible func(string) bool, mostRepeats int) span {
	var run span
	words, repeats := 0, 0
	for i < len(s) && (words > 0 || i < limit) {
		// Spaces, commas, quotes and list numbers may part the words.
		start := skip(s, i, func(c byte) bool { return c <= ' ' || c == ',' || isDigit(c) || isQuote(c) })
		if isDigit(at(s, start-1)) && oneOf(at(s, start), ".):") {
			start = skip(s, start+1, isBlank)
		}
		end := skip(s, start, isLetter)
		word := s[start:end]
		if words > 0 && words < mnemonicWords && strings.Contains(s[run.start:run.end], word) {
			repeats++
		}
		if repeats <= mostRepeats && (words < 2*mnemonicWords && plausible(word) || isListed(word)) {
			if words == 0 {
				run.start = start
			}
			words, run.end, i = words+1, end, end
			continue
		}
		if words >= mnemonicWords {
			break
		}
		words, repeats, i = 0, 0, max(end, start+1)
	}
	if words < mnemonicWords {
		return span{}
	}
	return run
}

// withPhrase widens sp to the phrase, starting at s[i] or later, that it is only
// a part of. Words such as "secret" are both labels and in the list.
func withPhrase(s string, i int, sp span) span {
	if phrase := mnemonic(s, i, sp.start+1, isListed, mnemonicWords); phrase.found() {
		return span{min(sp.start, phrase.start), max(sp.end, phrase.end)}
	}
	return sp
}

// isListed reports whether w is in the word list.
func isListed(w string) bool {
	if !hasMnemonicShape(w) {
		return false
	}
	_, found := sort.Find(len(bip39), func(i int) int {
		start := strings.LastIndexByte(bip39[:i], '\n') + 1
		return strings.Compare(w, bip39[start:skip(bip39, start, isLower)])
	})
	return found
}

func hasMnemonicShape(w string) bool { return len(w) >= 3 && len(w) <= 8 && isLower(w[0]) }

// isMnemonicWord allows for a typing slip or another language, and rules out
// the commonest English words of the right shape which the list lacks.
func isMnemonicWord(w string) bool {
	switch w {
	case "the", "and", "for", "with", "was", "are", "not", "but", "from", "its", "has", "which", "should", "their", "were", "been", "than", "mnemonic":
		return false
	}
	return hasMnemonicShape(w) && all(w, isLower)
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
