package dependency

import (
	"iter"
	"strings"
)

// Scope bounds the paths of many sets, so that a check can skip them all without reading them.
type Scope struct {
	// The first dependency of a parse is its prompt file, and those are in one directory tree.
	// Includes are often in another, so one prefix for both would bound little.
	first, other prefixFinder
}

// ExtendScope returns a scope of sets and of previous, which may be nil. It iterates sets twice.
func ExtendScope(previous *Scope, sets iter.Seq[Set]) *Scope {
	scope := &Scope{}
	if previous != nil {
		*scope = *previous
	}
	for set := range sets {
		if len(set.chunks) > 0 {
			scope.first.addPath(set.chunks[0].dependencies[0].Path)
		}
	}
	for set := range sets {
		for d := range set.Iterate() {
			if !strings.HasPrefix(d.Path, scope.first.prefix) {
				scope.other.addPath(d.Path)
			}
		}
	}
	return scope
}

// MayAffect reports whether the changes may include a path in scope. A nil scope has every path.
func (c *Changes) MayAffect(scope *Scope) bool {
	if scope == nil || c.mayContainPathWithPrefix(scope.first.prefix) {
		return true
	}
	return scope.other.hasPaths && c.mayContainPathWithPrefix(scope.other.prefix)
}

// prefixFinder finds the longest common prefix of paths.
type prefixFinder struct {
	prefix   string
	hasPaths bool
}

func (f *prefixFinder) addPath(path string) {
	if !f.hasPaths {
		f.prefix = path
		f.hasPaths = true
	}
	for !strings.HasPrefix(path, f.prefix) {
		f.prefix = f.prefix[:len(f.prefix)-1]
	}
}
