package breakdown

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The kinds of [Error], for [errors.Is].
var (
	ErrUsage    = errors.New("invalid command line")
	ErrSettings = errors.New("invalid settings file")
	ErrRefused  = errors.New("refused by a pattern or an access rule")
	ErrNotFound = errors.New("command or edition not found")
	ErrTemplate = errors.New("invalid template or include")
	ErrInput    = errors.New("invalid input or variable value")
	ErrUnfilled = errors.New("missing input or variable value")
	ErrStrict   = errors.New("warning in strict mode")
)

// Error is the type of every error that this package returns.
type Error struct {
	Kind error // one of the Err values
	// Diagnostic has the message, and the path and position if the error is in a file.
	frontmatter.Diagnostic
	// Details are printed on the lines after the message.
	Details []string
}

// NewError returns an error of the given kind that concerns no file.
func NewError(kind error, format string, args ...any) *Error {
	return &Error{Kind: kind, Diagnostic: frontmatter.Diagnostic{Message: fmt.Sprintf(format, args...), Cause: kind}}
}

// newFileError returns an error of the given kind for a failure to read or parse
// the file with the given display path. err's own cause stays in the chain.
func newFileError(kind error, displayPath string, err error) *Error {
	diagnostic := frontmatter.ConvertError(displayPath, err)
	diagnostic.Cause = errors.Join(kind, diagnostic.Cause)
	return &Error{Kind: kind, Diagnostic: diagnostic}
}

func (e *Error) Error() string {
	lines := []string{e.String()}
	for _, detail := range e.Details {
		lines = append(lines, frontmatter.EscapeControlCharacters(detail))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the error's kind and its diagnostic.
func (e *Error) Unwrap() []error { return []error{e.Kind, &e.Diagnostic} }

// ExitCode returns the exit status of a command that fails with the error.
func (e *Error) ExitCode() int {
	if errors.Is(e.Kind, ErrUsage) {
		return 2
	}
	return 1
}

// formatDiagnostic returns a diagnostic without its severity, for a caller that adds its own label.
func formatDiagnostic(diagnostic frontmatter.Diagnostic) string {
	diagnostic.Severity = frontmatter.SeverityError
	return diagnostic.String()
}

func formatDiagnostics(diagnostics frontmatter.Diagnostics) []string {
	var lines []string
	for _, diagnostic := range diagnostics {
		lines = append(lines, formatDiagnostic(diagnostic))
	}
	return lines
}

// IsNotExist reports whether an error of a [FileTree] means that no file has the path.
func IsNotExist(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// unwrapPathError removes the path from err, for messages that name it themselves.
func unwrapPathError(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
