package legacy

import (
	"slices"
	"strings"

	"gcc-toolkit/core/text"
)

// landmarks are what gcc-mcp writes around users' text, to the byte.
var landmarks = []string{
	"] - ", "\n\n**ID**: ", "\n\n**Type**: ", "\n\n**Summary**:\n", "\n\n**Details**:\n- ", "\n\n**Files Modified**:\n- ",
	"\n\n**Tests**:\n- ", "\n\n**Notes**:\n", "\n\n**Tags**:\n- ", "\n\n**Observation**:\n", "\n\n**Thought**:\n",
	"\n\n**Action**:\n", "\n\n**Result**:\n", "\n\n**Metadata**:\n- ", rule,
}

// respaced undoes what an editor did to an entry's white space. While the
// landmarks are whole, odd spaces are the user's own, and stay.
func (s *Store) respaced(entry string) string {
	even := evenSpaces(entry)
	restored := func(landmark string) bool {
		return !strings.Contains(entry, landmark) && strings.Contains(even, landmark)
	}
	if even == entry || !slices.ContainsFunc(landmarks, restored) {
		return entry
	}
	s.Respaced = true
	return even
}

// evenSpaces returns s with plain spaces, LF line ends and nothing blank before them.
func evenSpaces(s string) string {
	s = text.LF(s)
	lines := strings.Split(strings.ReplaceAll(s, "\u00a0", " "), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}
