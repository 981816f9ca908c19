package process

import (
	"errors"
	"fmt"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The exit statuses of a failed command.
const (
	StatusFailure = 1
	StatusUsage   = 2
)

// ErrReported ends a command with [StatusFailure] after it has printed its own diagnostics.
var ErrReported = errors.New("already reported")

// exitCoder is an error that selects the exit status.
type exitCoder interface {
	error
	ExitCode() int
}

type usageError struct{ error }

func (usageError) ExitCode() int { return StatusUsage }

func (e usageError) Unwrap() error { return e.error }

// NewUsageError marks err as an invalid command line.
func NewUsageError(err error) error { return usageError{err} }

// ReportError prints err, unless it is nil, and returns the exit status. An error
// with an ExitCode method selects its own status.
func (p Process) ReportError(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, ErrReported) {
		return StatusFailure
	}
	if diagnostics, ok := errors.AsType[frontmatter.Diagnostics](err); ok {
		// Without a prefix, editors recognize each line's path and position.
		fmt.Fprintln(p.Stderr, diagnostics.Error())
		return StatusFailure
	}
	fmt.Fprintf(p.Stderr, "%s: %v\n", p.Program, err)
	coder, ok := errors.AsType[exitCoder](err)
	if !ok {
		return StatusFailure
	}
	if coder.ExitCode() == StatusUsage {
		fmt.Fprintf(p.Stderr, "Run '%s --help' for usage.\n", p.Program)
	}
	return coder.ExitCode()
}
