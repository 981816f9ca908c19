//go:build !unix || aix || solaris

package disk

import (
	"errors"
	"io/fs"
	"os"
)

// getInodeNumber puts every directory in one bucket: FileInfo exposes no file ID here.
func getInodeNumber(fs.FileInfo) uint64 { return 0 }

// lockTemporaryFile does nothing: the process ID in the name marks the file as in use.
func lockTemporaryFile(*os.File) (unlock func()) { return func() {} }

// removeIfAbandoned removes the temporary file if its writer's process has ended.
func removeIfAbandoned(directory *os.Root, name string, processID int) {
	writer, err := os.FindProcess(processID)
	if err == nil {
		_ = writer.Release()
		return
	}
	if !errors.Is(err, fs.ErrPermission) {
		_ = directory.Remove(name)
	}
}
