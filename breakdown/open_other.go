//go:build !linux

package breakdown

import (
	"errors"
	"io/fs"
)

// openWithoutLinks always fails, since only Linux has the system call.
func openWithoutLinks(string) (fs.File, error) { return nil, errors.ErrUnsupported }
