package dependency

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
)

// Recorder is a [breakdown.FileObserver] that collects the dependencies of one computation.
type Recorder struct {
	checker *Checker
	// knownDirectories are current, so they need not be read again. It is read-only.
	knownDirectories map[string]*Dependency

	// entryChanges is set by [Checker.NewAdditionRecorder].
	entryChanges *EntryChanges

	mutex        sync.Mutex
	visitedPaths map[string]bool // the directories that were read, if entryChanges is set
	dependencies []Dependency
	indexByKey   map[dependencyKey]int // nil while there are few dependencies
	views        []treeView
}

type dependencyKey struct {
	path string
	kind Kind
}

type treeView struct{ tree, view *breakdown.FileTree }

// NewRecorder returns a recorder that reuses the directory entries in current,
// which is empty or the result of a check by c.
func (c *Checker) NewRecorder(current Set) *Recorder {
	r := &Recorder{checker: c}
	if len(current.chunks) == 0 {
		return r
	}
	capacity := (len(current.chunks) - 1) * maxChunkLength
	r.dependencies = make([]Dependency, 0, capacity+maxChunkLength)
	r.indexByKey = make(map[dependencyKey]int, capacity)
	r.knownDirectories = make(map[string]*Dependency, capacity)
	for d := range current.Iterate() {
		if d.Kind == Entries && d.result != failedResult && !d.IsVirtual {
			r.knownDirectories[d.Path] = d
		}
	}
	return r
}

// ObserveTree returns the view of tree whose accesses r records. Each call with one tree returns the same view.
func (r *Recorder) ObserveTree(tree *breakdown.FileTree) *breakdown.FileTree {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, known := range r.views {
		if known.tree == tree {
			return known.view
		}
	}
	view := tree.WithObserver(r)
	r.views = append(r.views, treeView{tree: tree, view: view})
	return view
}

// BuildSet returns what has been recorded.
func (r *Recorder) BuildSet() Set { return newSet(r.listDependencies()) }

func (r *Recorder) listDependencies() []Dependency {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clip(r.dependencies)
}

// addAccess records a new access.
func (r *Recorder) addAccess(d Dependency) {
	r.checker.reportAccess(d)
	r.addDependency(d)
}

// addDependency omits a repetition. It keeps two different results of one path, so the next check fails.
func (r *Recorder) addDependency(d Dependency) {
	const maxLinearSearchLength = 16
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.indexByKey == nil && len(r.dependencies) >= maxLinearSearchLength {
		r.indexByKey = map[dependencyKey]int{}
	}
	if r.indexByKey == nil {
		if !slices.Contains(r.dependencies, d) {
			r.dependencies = append(r.dependencies, d)
		}
		return
	}
	key := dependencyKey{path: d.Path, kind: d.Kind}
	if index, found := r.indexByKey[key]; found && r.dependencies[index] == d {
		return
	}
	r.indexByKey[key] = len(r.dependencies)
	r.dependencies = append(r.dependencies, d)
}

// Stat implements [breakdown.FileObserver].
func (r *Recorder) Stat(tree *breakdown.FileTree, path string) (fs.FileInfo, error) {
	info, err := tree.Stat(path)
	r.addAccess(describeFile(tree, Metadata, path, info, err))
	return info, err
}

// ReadDirectory implements [breakdown.FileObserver].
func (r *Recorder) ReadDirectory(tree *breakdown.FileTree, path, walkSuffix string) ([]fs.DirEntry, error) {
	d, err := r.recordDirectory(tree, path, walkSuffix)
	if err != nil {
		return nil, err
	}
	directory := &recordedDirectory{recorder: r, tree: tree, path: path}
	var entries []fs.DirEntry
	for name, entryType := range d.iterateEntries() {
		entries = append(entries, &recordedEntry{directory: directory, name: name, entryType: entryType})
	}
	return entries, nil
}

func (r *Recorder) recordDirectory(tree *breakdown.FileTree, path, walkSuffix string) (Dependency, error) {
	if r.entryChanges != nil {
		if d, isFiltered := r.filterDirectory(path); isFiltered {
			return d, nil
		}
	}
	if known := r.knownDirectories[path]; known != nil && known.walkSuffix == walkSuffix && tree.IsOnDisk() {
		r.addDependency(*known)
		return *known, nil
	}
	d, err := r.checker.readDirectory(tree, path, walkSuffix)
	r.addAccess(d)
	return d, err
}

// RecordOpenFile implements [breakdown.FileObserver].
func (r *Recorder) RecordOpenFile(tree *breakdown.FileTree, path string, file fs.File, err error) {
	var info fs.FileInfo
	if err == nil {
		info, err = file.Stat()
	}
	r.addAccess(describeFile(tree, Content, path, info, err))
}

// RecordResolvedPath implements [breakdown.FileObserver].
func (r *Recorder) RecordResolvedPath(path, resolvedPath string, err error) {
	r.addAccess(describeResolvedPath(path, resolvedPath, err))
}
