package subprocess

import "syscall"

// setParentDeathSignal terminates the child if this process is killed with SIGKILL.
func setParentDeathSignal(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGTERM
}
