package event

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gcc-toolkit/core/op"
)

// InvalidBranchName is the code for a name that git would not take either.
const InvalidBranchName op.Code = "INVALID_BRANCH_NAME"

// Main is the branch that every memory has, without an event to make it.
const Main Ref = "main"

const maxName = 250

// Ref identifies a context branch. It is the branch's name, followed by "~N"
// if N deleted branches had that name before. No name can hold a tilde.
type Ref string

// NewRef returns the ref of a name's nth reuse.
func NewRef(name string, n int) Ref {
	if n == 0 {
		return Ref(name)
	}
	return Ref(name + "~" + strconv.Itoa(n))
}

// Split returns the parts that [NewRef] joined.
func (r Ref) Split() (name string, n int) {
	name, suffix, _ := strings.Cut(string(r), "~")
	n, _ = strconv.Atoi(suffix)
	return name, n
}

// Name returns the name that people use.
func (r Ref) Name() string {
	name, _ := r.Split()
	return name
}

func (r Ref) check() error {
	name, n := r.Split()
	if n < 0 || n > 1<<30 || NewRef(name, n) != r {
		return CheckName(string(r))
	}
	return CheckName(name)
}

// CheckName applies git's rules for branch names.
func CheckName(name string) error {
	if fault := nameFault(name); fault != "" {
		return op.Errorf(InvalidBranchName, "%.80q cannot name a branch: it %s", name, fault).
			Hintf("use a name that git would take, such as fix/login")
	}
	return nil
}

func nameFault(name string) string {
	switch {
	case name == "", name == "@", name == "HEAD":
		return "is empty or reserved"
	case len(name) > maxName:
		return fmt.Sprintf("is longer than %d bytes", maxName)
	case !utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
		return "holds a character that is not text"
	case strings.ContainsAny(name, ` ~^:?*[\`), strings.Contains(name, ".."), strings.Contains(name, "@{"):
		return `holds a space or one of ~ ^ : ? * [ \ .. @{`
	case name[0] == '-', strings.HasSuffix(name, "."):
		return "starts with a dash or ends with a dot"
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return "has a part that is empty, starts with a dot or ends in .lock"
		}
	}
	return ""
}
