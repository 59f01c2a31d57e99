//go:build unix

package proc

import (
	"os"
	"syscall"
	"time"
)

// ownGroup starts a session, which also leaves the child no /dev/tty to ask on.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// terminate sends the signal on which git removes its lock files.
func terminate(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }

// killSurvivors ends whatever is left of the group at the deadline.
func killSurvivors(p *os.Process, deadline time.Time) {
	for syscall.Kill(-p.Pid, 0) == nil {
		if time.Now().After(deadline) {
			_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails only if they have just gone
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// exitStatus reports death by a signal as a shell does.
func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
