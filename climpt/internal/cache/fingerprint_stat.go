//go:build linux || openbsd || dragonfly || solaris || darwin || freebsd || netbsd

package cache

import (
	"io/fs"
	"syscall"
)

func getChangeTimeAndInode(info fs.FileInfo) (changeTime, inode int64) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0
	}
	_, changeTime = getStatTimes(stat)
	return changeTime, int64(stat.Ino)
}

// ReadFingerprint returns the fingerprint of the file at path, which is unknown after an error.
// It avoids the allocations of [os.Stat], since a process calls it for every prompt.
func ReadFingerprint(path string) Fingerprint {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return Fingerprint{}
	}
	modTime, changeTime := getStatTimes(&stat)
	return Fingerprint{size: stat.Size, modTime: modTime, changeTime: changeTime, inode: int64(stat.Ino)}
}
