package github

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gcc-toolkit/core/secret"
	"gcc-toolkit/core/text"
)

const (
	tailLines  = 15 // before the step's end
	clueLines  = 25 // from further up
	clueWidth  = 3  // a line that tells of a failure, and those after it
	maxLogLine = 240
	maxExcerpt = 4000
)

// decoration is the time that Actions puts before each line, and colours.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z |\x1b\[[0-9;]*[A-Za-z]`)
})

// step keeps what is worth showing of one step's output, in bounded memory.
type step struct {
	command     string
	clues, tail []string
	following   int // lines still to keep after a clue
	skipped     bool
}

func (s *step) add(line string) {
	if s.tail = append(s.tail, line); len(s.tail) <= tailLines {
		return
	}
	old := s.tail[0]
	s.tail = s.tail[1:]
	if slices.ContainsFunc([]string{"FAIL", "error", "Error", "ERROR", "panic:", "Traceback", "not ok", "✕"}, func(word string) bool { return strings.Contains(old, word) }) {
		s.following = clueWidth
	}
	if s.following > 0 && len(s.clues) < clueLines {
		s.clues, s.following = append(s.clues, old), s.following-1
	} else {
		s.skipped = true
	}
}

// failingPart returns the gist of the first step of an Actions log that
// reported an error, or else of the last: its command, the lines that tell of
// failures, and its end.
func failingPart(log io.Reader) (string, error) {
	var s step
	lines, broke := bufio.NewReaderSize(log, 16<<10), false
	for continued := false; ; {
		raw, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		rest := continued // of a line that was too long to keep
		if continued = more; rest {
			continue
		}
		line := decoration().ReplaceAllString(string(raw), "")
		command, starts := strings.CutPrefix(line, "##[group]Run ")
		if line == "Post job cleanup." || starts && broke {
			break
		}
		if starts {
			s = step{command: "$ " + command}
		} else if line != "##[endgroup]" && strings.TrimSpace(line) != "" {
			s.add(line)
			broke = broke || strings.HasPrefix(line, "##[error]")
		}
	}
	if s.skipped {
		s.clues = append(s.clues, "…")
	}
	masked, _ := secret.Mask(strings.Join(slices.Concat([]string{s.command}, s.clues, s.tail), "\n"))
	kept := strings.Split(strings.TrimPrefix(strings.ToValidUTF8(masked, "?"), "\n"), "\n")
	for i, line := range kept {
		kept[i] = text.Clip(line, min(maxLogLine, maxExcerpt/len(kept)))
	}
	return strings.Join(kept, "\n"), nil
}
