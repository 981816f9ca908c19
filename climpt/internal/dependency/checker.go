package dependency

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// Checker compares dependencies with the files, for one update of a cache. It is safe for concurrent use.
type Checker struct {
	hostTree, virtualTree *breakdown.FileTree
	changes               Changes
	onAccess              func(Dependency)

	// These are by path on disk. Several formats list one directory, and many prompts include one file.
	directories           memo[directoryContent]
	directoryFingerprints memo[cache.Fingerprint]
	resolvedPaths         memo[Dependency]
}

// NewChecker returns a checker that examines only the dependencies in changes. virtualTree has
// those that are not on disk. onAccess, which may be nil, is called concurrently after each access
// by the checker and by its recorders.
func NewChecker(virtualTree *breakdown.FileTree, changes Changes, onAccess func(Dependency)) *Checker {
	hostTree := breakdown.NewFileTree(breakdown.UserTree, string(filepath.Separator), "")
	return &Checker{hostTree: hostTree, virtualTree: virtualTree, changes: changes, onAccess: onAccess}
}

// ExtendToAllPaths returns a checker like c that examines every dependency.
func (c *Checker) ExtendToAllPaths() *Checker {
	return NewChecker(c.virtualTree, Changes{IsUnbounded: true}, c.onAccess)
}

func (c *Checker) reportAccess(d Dependency) {
	if c.onAccess != nil {
		c.onAccess(d)
	}
}

// Status classifies a change. That of a set is the greatest of its dependencies'.
type Status uint8

// The results of a check.
const (
	Unchanged Status = iota
	// Touched means that every result is the same, but a directory has a new fingerprint.
	Touched
	// LayoutChanged means that a path was added, removed or replaced.
	LayoutChanged
	// ContentChanged means that a file that was read may have changed, or that a path resolves to another.
	ContentChanged
)

// IsValid reports whether the output of the computation is still valid.
func (s Status) IsValid() bool { return s <= Touched }

// Result is the outcome of checking a set.
type Result struct {
	Status  Status
	Current Set // with the current results
	// EntryChanges is set if Status is LayoutChanged and they describe the whole change.
	EntryChanges *EntryChanges
}

// CheckSet compares a set with the files.
func (c *Checker) CheckSet(set Set) Result {
	var updates []update
	if len(set.chunks) == 1 { // This is the case of each prompt, and it must not allocate.
		updates = c.findUpdates(set, 0)
	} else {
		updatesByChunk := make([][]update, len(set.chunks))
		parallel.ForEachIndex(len(set.chunks), func(chunkIndex int) { updatesByChunk[chunkIndex] = c.findUpdates(set, chunkIndex) })
		updates = slices.Concat(updatesByChunk...)
	}
	if len(updates) == 0 {
		return Result{Current: set}
	}
	var result Result
	for _, u := range updates {
		result.Status = max(result.Status, u.status)
	}
	if result.Status == LayoutChanged {
		result.EntryChanges = c.findEntryChanges(updates)
	}
	if result.EntryChanges != nil {
		result.EntryChanges.markDeletedDirectories(updates)
	}
	result.Current = applyUpdates(set, updates)
	return result
}

// update is the new result of one dependency.
type update struct {
	chunkIndex, index int
	status            Status
	current           Dependency
	previous          *Dependency
	isDeleted         bool // the set no longer needs the dependency
}

// applyUpdates copies only the chunks that have updates, which are in order.
func applyUpdates(set Set, updates []update) Set {
	chunks := make([]chunk, 0, len(set.chunks))
	for chunkIndex, previous := range set.chunks {
		if len(updates) == 0 || updates[0].chunkIndex != chunkIndex {
			chunks = append(chunks, previous)
			continue
		}
		dependencies := make([]Dependency, 0, len(previous.dependencies))
		for index, d := range previous.dependencies {
			if len(updates) == 0 || updates[0].chunkIndex != chunkIndex || updates[0].index != index {
				dependencies = append(dependencies, d)
				continue
			}
			if !updates[0].isDeleted {
				dependencies = append(dependencies, updates[0].current)
			}
			updates = updates[1:]
		}
		chunks = appendChunks(chunks, dependencies)
	}
	return Set{chunks: chunks}
}

func (c *Checker) findUpdates(set Set, chunkIndex int) (updates []update) {
	if !c.changes.mayContainPathWithPrefix(set.chunks[chunkIndex].commonPrefix) {
		return nil
	}
	dependencies := set.chunks[chunkIndex].dependencies
	for index := range dependencies {
		previous := &dependencies[index]
		if !c.changes.containsAccess(previous.Path, previous.Kind) {
			continue
		}
		c.reportAccess(*previous)
		if c.hasSameFingerprint(previous) {
			continue
		}
		u := update{chunkIndex: chunkIndex, index: index, previous: previous, current: c.repeatAccess(previous)}
		u.status = compareAccesses(previous, &u.current)
		if u.status != Unchanged {
			updates = append(updates, u)
		}
	}
	return updates
}

// hasSameFingerprint is the fast path of a check.
func (c *Checker) hasSameFingerprint(d *Dependency) bool {
	if d.IsVirtual || d.fingerprint == (cache.Fingerprint{}) {
		return false
	}
	read := func() cache.Fingerprint { return cache.ReadFingerprint(d.Path) }
	if d.Kind == Entries {
		return d.fingerprint.Matches(c.directoryFingerprints.getOrCompute(d.Path, read))
	}
	return d.fingerprint.Matches(read())
}

func (c *Checker) getTree(d *Dependency) *breakdown.FileTree {
	if d.IsVirtual {
		return c.virtualTree
	}
	return c.hostTree
}

func (c *Checker) repeatAccess(d *Dependency) Dependency {
	tree := c.getTree(d)
	switch d.Kind {
	case Entries:
		current, _ := c.readDirectory(tree, d.Path, d.walkSuffix) // The dependency records a failure.
		return current
	case ResolvedPath:
		return c.resolvePath(d.Path)
	}
	info, err := tree.Stat(d.Path)
	return describeFile(tree, d.Kind, d.Path, info, err)
}

func (c *Checker) resolvePath(path string) Dependency {
	return c.resolvedPaths.getOrCompute(path, func() Dependency {
		resolvedPath, err := filepath.EvalSymlinks(path)
		return describeResolvedPath(path, resolvedPath, err)
	})
}

func compareAccesses(previous, current *Dependency) Status {
	if previous.hasSameResult(current) {
		if previous.Kind != Entries {
			return Unchanged
		}
		if len(current.listLinks()) > 0 { // The entries do not show that a link has a new target.
			return LayoutChanged
		}
		if previous.fingerprint == current.fingerprint {
			return Unchanged
		}
		return Touched
	}
	isRedirected := previous.Kind == ResolvedPath && !strings.HasPrefix(previous.result, errorPrefix) && !strings.HasPrefix(current.result, errorPrefix)
	if previous.Kind == Content || isRedirected {
		return ContentChanged
	}
	return LayoutChanged
}
