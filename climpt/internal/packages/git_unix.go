//go:build unix

package packages

import (
	"os/exec"
	"syscall"
)

// detachFromTerminal starts the process in a session without a controlling terminal,
// because ssh prompts on /dev/tty whatever its standard streams are.
func detachFromTerminal(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// The terminal's interrupt no longer reaches git's children, so cancellation ends the whole group.
	process.Cancel = func() error {
		return syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
	}
}
