package format

import (
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// excludedFiles is the files that discovery skips: those that 'climpt export' wrote, and those
// that an earlier format lists. One client's directory is often a link to another's, so
// paths are compared with links resolved.
type excludedFiles struct {
	tree *breakdown.FileTree
	// lock is nil until a path is in an export directory, since its size grows with the library.
	lock        lockfile.Lock
	diagnostics frontmatter.Diagnostics // of the lock file
	// exportDirectories maps the directory of each export target to its resolved path.
	exportDirectories map[string]string
	// suffixByDirectory has the resolved directories of the earlier formats.
	suffixByDirectory map[string]string
}

func newExcludedFiles(tree *breakdown.FileTree, earlierLayouts []*layout) *excludedFiles {
	excluded := &excludedFiles{tree: tree, exportDirectories: map[string]string{}, suffixByDirectory: map[string]string{}}
	for _, earlier := range earlierLayouts {
		for _, directory := range earlier.listDirectories(tree) {
			resolved, err := tree.ResolveLinks(directory)
			if err == nil {
				excluded.suffixByDirectory[resolved] = earlier.suffix
			}
		}
	}
	if _, err := tree.Stat(lockfile.Path); err != nil {
		return excluded
	}
	for _, target := range ListTargets() {
		resolved, err := tree.ResolveLinks(target.Directory)
		if err == nil {
			excluded.exportDirectories[target.Directory] = resolved
		}
	}
	return excluded
}

// containsFile reports whether a path below a resolved directory leads to an excluded file.
func (e *excludedFiles) containsFile(resolvedDirectory, relativePath string, mayHaveLinks bool) bool {
	if len(e.exportDirectories)+len(e.suffixByDirectory) == 0 {
		return false
	}
	path := filepath.Join(resolvedDirectory, relativePath)
	if e.containsPath(path) {
		return true
	}
	if !mayHaveLinks {
		return false
	}
	resolvedPath, err := e.tree.ResolveLinks(path)
	return err == nil && e.containsPath(resolvedPath)
}

func (e *excludedFiles) containsPath(path string) bool {
	for directory, resolvedDirectory := range e.exportDirectories {
		relativePath, isInside := cutDirectory(path, resolvedDirectory)
		if isInside && e.isLocked(directory+"/"+relativePath) {
			return true
		}
	}
	for resolvedDirectory, suffix := range e.suffixByDirectory {
		_, isInside := cutDirectory(path, resolvedDirectory)
		if isInside && strings.HasSuffix(path, suffix) {
			return true
		}
	}
	return false
}

// isLocked uses the valid lines of a lock file that has errors, such as a merge conflict.
func (e *excludedFiles) isLocked(relativePath string) bool {
	if e.lock == nil {
		e.lock, e.diagnostics = lockfile.Read(e.tree)
	}
	return e.lock[relativePath] != ""
}
