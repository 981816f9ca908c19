package frontmatter

import (
	"errors"
	"fmt"
)

// errLimitExceeded is the cause of each error about a size, depth or alias limit.
var errLimitExceeded = errors.New("limit exceeded")

// newError returns a [*Diagnostic] at position.
func newError(position Pos, format string, args ...any) error {
	return &Diagnostic{Pos: position, Message: fmt.Sprintf(format, args...)}
}

func newLimitError(position Pos, format string, limit int) error {
	return &Diagnostic{Pos: position, Message: fmt.Sprintf(format, limit), Cause: errLimitExceeded}
}

func newSizeError(position Pos) error {
	return newLimitError(position, "frontmatter is larger than the limit of %d KiB", MaxSize>>10)
}

func newDepthError(position Pos) error {
	return newLimitError(position, "values are nested deeper than the limit of %d", MaxDepth)
}

func newDuplicateKeyError(field Field) error {
	return newError(field.Pos, "the key %q is repeated: keep one", field.Key)
}
