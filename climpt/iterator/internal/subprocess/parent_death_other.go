//go:build unix && !linux

package subprocess

import "syscall"

// setParentDeathSignal does nothing: only Linux supports it.
func setParentDeathSignal(*syscall.SysProcAttr) {}
