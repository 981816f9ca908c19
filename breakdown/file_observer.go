package breakdown

import (
	"cmp"
	"io/fs"
)

// FileObserver sees every file access of a [FileTree], so that a cache can determine what a result depends
// on without knowing the rules of a [Format]. Paths are absolute, and tree has no observer.
// It must be safe for concurrent use.
type FileObserver interface {
	// Stat replaces [FileTree.Stat].
	Stat(tree *FileTree, path string) (fs.FileInfo, error)
	// ReadDirectory replaces [FileTree.ReadDirectory]. A non-empty walkSuffix means that the caller
	// is [FileTree.Walk], which ignores the regular files whose names do not end with it.
	ReadDirectory(tree *FileTree, path, walkSuffix string) ([]fs.DirEntry, error)
	// RecordOpenFile receives the result of opening a file, before the file is read.
	RecordOpenFile(tree *FileTree, path string, file fs.File, err error)
	// RecordResolvedPath receives the result of [filepath.EvalSymlinks].
	RecordResolvedPath(path, resolvedPath string, err error)
}

// WithObserver returns a view of the tree whose accesses observer sees. The access rules are unchanged.
func (t *FileTree) WithObserver(observer FileObserver) *FileTree {
	view := *t
	view.observer = observer
	view.unobserved = cmp.Or(t.unobserved, t)
	return &view
}
