package iteratecmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/climpt-go/climpt/climpt/iterator"
)

// handleSignals returns a context that the first termination signal cancels, and
// a channel that a later SIGINT closes. It handles signals until stop is called.
func handleSignals(parent context.Context, stderr io.Writer) (ctx context.Context, kill <-chan struct{}, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	// claude has its own process group, so it gets no SIGHUP from the terminal. nohup ignores SIGHUP.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	// The run continues if the reader of its progress exits.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)

	killRequested := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		select {
		case received := <-signals:
			fmt.Fprintln(stderr, "stopping: waiting for child processes to exit; press Ctrl-C again to kill them")
			cancel(iterator.SignalError{Signal: received.(syscall.Signal)})
		case <-stopped:
			return
		}
		// Only SIGINT escalates: timeout(1) sends SIGTERM twice, and a closing terminal SIGHUP.
		for {
			select {
			case received := <-signals:
				if received == syscall.SIGINT {
					close(killRequested)
					return
				}
			case <-stopped:
				return
			}
		}
	}()
	return ctx, killRequested, func() {
		signal.Stop(signals)
		signal.Stop(brokenPipes)
		close(stopped)
		cancel(nil)
	}
}
