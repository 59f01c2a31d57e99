// Package prompt asks a person for secrets and for consent.
package prompt

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"gcc-toolkit/core/op"
	"gcc-toolkit/core/text"
)

// minPassphrase is the Cosmos SDK's, which cannot open what a shorter one locks.
const minPassphrase = 8

// Asker puts questions. The zero Asker does so on the controlling terminal.
type Asker struct {
	lines *bufio.Scanner
}

// From returns an Asker that takes each answer from a line of a command's input,
// unless that is a terminal.
func From(in io.Reader) Asker {
	if IsTerminal(in) {
		return Asker{}
	}
	return Asker{bufio.NewScanner(text.NewReader(in))}
}

// IsTerminal reports whether a person types a command's input.
func IsTerminal(in io.Reader) bool {
	f, ok := in.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Secret asks for something that must not show as it is typed.
func (a Asker) Secret(what string) (string, error) {
	return a.ask(what, "Enter "+what+": ", func(in *os.File, out io.Writer) (string, error) {
		defer fmt.Fprintln(out)
		typed, err := term.ReadPassword(int(in.Fd()))
		return string(typed), err
	})
}

// NewPassphrase asks for a passphrase to lock something with. A person types it
// twice; piped input holds it as many times as piped says.
func (a Asker) NewPassphrase(what string, piped int) (string, error) {
	first, err := a.Secret(what)
	switch {
	case err != nil:
		return "", err
	case utf8.RuneCountInString(first) < minPassphrase:
		return "", op.Errorf(op.InvalidInput, "a passphrase needs at least %d characters", minPassphrase)
	case a.lines != nil && piped == 1:
		return first, nil
	}
	return first, a.Repeat(what, first)
}

// Repeat asks for a secret again, and fails unless it is the same.
func (a Asker) Repeat(what, first string) error {
	second, err := a.Secret(what + " again")
	if err == nil && second != first {
		return op.Errorf(op.InvalidInput, "the two passphrases differ")
	}
	return err
}

// Confirm fails unless the answer is yes.
func (a Asker) Confirm(question string) error {
	answer, err := a.ask(`an answer to "`+question+`"`, question+" [y/N] ", func(in *os.File, _ io.Writer) (string, error) {
		return bufio.NewReader(in).ReadString('\n')
	})
	if err == nil && !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return op.Errorf(op.Canceled, "the answer was not yes, so nothing changed")
	}
	return err
}

func (a Asker) ask(what, question string, read func(*os.File, io.Writer) (string, error)) (answer string, err error) {
	if a.lines != nil {
		if !a.lines.Scan() {
			return "", op.Errorf(op.InvalidInput, "cannot read %s: %v", what, cmp.Or(a.lines.Err(), errors.New("the input ended")))
		}
		return strings.TrimSpace(a.lines.Text()), nil
	}
	err = onTerminal("ask for "+what, func(in, out *os.File) error {
		fmt.Fprint(out, text.Visible(question))
		answer, err = read(in, out)
		return err
	})
	return strings.TrimSpace(answer), err
}

// Show writes a secret on the controlling terminal, past any program that reads
// the command's output.
func Show(what, secret string) error {
	return onTerminal("show "+what, func(_, out *os.File) error {
		_, err := fmt.Fprintln(out, secret)
		return err
	})
}

func onTerminal(purpose string, use func(in, out *os.File) error) error {
	names := [2]string{"/dev/tty", "/dev/tty"}
	if runtime.GOOS == "windows" {
		names = [2]string{"CONIN$", "CONOUT$"}
	}
	var ends [2]*os.File
	for i, name := range names {
		f, err := os.OpenFile(name, os.O_RDWR, 0)
		if err != nil {
			return op.Errorf(op.InvalidInput, "there is no terminal to %s on", purpose).Hintf("run the command yourself, in a terminal")
		}
		defer f.Close()
		ends[i] = f
	}
	return use(ends[0], ends[1])
}
