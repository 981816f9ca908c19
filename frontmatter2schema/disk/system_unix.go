//go:build unix && !aix && !solaris

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

func getInodeNumber(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}

// lockTemporaryFile marks file as in use until unlock is called or the process
// ends. Unlike a process ID, the lock is also valid across containers.
func lockTemporaryFile(file *os.File) (unlock func()) {
	// The lock is held on a duplicate, because file is closed before its rename.
	syscall.ForkLock.RLock()
	descriptor, err := syscall.Dup(int(file.Fd()))
	if err == nil {
		syscall.CloseOnExec(descriptor)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return func() {}
	}
	// Where locks are unsupported, removeIfAbandoned fails to lock too.
	_ = syscall.Flock(descriptor, syscall.LOCK_EX)
	return func() { _ = syscall.Close(descriptor) }
}

// removeIfAbandoned removes the temporary file unless its writer holds the lock.
func removeIfAbandoned(directory *os.Root, name string, _ int) {
	file, err := directory.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		_ = directory.Remove(name)
	}
}
