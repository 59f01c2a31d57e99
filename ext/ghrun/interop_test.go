//go:build interop

package ghrun

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// If gh took a switch of ours to need a value, the word after it would escape
// the guard.
func TestOptionsTakeValuesAsGhSays(t *testing.T) {
	cmd := exec.Command("gh", "help", "reference")
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GH_TELEMETRY=false", "GH_NO_UPDATE_NOTIFIER=1"}
	reference, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	heading, option := regexp.MustCompile(`^#+ gh((?: [a-z-]+)+)`), regexp.MustCompile(`^ +(?:(-\w), )?--([\w-]+)( \S)?`)
	var command []string
	compared := 0
	for text := range strings.Lines(string(reference)) {
		if m := heading.FindStringSubmatch(text); m != nil {
			command = strings.Fields(m[1])
		}
		m := option.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		for _, flag := range []string{m[1], "--" + m[2]} {
			line, _ := grammar.Parse(append(command, flag, "value"))
			if line == nil || len(line.Options) != 1 || line.Command != strings.Join(command, " ") {
				continue
			}
			if compared++; line.Options[0].Name != m[2] || (line.Options[0].Value != "") != (m[3] != "") {
				t.Errorf("%s %s is read as %+v, and gh says %.50s", line.Command, flag, line.Options[0], text)
			}
		}
	}
	if compared < 500 {
		t.Errorf("only %d options were compared", compared)
	}
}
