package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// keepMode selects the mode of the existing file, or the default for a new one.
const keepMode fs.FileMode = 0

// WriteFile replaces the file at path atomically and durably. It creates the parent
// directories, keeps the file's mode, writes through a link, and leaves a file with
// the same content untouched. A device or a pipe is written directly. The first write
// of a process to a directory removes the temporary files of killed processes there.
//
// The error is an [*fs.PathError].
func WriteFile(path string, data []byte) error {
	return wrapPathError("write", path, writeFile(path, data))
}

// WriteFileInside is [WriteFile] for a path that [ResolveInside] accepts, and for
// regular files only. A concurrent change of links cannot redirect the write to
// outside rootDirectory.
func WriteFileInside(rootDirectory, path string, data []byte) error {
	return WriteFileInsideMode(rootDirectory, path, data, keepMode)
}

// WriteFileInsideMode is [WriteFileInside], and gives the file the permissions mode
// (before the umask) even if it exists.
func WriteFileInsideMode(rootDirectory, path string, data []byte, mode fs.FileMode) error {
	return wrapPathError("write", path, writeFileInside(rootDirectory, path, data, mode.Perm()))
}

func writeFile(path string, data []byte) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	resolved, err := resolveLinks(path)
	if err != nil {
		return err
	}
	directory, err := createRoot(filepath.Dir(resolved))
	if err != nil {
		return err
	}
	defer func() { _ = directory.Close() }()
	return replaceFile(directory, filepath.Base(resolved), data, keepMode)
}

func writeFileInside(rootDirectory, path string, data []byte, mode fs.FileMode) error {
	resolvedRoot, relativePath, err := splitAtRoot(rootDirectory, path)
	if err != nil {
		return err
	}
	directory, err := createDirectoryInside(resolvedRoot, filepath.Dir(relativePath))
	if err != nil {
		return err
	}
	defer func() { _ = directory.Close() }()
	return replaceFile(directory, filepath.Base(relativePath), data, mode)
}

func createDirectoryInside(resolvedRoot, relativePath string) (*os.Root, error) {
	root, err := createRoot(resolvedRoot)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return createSubdirectory(root, relativePath)
}

func createSubdirectory(root *os.Root, relativePath string) (*os.Root, error) {
	if err := root.MkdirAll(relativePath, 0o777); err != nil {
		return nil, err
	}
	return root.OpenRoot(relativePath)
}

func createRoot(directory string) (*os.Root, error) {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return nil, err
	}
	return os.OpenRoot(directory)
}

func replaceFile(directory *os.Root, name string, data []byte, mode fs.FileMode) error {
	removeAbandonedFiles(directory)
	existing, err := directory.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if mode == keepMode {
			mode = 0o666
		}
		return writeAndRename(directory, name, data, mode, false)
	case err != nil:
		return err
	case !existing.Mode().IsRegular():
		return ErrNotRegular
	}
	if mode != keepMode && mode != existing.Mode().Perm() {
		return writeAndRename(directory, name, data, mode, false)
	}
	if existing.Size() == int64(len(data)) {
		content, err := directory.ReadFile(name)
		if err == nil && bytes.Equal(content, data) {
			return nil
		}
	}
	return writeAndRename(directory, name, data, existing.Mode().Perm(), true)
}

func writeAndRename(directory *os.Root, name string, data []byte, mode fs.FileMode, ignoreUmask bool) (err error) {
	temporary, err := createTemporaryFile(directory, mode)
	if err != nil {
		return err
	}
	defer temporary.unlock()
	defer func() {
		if err != nil {
			_ = temporary.Close()
			_ = directory.Remove(temporary.name)
		}
	}()
	if ignoreUmask {
		if err := temporary.Chmod(mode); err != nil {
			return err
		}
	}
	if _, err := temporary.Write(data); err != nil {
		return err
	}
	// Without this, a power failure after the rename can leave an empty file.
	if err := temporary.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := temporary.Close(); err != nil {
		return err
	}
	err = directory.Rename(temporary.name, name)
	if robustio.IsEphemeralError(err) {
		// On Windows a rename fails while another process has either file open.
		return robustio.Rename(filepath.Join(directory.Name(), temporary.name), filepath.Join(directory.Name(), name))
	}
	return err
}

// wrapPathError attributes err, which may be nil, to the path that the caller gave.
func wrapPathError(operation, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: operation, Path: path, Err: unwrapPathError(err)}
}

// unwrapPathError returns the cause of err without its operation and paths.
func unwrapPathError(err error) error {
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
