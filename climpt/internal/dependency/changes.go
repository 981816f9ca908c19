package dependency

import (
	"os"
	"slices"
	"strings"
)

// maxChangeCount bounds the comparisons for each dependency. Beyond it every dependency is examined.
const maxChangeCount = 32

// Changes is a set of paths that may have changed. The zero value is empty.
type Changes struct {
	// IsUnbounded is set if any path may have changed.
	IsUnbounded bool

	directories []string // whose entries may have changed
	trees       []string // which may have changed in any way, with everything below them
}

// IsEmpty reports whether no path has changed.
func (c *Changes) IsEmpty() bool { return !c.IsUnbounded && len(c.directories)+len(c.trees) == 0 }

// AddDirectory adds the entries of the directory at path.
func (c *Changes) AddDirectory(path string) {
	if !c.containsAccess(path, Entries) {
		c.directories = append(c.directories, path)
		c.checkLimit()
	}
}

// AddTree adds path and everything below it.
func (c *Changes) AddTree(path string) {
	if c.containsAccess(path, Content) {
		return
	}
	isRedundant := func(other string) bool { return isInTree(other, path) }
	c.directories = slices.DeleteFunc(c.directories, isRedundant)
	c.trees = append(slices.DeleteFunc(c.trees, isRedundant), path)
	c.checkLimit()
}

func (c *Changes) checkLimit() {
	if len(c.directories)+len(c.trees) > maxChangeCount {
		*c = Changes{IsUnbounded: true}
	}
}

// ContainsAny reports whether a check would examine any dependency of set.
func (c *Changes) ContainsAny(set Set) bool {
	for d := range set.Iterate() {
		if c.containsAccess(d.Path, d.Kind) {
			return true
		}
	}
	return c.IsUnbounded
}

func (c *Changes) containsAccess(path string, kind Kind) bool {
	if c.IsUnbounded || kind == Entries && slices.Contains(c.directories, path) {
		return true
	}
	for _, tree := range c.trees {
		if isInTree(path, tree) {
			return true
		}
	}
	return false
}

func (c *Changes) mayContainPathWithPrefix(prefix string) bool {
	if c.IsUnbounded {
		return true
	}
	for _, directory := range c.directories {
		if strings.HasPrefix(directory, prefix) {
			return true
		}
	}
	for _, tree := range c.trees {
		if strings.HasPrefix(tree, prefix) || isInTree(prefix, tree) {
			return true
		}
	}
	return false
}

func isInTree(path, tree string) bool {
	// Testing the length and the separator first rejects most paths without comparing their common prefix.
	if len(path) <= len(tree) {
		return path == tree
	}
	isAtBoundary := os.IsPathSeparator(path[len(tree)]) || os.IsPathSeparator(tree[len(tree)-1])
	return isAtBoundary && strings.HasPrefix(path, tree)
}
