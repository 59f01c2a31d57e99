package app

import (
	"os"
	"os/exec"
	"strings"

	"github.com/mattn/go-isatty"
)

// userPager returns the pager that git would use, or nil for none.
func userPager() *exec.Cmd {
	out, err := exec.Command("git", "var", "GIT_PAGER").Output()
	command := strings.TrimSpace(string(out))
	if err != nil || command == "cat" {
		return nil
	}
	if _, err := exec.LookPath(command); err != nil && !strings.Contains(command, " ") {
		return nil
	}
	pager := exec.Command("sh", "-c", command)
	pager.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	return pager
}

func isTerminal(f *os.File) bool {
	return isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd())
}

func useColor(f *os.File) bool {
	if os.Getenv("NO_COLOR") != "" {
		return false
	}
	forced := os.Getenv("CLICOLOR_FORCE")
	return forced != "" && forced != "0" || os.Getenv("TERM") != "dumb" && isTerminal(f)
}
