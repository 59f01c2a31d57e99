// Package words finds the words of a text, in the one form under which a
// search and the text that it should find will meet.
package words

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a word in lower case, without accents.
type Word struct {
	Text       string
	Start, End int // its place in the text
	// Joined marks a word made of others: an identifier as a whole, neighbouring
	// parts of one or of a path, or two neighbouring CJK characters.
	Joined bool
}

const maxWord = 128

// Split yields the words of s. Identifiers come apart at every change of case
// and at punctuation, so that any casing of one gives the same words.
func Split(s string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		var previous, whole Word // whole is the identifier so far
		parts := 0
		endIdentifier := func() bool {
			return parts < 3 || len(whole.Text) > maxWord || yield(whole)
		}
		for at := 0; ; {
			word, ok := next(s, at)
			if !ok {
				endIdentifier()
				return
			}
			gap := s[at:word.Start]
			joined := at > 0 && gap != " " && len(gap) <= 2 && strings.Trim(gap, "_-./:\\") == ""
			if joined && strings.Trim(gap, "_-") == "" && !IsIdeographic(word.Text) && !IsIdeographic(previous.Text) && len(whole.Text) <= maxWord {
				whole, parts = Word{whole.Text + word.Text, whole.Start, word.End, true}, parts+1
			} else {
				if !endIdentifier() {
					return
				}
				whole, parts = word, 1
			}
			if !yield(word) || joined && !yield(Word{previous.Text + word.Text, previous.Start, word.End, true}) {
				return
			}
			previous, at = word, word.End
		}
	}
}

type class int

const (
	other class = iota
	lower
	upper
	digit
	mark      // an accent, which belongs to the character before it
	ideograph // of a script that puts no space between words
)

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func classAt(s string, i int) (class, int) {
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case 'a' <= r && r <= 'z':
		return lower, size
	case 'A' <= r && r <= 'Z':
		return upper, size
	case '0' <= r && r <= '9':
		return digit, size
	case r < utf8.RuneSelf, r == utf8.RuneError:
		return other, size
	case unicode.IsMark(r), r == 'ﾞ', r == 'ﾟ':
		return mark, size
	case r == 'ー', r == 'ｰ', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.So):
		return ideograph, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r):
		return lower, size
	case unicode.IsDigit(r):
		return digit, size
	}
	return other, size
}

// IsIdeographic reports whether a word is of a script that puts no space between
// words, and so is split into characters.
func IsIdeographic(word string) bool {
	c, _ := classAt(word, 0)
	return c == ideograph
}

// next returns the first word from start on.
func next(s string, start int) (Word, bool) {
	last, size := classAt(s, start)
	for ; last == other || last == mark; last, size = classAt(s, start) {
		if start += size; size == 0 {
			return Word{}, false
		}
	}
	end := start + size
	for end-start < maxWord {
		if last == lower && end < len(s) && isLower(s[end]) { // most of any text
			end++
			continue
		}
		c, size := classAt(s, end)
		if c == mark || last == ideograph && isJamoTail(s[end:]) {
			end += size
			continue
		}
		if c == other {
			size = apostrophe(s[end:])
		}
		if size == 0 || last == ideograph || c == ideograph || c == upper && (last == lower || startsWord(s, end+size)) {
			break
		}
		last, end = c, end+size
	}
	for _, suffix := range [...]string{"++", "#"} { // C++ and C#
		if end-start == 1 && strings.HasPrefix(s[end:], suffix) {
			end += len(suffix)
		}
	}
	return Word{Text: fold(s[start:end]), Start: start, End: end}, true
}

// isJamoTail reports whether s starts with the vowel or last consonant of a
// Hangul syllable that was decomposed, as in file names on macOS.
func isJamoTail(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return 0x1160 <= r && r <= 0x11ff
}

// startsWord reports whether the capital before i begins a word, as the R of
// HTTPRequest does, and the L of URLs does not.
func startsWord(s string, i int) bool {
	c, size := classAt(s, i)
	for ; c == mark; c, size = classAt(s, i) {
		i += size
	}
	after, _ := classAt(s, i+size)
	return c == lower && (s[i] != 's' || after == lower)
}

// apostrophe returns the size of the one that s starts with, if it is inside a word.
func apostrophe(s string) int {
	r, size := utf8.DecodeRuneInString(s)
	if c, _ := classAt(s, size); (r == '\'' || r == '’') && (c == lower || c == upper) {
		return size
	}
	return 0
}

var respeller = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("'", "", "’", "", "ß", "ss", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe", "ς", "σ")
})

func fold(word string) string {
	word = strings.ToLower(word)
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf || r == '\'' }) {
		return word
	}
	if IsIdeographic(word) {
		return norm.NFKC.String(strings.TrimRight(word, "\ufe0e\ufe0f")) // the style of an emoji
	}
	word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
	return respeller().Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word)))
}
