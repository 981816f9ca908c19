package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// The limits of one [Walk]. Exceeding either is an error.
const (
	MaxWalkDepth      = 64        // path components below the start directory
	MaxWalkEntryCount = 1_000_000 // directory entries of any type
)

// WalkOptions are the optional settings of [Walk].
type WalkOptions struct {
	// MaxDepth, if positive, omits the files that have more path components below
	// the start directory: 1 lists the start directory alone.
	MaxDepth int
	// SkipDirectory, if set, reports whether to omit a directory below the start
	// directory. It is called concurrently.
	SkipDirectory func(path string) bool
}

// WalkEntry is a file that [Walk] found.
type WalkEntry struct {
	// Path is the file's name in the file system, so it includes the start directory.
	Path string
	// ThroughLink is set if the file, or a directory between it and the start
	// directory, is a symbolic link.
	ThroughLink bool
}

// Walk lists the regular files below directory, sorted by path. It also lists
// dangling links, so that reading them reports an error. A missing directory is
// empty, and options may be nil.
//
// Each directory is listed once: under its real path if the walk reaches that, and
// otherwise under the first link to it. Walk skips .git, node_modules and links to
// an ancestor of directory. It identifies directories with [os.SameFile]; in a file
// system that does not support that, only [MaxWalkDepth] ends a link cycle.
//
// Walk accesses fsys only through [fs.ReadDir] and [fs.Stat], concurrently.
func Walk(fsys fs.FS, directory string, options *WalkOptions) ([]WalkEntry, frontmatter.Diagnostics) {
	w := walker{fsys: fsys}
	if options != nil {
		w.options = *options
	}
	start := pendingDirectory{path: path.Clean(directory)}
	result := w.listTree(start)
	if len(result.links) > 0 {
		w.followLinks(start.path, &result)
	}
	if w.exceedsEntryLimit() {
		err := fmt.Errorf("directory tree exceeds the limit of %d entries", MaxWalkEntryCount)
		return nil, frontmatter.Diagnostics{frontmatter.ConvertError(start.path, err)}
	}
	slices.SortFunc(result.files, func(a, b WalkEntry) int {
		return strings.Compare(a.Path, b.Path)
	})
	return result.files, result.diagnostics
}

type walker struct {
	fsys       fs.FS
	options    WalkOptions
	entryCount atomic.Int64

	// These stay empty until a link to a directory is found, so that a tree
	// without one costs no Stat call.
	visited   directorySet
	ancestors directorySet // the start directory and the directories above it
}

type pendingDirectory struct {
	path        string
	depth       int
	throughLink bool
	info        fs.FileInfo // nil until the directory has to be identified
}

// listing is the content of one directory or of one tree.
type listing struct {
	files       []WalkEntry
	directories []pendingDirectory
	links       []pendingDirectory // to directories; not followed yet
	diagnostics frontmatter.Diagnostics
}

func (l *listing) merge(other listing) {
	l.files = append(l.files, other.files...)
	l.directories = append(l.directories, other.directories...)
	l.links = append(l.links, other.links...)
	l.diagnostics = append(l.diagnostics, other.diagnostics...)
}

func (w *walker) exceedsEntryLimit() bool {
	return w.entryCount.Load() > MaxWalkEntryCount
}

// followLinks adds the trees behind result.links to result. Links are taken one
// at a time in the order of discovery, which makes the choice between two links
// to one directory deterministic.
func (w *walker) followLinks(start string, result *listing) {
	w.ancestors = findAncestors(w.fsys, start)
	w.visited = directorySet{}
	w.statDirectories(result.directories)
	for _, directory := range result.directories {
		w.visited.add(directory.info)
	}
	for len(result.links) > 0 {
		tree := w.listTree(result.links[0])
		result.links = result.links[1:]
		for _, directory := range tree.directories {
			w.visited.add(directory.info)
		}
		result.merge(tree)
	}
}

// listTree lists root and its subdirectories, without following links. Reading one
// level at a time keeps every processor busy, whatever the shape of the tree.
func (w *walker) listTree(root pendingDirectory) listing {
	var tree listing
	level := []pendingDirectory{root}
	for len(level) > 0 && !w.exceedsEntryLimit() {
		if root.throughLink {
			w.statDirectories(level)
			// Below root, this finds the ancestors that fsys gives no path to.
			if slices.ContainsFunc(level, w.ancestors.contains) {
				return listing{}
			}
			level = slices.DeleteFunc(level, w.visited.contains)
		}
		listings := make([]listing, len(level))
		parallel.ForEachIndex(len(level), func(index int) {
			listings[index] = w.listDirectory(level[index])
		})
		tree.directories = append(tree.directories, level...)
		level = nil
		for _, content := range listings {
			level = append(level, content.directories...)
			content.directories = nil
			tree.merge(content)
		}
	}
	return tree
}

func (w *walker) statDirectories(directories []pendingDirectory) {
	parallel.ForEachIndex(len(directories), func(index int) {
		directory := &directories[index]
		if directory.info == nil {
			// ReadDir reports a directory that cannot be accessed.
			directory.info, _ = fs.Stat(w.fsys, directory.path)
		}
	})
}

func (w *walker) listDirectory(parent pendingDirectory) listing {
	var content listing
	if w.exceedsEntryLimit() {
		return content
	}
	if parent.depth >= MaxWalkDepth {
		err := fmt.Errorf("directory exceeds the depth limit of %d levels", MaxWalkDepth)
		content.diagnostics = append(content.diagnostics, frontmatter.ConvertError(parent.path, err))
		return content
	}
	entries, err := fs.ReadDir(w.fsys, parent.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		content.diagnostics = append(content.diagnostics, frontmatter.ConvertError(parent.path, err))
	}
	w.entryCount.Add(int64(len(entries)))
	for _, entry := range entries {
		w.addEntry(&content, parent, entry)
	}
	return content
}

func (w *walker) addEntry(content *listing, parent pendingDirectory, entry fs.DirEntry) {
	child := pendingDirectory{
		path:        path.Join(parent.path, entry.Name()),
		depth:       parent.depth + 1,
		throughLink: parent.throughLink,
	}
	mode := entry.Type()
	// Windows reports a directory junction as irregular.
	isLink := mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
	if isLink {
		child.throughLink = true
		info, err := fs.Stat(w.fsys, child.path)
		switch {
		case err == nil:
			child.info = info
			mode = info.Mode().Type()
		case strings.HasPrefix(entry.Name(), ".#"):
			return // an Emacs lock file
		default:
			mode = 0 // listed as a regular file
		}
	}
	switch {
	case mode.IsRegular():
		content.files = append(content.files, WalkEntry{Path: child.path, ThroughLink: child.throughLink})
	case !mode.IsDir() || w.skipsDirectory(child):
	case isLink:
		content.links = append(content.links, child)
	default:
		content.directories = append(content.directories, child)
	}
}

func (w *walker) skipsDirectory(directory pendingDirectory) bool {
	name := path.Base(directory.path)
	if isGitDirectoryName(name) || name == "node_modules" {
		return true
	}
	if w.options.MaxDepth > 0 && directory.depth >= w.options.MaxDepth {
		return true
	}
	return w.options.SkipDirectory != nil && w.options.SkipDirectory(directory.path)
}
