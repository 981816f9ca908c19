// Package dependency records the file accesses of a computation, and later checks
// whether repeating them would give the same results, so that its output is still valid.
package dependency

import (
	"io/fs"
	"strconv"
	"time"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
)

// Kind is the aspect of a path that a computation has used.
type Kind uint8

// The kinds of dependency.
const (
	Content      Kind = iota // a file's bytes
	Metadata                 // the result of a stat call
	Entries                  // the names and types in a directory
	ResolvedPath             // the path with links resolved
)

// Dependency is one file access and its result.
type Dependency struct {
	Path string // absolute
	Kind Kind
	// IsVirtual is set if Path is in an fs.FS, and not on disk.
	IsVirtual bool

	// walkSuffix is set for the Entries that a walk has read; see [breakdown.FileObserver].
	walkSuffix string
	// fingerprint is that of a file, or of a directory whose entries were read.
	fingerprint cache.Fingerprint
	// result is whatever else the access returned. It is empty for a file that exists.
	result string
}

// The results of failed accesses. No other result starts with errorPrefix.
const (
	errorPrefix   = "\x00\x01"
	missingResult = errorPrefix + "missing"
	failedResult  = errorPrefix + "failed"
)

func encodeError(err error) string {
	if breakdown.IsNotExist(err) {
		return missingResult
	}
	return failedResult
}

// describeFile returns the dependency of kind Content or Metadata for the result of a stat call.
func describeFile(tree *breakdown.FileTree, kind Kind, path string, info fs.FileInfo, err error) Dependency {
	d := Dependency{Path: path, Kind: kind, IsVirtual: !tree.IsOnDisk()}
	switch {
	case err != nil:
		d.result = encodeError(err)
	case info.IsDir(): // Its timestamps change with its entries, which this access has not used.
		d.result = strconv.FormatInt(cache.NewFingerprint(info).GetInode(), 10)
	default:
		d.fingerprint = cache.NewFingerprint(info).DiscardIfRacy(time.Now())
	}
	return d
}

func describeResolvedPath(path, resolvedPath string, err error) Dependency {
	if err != nil {
		resolvedPath = encodeError(err)
	}
	return Dependency{Path: path, Kind: ResolvedPath, result: resolvedPath}
}

// hasSameResult reports whether two accesses are known to have had the same result.
func (d *Dependency) hasSameResult(other *Dependency) bool {
	if d.Path != other.Path || d.Kind != other.Kind || d.walkSuffix != other.walkSuffix || d.result != other.result {
		return false
	}
	return d.Kind == Entries || d.result != "" || d.fingerprint.Matches(other.fingerprint)
}
