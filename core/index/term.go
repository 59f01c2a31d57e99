package index

// Term stands for a word or a label. Two can collide, though rarely: a filter
// must check the documents that it finds.
type Term uint64

// The term of a word is its first letters and then a hash, so that the words
// which start alike are stored side by side. Any other term is only a hash.
const (
	termBits   = 48
	letterBits = 5
	hashBits   = termBits - 1 - KeptLetters*letterBits
	wordBit    = 1 << (termBits - 1)

	// KeptLetters is how many letters [Starting] can tell apart.
	KeptLetters = 6
	// Longer words are seldom of a language, and too many can start alike.
	maxLetters = 14
)

// Hash returns the term for the concatenation of parts.
func Hash(parts ...string) Term {
	h := uint64(14695981039346656037) // FNV-1a
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * 1099511628211
		}
	}
	return Term((h ^ h>>32) & (wordBit - 1))
}

// Word returns the term for a word, which [Starting] covers if it is all of
// the letters a to z.
func Word(word string) Term {
	low, _, ok := Starting(word)
	if !ok {
		return Hash(word)
	}
	return low | Hash(word)&(1<<hashBits-1)
}

// Starting returns the range of terms of the words that start with prefix.
func Starting(prefix string) (low, high Term, ok bool) {
	low, free := wordBit, termBits-1
	for i, letter := range []byte(prefix) {
		if letter < 'a' || letter > 'z' || i == maxLetters {
			return 0, 0, false
		}
		if i < KeptLetters {
			free -= letterBits
			low |= Term(letter-'a'+1) << free
		}
	}
	return low, low | (1<<free - 1), true
}
