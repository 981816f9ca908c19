package breakdown

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// MaxSize is the size limit, in bytes, of an input and of a template with its includes.
const MaxSize = 256 << 20

// TreeKind says whose files a [FileTree] has, and thereby how far its links are trusted.
type TreeKind uint8

// The kinds of file tree.
const (
	// ProjectTree is an untrusted clone that may link to a shared library of prompts.
	ProjectTree TreeKind = iota
	// PackageTree is untrusted, and nothing outside it is read.
	PackageTree
	// UserTree is the user's own home directory, whose links are followed.
	UserTree
)

// FileTree is a directory that has prompts: a project, a package or a home directory.
// Every file access of the resolver and of a [Format] goes through it, so that one set
// of access rules applies. Its methods take absolute paths, or paths relative to
// [FileTree.Directory]. It is safe for concurrent use.
type FileTree struct {
	kind          TreeKind
	directory     string
	homeDirectory string // the value of ~ in paths; may be empty
	fsys          fs.FS  // nil for the operating system's files

	resolveDirectory func() string // returns directory with links resolved
	settingsFiles    *sync.Map     // path to the *settingsFile that was last parsed from it

	// These are set only by [FileTree.WithObserver].
	observer   FileObserver
	unobserved *FileTree
}

// NewFileTree returns the tree at an absolute directory. homeDirectory is the value
// of ~ in paths, and may be empty.
func NewFileTree(kind TreeKind, directory, homeDirectory string) *FileTree {
	tree := &FileTree{kind: kind, directory: filepath.Clean(directory), homeDirectory: homeDirectory, settingsFiles: new(sync.Map)}
	tree.resolveDirectory = sync.OnceValue(func() string {
		resolved, err := filepath.EvalSymlinks(tree.directory)
		if err != nil { // Each access will report that the directory is missing.
			return tree.directory
		}
		return resolved
	})
	return tree
}

// NewFileTreeFS returns the project tree at the top of fsys. Its directory is "/",
// and no path leads out of fsys.
func NewFileTreeFS(fsys fs.FS) *FileTree {
	return &FileTree{kind: ProjectTree, directory: string(filepath.Separator), fsys: fsys, settingsFiles: new(sync.Map)}
}

// Kind returns whose files the tree has.
func (t *FileTree) Kind() TreeKind { return t.kind }

// Directory returns the tree's absolute directory.
func (t *FileTree) Directory() string { return t.directory }

// IsOnDisk reports whether the tree's paths are paths of the operating system.
func (t *FileTree) IsOnDisk() bool { return t.fsys == nil }

// GetAbsolutePath resolves path against the tree's directory.
func (t *FileTree) GetAbsolutePath(path string) string { return joinPath(t.directory, path) }

// GetRelativePath returns path relative to the tree's directory, with forward slashes.
func (t *FileTree) GetRelativePath(path string) string {
	path = t.GetAbsolutePath(path)
	if relative, found := cutDirectory(path, t.directory); found {
		return filepath.ToSlash(relative)
	}
	return formatRelativePath(path, t.directory)
}

// FormatPath returns path as diagnostics show it: relative if it is inside the
// project, and otherwise absolute.
func (t *FileTree) FormatPath(path string) string {
	path = t.GetAbsolutePath(path)
	if relative, found := cutDirectory(path, t.directory); found && t.kind == ProjectTree {
		return filepath.ToSlash(relative)
	}
	return path
}

// Stat describes the file at path, following links.
func (t *FileTree) Stat(path string) (fs.FileInfo, error) {
	if t.observer != nil {
		return t.observer.Stat(t.unobserved, t.GetAbsolutePath(path))
	}
	if t.fsys != nil {
		return fs.Stat(t.fsys, t.GetRelativePath(path))
	}
	return os.Stat(t.GetAbsolutePath(path))
}

// IsDirectory reports whether path is a directory or a link to one.
func (t *FileTree) IsDirectory(path string) bool {
	info, err := t.Stat(path)
	return err == nil && info.IsDir()
}

// ReadDirectory returns the entries of a directory, sorted by name. A directory that
// does not exist has none.
func (t *FileTree) ReadDirectory(path string) ([]fs.DirEntry, error) {
	if t.observer != nil {
		return t.observer.ReadDirectory(t.unobserved, t.GetAbsolutePath(path), "")
	}
	if t.fsys != nil {
		if !t.IsDirectory(path) {
			return nil, nil
		}
		return fs.ReadDir(t.fsys, t.GetRelativePath(path))
	}
	entries, err := os.ReadDir(t.GetAbsolutePath(path))
	if IsNotExist(err) {
		return nil, nil
	}
	return entries, err
}

// Walk is [disk.Walk] in the tree, for the files whose names end with nameSuffix. The entries
// have absolute paths; options.SkipDirectory receives paths relative to the tree's directory.
func (t *FileTree) Walk(directory, nameSuffix string, options *disk.WalkOptions) ([]disk.WalkEntry, frontmatter.Diagnostics) {
	entries, diagnostics := disk.Walk(treeFS{tree: t, walkSuffix: nameSuffix}, t.GetRelativePath(directory), options)
	entries = slices.DeleteFunc(entries, func(entry disk.WalkEntry) bool { return !strings.HasSuffix(entry.Path, nameSuffix) })
	for index := range entries {
		entries[index].Path = t.GetAbsolutePath(entries[index].Path)
	}
	for index := range diagnostics {
		diagnostics[index].Path = t.FormatPath(diagnostics[index].Path)
	}
	return entries, diagnostics
}

// ResolveLinks returns the absolute path of an existing file with links resolved. A
// result inside the tree starts with [FileTree.Directory], even if that is itself a link.
func (t *FileTree) ResolveLinks(path string) (string, error) {
	path = t.GetAbsolutePath(path)
	if t.fsys != nil {
		_, err := t.Stat(path)
		return path, err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if t.observer != nil {
		t.observer.RecordResolvedPath(path, resolved, err)
	}
	if err != nil {
		return "", err
	}
	return t.rebaseResolvedPath(resolved), nil
}

// FS returns a view of the tree for code that takes an [fs.FS]. It applies the access
// rule of settings files, and also accepts absolute names and "..".
func (t *FileTree) FS() fs.FS { return treeFS{tree: t} }

type treeFS struct {
	tree       *FileTree
	walkSuffix string // see [FileObserver]
}

func (f treeFS) Open(name string) (fs.File, error) {
	return f.tree.openFile(f.tree.GetAbsolutePath(name), f.tree.newSharedFileRule(isConfigFileName))
}

func (f treeFS) Stat(name string) (fs.FileInfo, error) { return f.tree.Stat(name) }

func (f treeFS) ReadDir(name string) ([]fs.DirEntry, error) {
	if f.tree.observer != nil {
		return f.tree.observer.ReadDirectory(f.tree.unobserved, f.tree.GetAbsolutePath(name), f.walkSuffix)
	}
	return f.tree.ReadDirectory(name)
}
