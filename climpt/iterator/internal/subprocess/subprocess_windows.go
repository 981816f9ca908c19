package subprocess

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func setNewProcessGroup(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// signalProcessGroup terminates the process tree immediately, since Windows has no signals.
func signalProcessGroup(leader *os.Process, signal syscall.Signal) {
	if signal == syscall.SIGKILL {
		_ = leader.Kill() // Not taskkill: if the process has exited, its id may have been reused.
		return
	}
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// NewShellCommand returns a command that runs commandLine in the system's shell.
func NewShellCommand(commandLine, directory string, env Env) *exec.Cmd {
	shell := Program{Path: "cmd.exe", Dir: directory, Env: env}
	cmd := shell.NewCommand()
	// cmd.exe does not follow the quoting rules that os/exec applies to arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + commandLine + `"`}
	return cmd
}
