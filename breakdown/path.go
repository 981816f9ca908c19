package breakdown

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// joinPath resolves path against the absolute directory base.
func joinPath(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// joinFileName is [filepath.Join] for a clean directory and the name of one of its entries. It
// does not clean the path again, which would be a large part of the cost of listing a library.
func joinFileName(directory, name string) string {
	return strings.TrimSuffix(directory, string(filepath.Separator)) + string(filepath.Separator) + name
}

// joinPhysicalPath is [joinPath], except that ".." after a link is the parent of the link's
// target, as it is for the operating system. base may itself be a link, as $PWD may.
func (t *FileTree) joinPhysicalPath(base, path string) string {
	components := strings.Split(filepath.ToSlash(path), "/")
	headLength := 0
	for index, component := range components {
		if component == ".." {
			headLength = index + 1
		}
	}
	if headLength == 0 {
		return joinPath(base, path)
	}
	head := strings.Join(components[:headLength], "/")
	if !filepath.IsAbs(head) {
		head = base + "/" + head // filepath.Join would remove the "..".
	}
	directory, err := filepath.EvalSymlinks(head)
	if err != nil || disk.IsSameFile(directory, filepath.Clean(head)) {
		return joinPath(base, path)
	}
	return filepath.Join(t.rebaseResolvedPath(directory), strings.Join(components[headLength:], "/"))
}

// rebaseResolvedPath makes a path without links start with the tree's directory, which may
// be a link, if the path is inside the tree.
func (t *FileTree) rebaseResolvedPath(resolved string) string {
	if relative, found := cutDirectory(resolved, t.resolveDirectory()); found {
		return filepath.Join(t.directory, relative)
	}
	return resolved
}

// expandHome replaces a first component ~ with homeDirectory, unless that is empty.
func expandHome(path, homeDirectory string) string {
	if !startsAtHome(path) || homeDirectory == "" {
		return path
	}
	return homeDirectory + path[1:]
}

func startsAtHome(path string) bool { return path == "~" || strings.HasPrefix(path, "~/") }

// cutDirectory returns path relative to directory, and whether it is directory or below
// it. Both are clean and absolute; links are not resolved.
func cutDirectory(path, directory string) (relative string, found bool) {
	rest, found := strings.CutPrefix(path, directory)
	if !found || directory == "" {
		return "", false
	}
	if rest == "" {
		return ".", true
	}
	if os.IsPathSeparator(directory[len(directory)-1]) {
		return rest, true
	}
	if os.IsPathSeparator(rest[0]) {
		return rest[1:], true
	}
	return "", false
}

func isInside(path, directory string) bool {
	_, found := cutDirectory(path, directory)
	return found
}

// formatRelativePath returns the absolute path relative to directory, with forward slashes.
func formatRelativePath(path, directory string) string {
	relative, err := filepath.Rel(directory, path)
	if err != nil { // The path is on another volume.
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(relative)
}
