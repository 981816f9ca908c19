//go:build unix

package subprocess

import (
	"os"
	"os/exec"
	"syscall"
)

func setNewProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	setParentDeathSignal(cmd.SysProcAttr)
}

func signalProcessGroup(leader *os.Process, signal syscall.Signal) {
	_ = syscall.Kill(-leader.Pid, signal) // The group may have exited.
}

// NewShellCommand returns a command that runs commandLine in the system's shell.
func NewShellCommand(commandLine, directory string, env Env) *exec.Cmd {
	shell := Program{Path: "/bin/sh", Dir: directory, Env: env}
	return shell.NewCommand("-c", commandLine)
}
