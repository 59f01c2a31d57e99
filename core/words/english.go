package words

import (
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns what the forms of an English word from [Split] have in common.
func Stem(word string) string {
	if plain, ok := plainForms()[word]; ok {
		word = plain
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

var plainForms = sync.OnceValue(func() map[string]string {
	plain := make(map[string]string, 128)
	for group := range strings.SplitSeq(irregular, ",") {
		forms := strings.Fields(group)
		for _, form := range forms[1:] {
			plain[form] = forms[0]
		}
	}
	return plain
})

// IsStop reports whether a word only holds a sentence together.
func IsStop(word string) bool { return listed(stop, word) }

// IsVague reports whether a stem says little of what a question is about.
func IsVague(stem string) bool { return listed(vague, stem) }

// TellsTime reports whether a word places something in time.
func TellsTime(word string) bool { return listed(temporal, strings.TrimSuffix(word, "s")) }

// listed searches the list as it is, which is quicker for a short-lived process
// than building a map. Each word of a list has white space on both sides.
func listed(list, word string) bool {
	for at := 1; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		if at += i; list[at-1] <= ' ' && list[at+len(word)] <= ' ' {
			return true
		}
	}
	return false
}

// Synonyms returns the stems that often stand for the same thing as stem.
func Synonyms(stem string) (stems []string) {
	start := stem[:min(len(stem), 3)]
	same := func(word string) bool { return strings.HasPrefix(word, start) && Stem(word) == stem }
	for group := range strings.SplitSeq(synonyms, ",") {
		if !strings.Contains(group, start) {
			continue
		}
		if members := strings.Fields(group); slices.ContainsFunc(members, same) {
			for _, member := range slices.DeleteFunc(members, same) {
				stems = append(stems, Stem(member))
			}
		}
	}
	return stems
}
