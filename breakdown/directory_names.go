package breakdown

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// findEntry returns the path of the entry of directory whose name in NFC is name. Files
// from macOS may have decomposed names. If there is no entry, the path does not exist.
func (t *FileTree) findEntry(directory, name string) string {
	if !isValidWord(name) {
		return filepath.Join(directory, name)
	}
	path := joinFileName(directory, name)
	if utf8.RuneCountInString(name) == len(name) { // ASCII has only one form.
		return path
	}
	if _, err := t.Stat(path); err == nil {
		return path
	}
	entries, _ := t.ReadDirectory(directory) // The caller's access to path reports a failure.
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == name {
			return filepath.Join(directory, entry.Name())
		}
	}
	return path
}

// findPath is [FileTree.findEntry] for each component of a path from the settings.
func (t *FileTree) findPath(base, path string) string {
	if filepath.IsAbs(path) || utf8.RuneCountInString(path) == len(path) {
		return joinPath(base, path)
	}
	for component := range strings.SplitSeq(norm.NFC.String(path), "/") {
		base = t.findEntry(base, component)
	}
	return base
}

// listSubdirectories returns the sorted NFC names of the subdirectories, linked ones included,
// that can be a word of a [Name]. Like [FileTree.Walk], it omits .git, node_modules and links to ancestors.
func (t *FileTree) listSubdirectories(directory string) ([]string, error) {
	entries, err := t.ReadDirectory(directory)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if !isValidWord(name) || name == gitDirectoryName || name == "node_modules" {
			continue
		}
		if entry.IsDir() || t.isDirectoryEntry(directory, entry) && !t.isLinkToAncestor(filepath.Join(directory, name)) {
			names = append(names, norm.NFC.String(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (t *FileTree) isDirectoryEntry(directory string, entry fs.DirEntry) bool {
	// Windows reports a junction as an irregular file.
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		return t.IsDirectory(filepath.Join(directory, entry.Name()))
	}
	return entry.IsDir()
}

// isLinkToAncestor reports whether a link resolves to the tree's directory or to one above it.
func (t *FileTree) isLinkToAncestor(path string) bool {
	resolved, err := t.ResolveLinks(path)
	return err == nil && t.IsOnDisk() && (resolved == t.directory || isInside(t.resolveDirectory(), resolved))
}
