package breakdown

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openWithoutLinks opens a file for reading, and fails if any component of path is a link.
func openWithoutLinks(path string) (fs.File, error) {
	how := unix.OpenHow{Flags: uint64(readFlags | unix.O_CLOEXEC), Resolve: unix.RESOLVE_NO_SYMLINKS}
	descriptor, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(descriptor), path), nil
}
