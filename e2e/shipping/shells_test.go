//go:build interop && linux

package shipping_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// Each shell starts as on a new account, and finds git's completion and ours by itself.
var shells = map[string]string{
	"bash": `echo '. /usr/share/bash-completion/bash_completion; touch ~/ready' >~/.bashrc`,
	"zsh":  `echo 'fpath+=(~/.local/share/zsh/site-functions); autoload compinit; compinit -u; bindkey -e; touch ~/ready' >~/.zshrc`,
	// Without the second folder, fish would first index every man page on the machine.
	"fish": `mkdir -p ~/.config/fish ~/.local/share/fish/generated_completions; echo 'touch ~/ready' >~/.config/fish/config.fish`,
}

// A branch can come from anyone who shares the memory, and must stay one word.
const hostile = "odd$(id)'`id`;&"

func TestTabCompletes(t *testing.T) {
	for shell, startup := range shells {
		t.Run(shell, func(t *testing.T) {
			s := newStranger(t)
			s.install()
			s.sh(startup)
			s.sh(`git init --quiet && git remote add upstream . && touch notes.jsonl
				for name in "$1" try/redis; do git gcc branch "$name" --description 'An idea: a good one'; done`, hostile)
			var saved struct {
				ID string `json:"commit_id"`
			}
			s.JSON(&saved, "git", "gcc", "commit", "-m", "A step")

			terminal := s.open(shell)
			for typed, want := range map[string]string{
				"git gcc checko":                         "checkout",
				"git-gcc checko":                         "checkout",
				"git --no-pager gcc recipients rem":      "remove",
				"git gcc commit --supers":                "--supersedes",
				"git gcc commit -m 'two words' --type b": "bugfix",
				"git gcc commit --type=b":                "--type=bugfix",
				"git gcc checkout tr":                    "try/redis",
				"git gcc context --scope main,tr":        "main,try/redis",
				"git gcc merge od":                       hostile,
				"git gcc show ":                          saved.ID,
				"git gcc pull up":                        "upstream",
				"git gcc import not":                     "notes.jsonl",
				"git-gcc import not":                     "notes.jsonl",
				"git-gcc checkout tr":                    "try/redis",
				"git-gcc show ":                          saved.ID,
				"git gitopia walle":                      "wallet",
				"git-gitopia wallet stat":                "status",
				"git gitopia keys add --recov":           "--recover",
				"gh-gcc pr merge --method sq":            "squash",
			} {
				if got := terminal.complete(typed); got != want {
					t.Fatalf("%q was completed to %q, want %q", typed, got, want)
				}
			}
		})
	}
}

// terminal is an interactive shell, at which keys are pressed.
type terminal struct {
	stranger
	keys io.Writer
}

func (s stranger) open(shell string) terminal {
	s.sh(`install <(echo 'for word; do :; done; printf %s "$word" >~/draft; mv ~/draft ~/word' | sed '1i #!/bin/sh') ~/.local/bin/last-word`)
	cmd := s.Command(shell, "-i")
	cmd.Env = append(cmd.Env, "TERM=vt100")
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		s.T.Fatal(err)
	}
	var screen bytes.Buffer
	done := make(chan struct{})
	go func() {
		_, _ = screen.ReadFrom(tty) // it ends with the shell
		close(done)
	}()
	s.T.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		tty.Close()
		if <-done; s.T.Failed() {
			s.T.Logf("the screen ends with %q", screen.Bytes()[max(0, screen.Len()-1500):])
		}
	})
	term := terminal{s, tty}
	term.await("ready")
	return term
}

// complete presses tab after a line, and returns the last word as a program would get it.
func (term terminal) complete(typed string) string {
	const toStartOfLine = "\x01"
	fmt.Fprint(term.keys, typed+"\t"+toStartOfLine+"last-word \n")
	return term.await("word")
}

// await takes a file from the home folder once it is there.
func (term terminal) await(name string) string {
	path := filepath.Join(term.home, name)
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if content, err := os.ReadFile(path); err == nil && os.Remove(path) == nil {
			return strings.TrimSpace(string(content))
		}
	}
	term.T.Fatalf("the shell did not write %s", name)
	return ""
}
