package dependency

import (
	"io/fs"
	"iter"
	"path/filepath"
	"strings"
	"time"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
)

// The result of reading a directory has, for each entry, the two high bytes
// of its type, its name and entryTerminator, which no name contains.
const (
	entryTypeSize   = 2
	entryTerminator = "/"
)

// directoryContent is the result of reading a directory.
type directoryContent struct {
	dependency Dependency
	err        error
}

// readDirectory returns the dependency that has a directory's entries. One update reads each
// directory on disk once, although several formats may list it.
func (c *Checker) readDirectory(tree *breakdown.FileTree, path, walkSuffix string) (Dependency, error) {
	read := func() directoryContent { return readDirectoryContent(tree, path) }
	var content directoryContent
	if tree.IsOnDisk() {
		content = c.directories.getOrCompute(path, read)
	} else {
		content = read()
	}
	d := content.dependency
	d.walkSuffix = walkSuffix
	if walkSuffix == "" || content.err != nil {
		return d, content.err
	}
	var filtered []byte
	for name, entryType := range d.iterateEntries() {
		if !entryType.IsRegular() || strings.HasSuffix(name, walkSuffix) {
			filtered = appendEntry(filtered, name, entryType)
		}
	}
	d.result = string(filtered)
	return d, nil
}

func readDirectoryContent(tree *breakdown.FileTree, path string) directoryContent {
	d := Dependency{Path: path, Kind: Entries, IsVirtual: !tree.IsOnDisk()}
	info, err := tree.Stat(path)
	if breakdown.IsNotExist(err) {
		return directoryContent{dependency: d}
	}
	if err == nil {
		d.fingerprint = cache.NewFingerprint(info).DiscardIfRacy(time.Now())
	}
	entries, err := tree.ReadDirectory(path)
	if err != nil {
		d.fingerprint = cache.Fingerprint{}
		d.result = failedResult
		return directoryContent{dependency: d, err: err}
	}
	result := make([]byte, 0, 64)
	for _, entry := range entries {
		result = appendEntry(result, entry.Name(), entry.Type())
	}
	d.result = string(result)
	return directoryContent{dependency: d}
}

func appendEntry(result []byte, name string, entryType fs.FileMode) []byte {
	result = append(result, byte(entryType>>24), byte(entryType>>16))
	result = append(result, name...)
	return append(result, entryTerminator...)
}

// iterateEntries yields the name and type of each entry of a dependency of kind Entries.
func (d *Dependency) iterateEntries() iter.Seq2[string, fs.FileMode] {
	return func(yield func(string, fs.FileMode) bool) {
		if d.Kind != Entries || d.result == failedResult {
			return
		}
		for rest := d.result; rest != ""; {
			entryType := fs.FileMode(rest[0])<<24 | fs.FileMode(rest[1])<<16
			var name string
			name, rest, _ = strings.Cut(rest[entryTypeSize:], entryTerminator)
			if !yield(name, entryType) {
				return
			}
		}
	}
}

// listLinks returns the paths of the directory's entries that are links. Windows reports a junction as irregular.
func (d *Dependency) listLinks() (paths []string) {
	for name, entryType := range d.iterateEntries() {
		if entryType&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			paths = append(paths, filepath.Join(d.Path, name))
		}
	}
	return paths
}

// recordedEntry is an [fs.DirEntry] that is decoded from a dependency.
type recordedEntry struct {
	directory *recordedDirectory
	name      string
	entryType fs.FileMode
}

type recordedDirectory struct {
	recorder *Recorder
	tree     *breakdown.FileTree
	path     string
}

func (e *recordedEntry) Name() string      { return e.name }
func (e *recordedEntry) IsDir() bool       { return e.entryType.IsDir() }
func (e *recordedEntry) Type() fs.FileMode { return e.entryType }

func (e *recordedEntry) Info() (fs.FileInfo, error) {
	return e.directory.recorder.Stat(e.directory.tree, filepath.Join(e.directory.path, e.name))
}

// getParent is [filepath.Dir] for a clean path, except that the parent of a top-level path is not a valid path.
func getParent(path string) string {
	return path[:max(strings.LastIndexByte(path, filepath.Separator), 0)]
}
