package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Dir is the [fs.FS] of the files below an absolute directory. Like [os.DirFS] it
// follows links to anywhere; unlike it, opening a named pipe does not block.
// [HostFS] also accepts absolute paths and "..".
type Dir string

// GetAbsolutePath resolves name, which may be absolute or contain "..", against d.
func (d Dir) GetAbsolutePath(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(string(d), name)
}

// GetRelativePath returns the canonical name of path: clean, with forward slashes,
// and relative to d unless it is on another volume.
func (d Dir) GetRelativePath(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "..") {
		relativePath, err := filepath.Rel(string(d), d.GetAbsolutePath(path))
		if err == nil {
			path = relativePath
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// HasPath reports whether name, which may be absolute or contain "..", exists. A dangling link counts.
func (d Dir) HasPath(name string) bool {
	_, err := os.Lstat(d.GetAbsolutePath(name))
	return err == nil
}

// Open implements [fs.FS].
func (d Dir) Open(name string) (fs.File, error) {
	if !isValidName(name) {
		return nil, wrapPathError("open", name, fs.ErrInvalid)
	}
	return HostFS{d}.Open(name)
}

// Stat implements [fs.StatFS]. It also accepts "..", "../.." and so on, with which
// [Walk] recognizes a link to an ancestor of d.
func (d Dir) Stat(name string) (fs.FileInfo, error) {
	if isValidName(name) {
		return HostFS{d}.Stat(name)
	}
	if !isAncestorName(name) {
		return nil, wrapPathError("stat", name, fs.ErrInvalid)
	}
	// Not cleaned, so that the system applies ".." after the links in d.
	return os.Stat(string(d) + separator + name)
}

// ReadDir implements [fs.ReadDirFS].
func (d Dir) ReadDir(name string) ([]fs.DirEntry, error) {
	if !isValidName(name) {
		return nil, wrapPathError("readdir", name, fs.ErrInvalid)
	}
	return HostFS{d}.ReadDir(name)
}

// isValidName is [fs.ValidPath], except that it accepts the names in legacy
// encodings that ReadDir can return.
func isValidName(name string) bool {
	if runtime.GOOS == "windows" && strings.ContainsAny(name, `\:`) {
		return false
	}
	return fs.ValidPath(name) || fs.ValidPath(strings.ToValidUTF8(name, "?"))
}

func isAncestorName(name string) bool {
	return strings.ReplaceAll(name+"/", "../", "") == ""
}

// HostFS is every file of the machine, by the names that a command line gives:
// absolute, or relative to Dir with any number of "..". It has the methods of an
// [fs.FS] without the restriction to [fs.ValidPath].
type HostFS struct{ Dir }

// Open implements [fs.FS].
func (h HostFS) Open(name string) (fs.File, error) {
	// O_NONBLOCK also saves package os four system calls that set and clear it.
	file, err := os.OpenFile(h.GetAbsolutePath(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements [fs.StatFS].
func (h HostFS) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(h.GetAbsolutePath(name))
}

// ReadDir implements [fs.ReadDirFS].
func (h HostFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return os.ReadDir(h.GetAbsolutePath(name))
}
