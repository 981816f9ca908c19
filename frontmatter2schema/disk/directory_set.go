package disk

import (
	"io/fs"
	"os"
	"path"
	"slices"
)

// directorySet is a set of directories by identity, bucketed by inode number.
type directorySet map[uint64][]fs.FileInfo

func (s directorySet) add(info fs.FileInfo) {
	// os.SameFile is false for any FileInfo that does not come from package os.
	if os.SameFile(info, info) {
		inode := getInodeNumber(info)
		s[inode] = append(s[inode], info)
	}
}

func (s directorySet) contains(directory pendingDirectory) bool {
	if directory.info == nil {
		return false
	}
	return slices.ContainsFunc(s[getInodeNumber(directory.info)], func(member fs.FileInfo) bool {
		return os.SameFile(member, directory.info)
	})
}

// findAncestors returns start and those directories above it that fsys can stat.
func findAncestors(fsys fs.FS, start string) directorySet {
	ancestors := directorySet{}
	// The root of fsys is a separate origin, since start can be outside it.
	for _, name := range []string{start, "."} {
		var child fs.FileInfo
		for range MaxWalkDepth {
			info, err := fs.Stat(fsys, name)
			if err != nil || os.SameFile(info, child) {
				break
			}
			ancestors.add(info)
			child = info
			name = path.Join(name, "..")
		}
	}
	return ancestors
}
