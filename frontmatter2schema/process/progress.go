package process

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = time.Second // a shorter operation shows nothing
	progressInterval = 100 * time.Millisecond
)

// NewProgressReporter returns a function that shows "label: done of total" on
// p.Stderr once an operation has run for a second, and erases it when done reaches
// total. The function is not safe for concurrent use. It is nil unless p.Stderr is
// a terminal.
func (p Process) NewProgressReporter(label string) func(done, total int) {
	if !p.IsStderrTerminal() {
		return nil
	}
	return newProgressReporter(p.Stderr, label)
}

// IsStderrTerminal reports whether p.Stderr is a terminal.
func (p Process) IsStderrTerminal() bool {
	file, isFile := p.Stderr.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func newProgressReporter(terminal io.Writer, label string) func(done, total int) {
	nextUpdate := time.Now().Add(progressDelay)
	isVisible := false
	return func(done, total int) {
		switch {
		case done < total && time.Now().After(nextUpdate):
			fmt.Fprintf(terminal, "\r%s: %d of %d", label, done, total)
			nextUpdate = time.Now().Add(progressInterval)
			isVisible = true
		case done >= total && isVisible:
			fmt.Fprint(terminal, "\r\x1b[K")
			isVisible = false
		}
	}
}
