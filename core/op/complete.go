package op

import (
	"strings"

	"gcc-toolkit/core/text"
)

// Completion supplies a shell with the values of every parameter whose complete
// tag names it. Each program has "remote" and "git-branch", and its toolsets add
// their own.
type Completion struct {
	Name string
	// Op takes a [Partial] and returns [Choices]. It runs frozen, at a key press:
	// it must be quick and keep off the network. Its errors are not shown.
	Op *Op
}

// Partial is a value that is being typed.
type Partial struct {
	Where
	Prefix string `json:"prefix"`
}

// Choice is a value to offer.
type Choice struct{ Value, About string }

// Choices are what a [Completion] returns. They need not start with the prefix:
// those that do not are dropped.
type Choices []Choice

// ChoicesOf offers values that need no description.
func ChoicesOf(values ...string) (choices Choices) {
	for _, value := range values {
		choices = append(choices, Choice{Value: value})
	}
	return choices
}

// maxAbout keeps a description to about a line.
const maxAbout = 120

// Text writes a line for each choice, with a tab before its description.
func (choices Choices) Text(p *Page) {
	for _, c := range choices {
		if c.Value == text.Line(c.Value) {
			p.Line("%s", strings.TrimSuffix(c.Value+"\t"+text.Clip(text.Line(c.About), maxAbout), "\t"))
		}
	}
}
