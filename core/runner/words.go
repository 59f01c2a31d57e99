package runner

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split divides a command line into words as a POSIX shell does, expanding
// nothing. Two things that a shell would mangle stay as typed: the apostrophe
// in don't, and a backslash before an ordinary character, as in dir\file.
func Split(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	started := false
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && quote != '\'' && strings.HasPrefix(line[i+1:], "\n"):
			i++
			continue
		case c == '\\' && i+1 < len(line) && escapes(quote, line[i+1]):
			i++
			word.WriteByte(line[i])
		case c == '\'' && isApostrophe(word.String(), line[i+1:]):
			word.WriteByte(c)
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		default:
			word.WriteByte(c)
		}
		started = true
	}
	if quote != 0 {
		return nil, errors.New("a " + string(quote) + " is not closed")
	}
	if started {
		words = append(words, word.String())
	}
	return words, nil
}

func escapes(quote, next byte) bool {
	return quote == 0 && strings.IndexByte(" \t'\"\\", next) >= 0 || quote == '"' && strings.IndexByte("\"\\$`", next) >= 0
}

// isApostrophe reports whether a ' stands between letters, other than after a
// short option as in -m'text'.
func isApostrophe(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unicode.IsLetter(last) && unicode.IsLetter(next) && (len(before) > len("-am") || before[0] != '-')
}

// Join returns a command line that a shell, or [Split], reads back as words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=@%+,", r)
}
