//go:build !(linux || openbsd || dragonfly || solaris || darwin || freebsd || netbsd)

package cache

import (
	"io/fs"
	"os"
)

func getChangeTimeAndInode(fs.FileInfo) (changeTime, inode int64) { return 0, 0 }

// ReadFingerprint returns the fingerprint of the file at path, which is unknown after an error.
func ReadFingerprint(path string) Fingerprint {
	info, err := os.Stat(path)
	if err != nil {
		return Fingerprint{}
	}
	return NewFingerprint(info)
}
