//go:build !unix

package packages

import "os/exec"

// detachFromTerminal does nothing: on Windows, the children of a detached process open consoles of their own.
func detachFromTerminal(*exec.Cmd) {}
