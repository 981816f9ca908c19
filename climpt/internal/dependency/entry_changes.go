package dependency

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
)

// maxChangedDirectoryCount is the size of a change beyond which a whole listing is cheap enough.
const maxChangedDirectoryCount = 256

// EntryChanges is the entries that were added to or removed from the directories of a listing,
// where nothing else has changed and no link is involved.
//
// Repeating the listing on only the added entries gives the names of the new prompts, at a
// cost that does not depend on the size of the library and without the rules of any format.
type EntryChanges struct {
	addedPaths, removedPaths map[string]bool
	// visibleEntries has, for each directory, the added entries and those that lead to them.
	visibleEntries map[string]map[string]fs.FileMode
}

// findEntryChanges returns nil unless the updates are only such changes.
func (c *Checker) findEntryChanges(updates []update) *EntryChanges {
	if len(updates) > maxChangedDirectoryCount {
		return nil
	}
	changes := &EntryChanges{addedPaths: map[string]bool{}, removedPaths: map[string]bool{}, visibleEntries: map[string]map[string]fs.FileMode{}}
	for _, u := range updates {
		if u.status == Touched {
			continue
		}
		if !u.previous.isPlainDirectory() || !u.current.isPlainDirectory() {
			return nil
		}
		changes.compareEntries(u.previous, &u.current)
	}
	for path := range changes.removedPaths {
		// Where letter case does not count, a renamed entry still has its old path.
		if _, err := c.hostTree.Stat(path); !breakdown.IsNotExist(err) {
			return nil
		}
	}
	return changes
}

func (d *Dependency) isPlainDirectory() bool {
	return d.Kind == Entries && !d.IsVirtual && d.result != failedResult && len(d.listLinks()) == 0
}

func (e *EntryChanges) compareEntries(previous, current *Dependency) {
	remainingTypes := maps.Collect(previous.iterateEntries())
	for name, entryType := range current.iterateEntries() {
		if previousType, found := remainingTypes[name]; found && previousType == entryType {
			delete(remainingTypes, name)
			continue
		}
		path := filepath.Join(current.Path, name)
		e.addedPaths[path] = true
		e.addVisibleEntry(path, entryType)
	}
	for name := range remainingTypes {
		e.removedPaths[filepath.Join(current.Path, name)] = true
	}
}

func (e *EntryChanges) addVisibleEntry(path string, entryType fs.FileMode) {
	parent := filepath.Dir(path)
	if parent == path {
		return
	}
	if e.visibleEntries[parent] == nil {
		e.visibleEntries[parent] = map[string]fs.FileMode{}
		e.addVisibleEntry(parent, fs.ModeDir)
	}
	e.visibleEntries[parent][filepath.Base(path)] = entryType
}

func containsPathOrAncestor(paths map[string]bool, path string) bool {
	for ; path != ""; path = getParent(path) {
		if paths[path] {
			return true
		}
	}
	return false
}

// CountRemovedFiles returns how many of the files that a computation has read are removed.
func (e *EntryChanges) CountRemovedFiles(set Set) (count int) {
	for d := range set.Iterate() {
		if d.Kind == Content && d.result != missingResult && containsPathOrAncestor(e.removedPaths, d.Path) {
			count++
		}
	}
	return count
}

// NewAdditionRecorder returns a recorder for which directories have only the added entries, and those that lead to them.
func (c *Checker) NewAdditionRecorder(changes *EntryChanges) *Recorder {
	return &Recorder{checker: c, entryChanges: changes, visitedPaths: map[string]bool{}}
}

// filterDirectory returns the visible entries of a directory, unless all of them are visible.
func (r *Recorder) filterDirectory(path string) (d Dependency, isFiltered bool) {
	r.mutex.Lock()
	r.visitedPaths[path] = true
	r.mutex.Unlock()
	if containsPathOrAncestor(r.entryChanges.addedPaths, path) {
		return Dependency{}, false
	}
	entryTypes := r.entryChanges.visibleEntries[path]
	var result []byte
	for _, name := range slices.Sorted(maps.Keys(entryTypes)) {
		result = appendEntry(result, name, entryTypes[name])
	}
	return Dependency{Path: path, Kind: Entries, result: string(result)}, true
}

// ExtendSet returns the current set of a listing with the accesses of an addition recorder. It fails
// if there are signs that the changes affect more than the names of the added files.
func (r *Recorder) ExtendSet(set Set) (Set, bool) {
	for path := range r.entryChanges.addedPaths {
		if !r.visitedPaths[filepath.Dir(path)] { // The listing has taken another route.
			return Set{}, false
		}
	}
	added := slices.Clone(r.listDependencies())
	for known := range set.Iterate() {
		if known.Kind != Entries {
			added = slices.DeleteFunc(added, func(d Dependency) bool { return d.hasSameResult(known) })
		}
	}
	for _, d := range added {
		isUnexpected := d.Kind == Content || d.Kind == Entries && !d.isPlainDirectory()
		if isUnexpected {
			return Set{}, false
		}
	}
	if len(added) == 0 {
		return set, true
	}
	chunks := slices.Clone(set.chunks)
	last := chunks[len(chunks)-1]
	return Set{chunks: appendChunks(chunks[:len(chunks)-1], slices.Concat(last.dependencies, added))}, true
}

// markDeletedDirectories marks each directory that was removed from its parent, whose entries show if it returns.
func (e *EntryChanges) markDeletedDirectories(updates []update) {
	for index := range updates {
		d := &updates[index].current
		updates[index].isDeleted = d.Kind == Entries && containsPathOrAncestor(e.removedPaths, d.Path)
	}
}
