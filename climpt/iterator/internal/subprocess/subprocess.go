// Package subprocess runs each child program in its own process group, and
// terminates the whole group when the program exits or its context is canceled.
package subprocess

import (
	"context"
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// The time that a process group has to exit after each signal.
const (
	interruptGracePeriod = 10 * time.Second
	terminateGracePeriod = 5 * time.Second
)

// Run runs cmd in a new process group. When ctx is canceled, the group gets
// SIGINT, then SIGTERM, then SIGKILL, and the error is the cause of ctx.
// When kill, which may be nil, is closed, the group gets SIGKILL immediately.
func Run(ctx context.Context, cmd *exec.Cmd, kill <-chan struct{}) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	setNewProcessGroup(cmd)
	cmd.WaitDelay = time.Second // A grandchild may keep the pipes open.
	if err := cmd.Start(); err != nil {
		return err
	}
	defer signalProcessGroup(cmd.Process, syscall.SIGKILL) // Grandchildren may outlive cmd.

	var exitErr error
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		exitErr = cmd.Wait()
	}()
	select {
	case <-exited:
	case <-kill:
		killProcessGroup(cmd, exited)
	case <-ctx.Done():
		stopProcessGroup(cmd, exited, kill)
		return context.Cause(ctx)
	}
	if errors.Is(exitErr, exec.ErrWaitDelay) {
		return nil
	}
	return exitErr
}

// stopProcessGroup escalates signals until cmd has exited.
func stopProcessGroup(cmd *exec.Cmd, exited, kill <-chan struct{}) {
	stages := []struct {
		signal      syscall.Signal
		gracePeriod time.Duration
	}{
		{syscall.SIGINT, interruptGracePeriod},
		{syscall.SIGTERM, terminateGracePeriod},
	}
	for _, stage := range stages {
		signalProcessGroup(cmd.Process, stage.signal)
		select {
		case <-exited:
			return
		case <-kill:
			killProcessGroup(cmd, exited)
			return
		case <-time.After(stage.gracePeriod):
		}
	}
	killProcessGroup(cmd, exited)
}

func killProcessGroup(cmd *exec.Cmd, exited <-chan struct{}) {
	signalProcessGroup(cmd.Process, syscall.SIGKILL)
	<-exited
}
