package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// OutputDirectory writes many files below one directory, whose links it resolves only once.
// It is safe for concurrent use.
type OutputDirectory struct{ root *os.Root }

// CreateOutputDirectory opens a directory that [ResolveInside] accepts, and creates it if it is missing.
func CreateOutputDirectory(rootDirectory, path string) (*OutputDirectory, error) {
	resolvedRoot, relativePath, err := splitAtRoot(rootDirectory, path)
	if err != nil {
		return nil, wrapPathError("create", path, err)
	}
	directory, err := createDirectoryInside(resolvedRoot, relativePath)
	if err != nil {
		return nil, wrapPathError("create", path, err)
	}
	return &OutputDirectory{root: directory}, nil
}

// WriteFile is [WriteFileInsideMode] for a relative path, except that it refuses to write to a link.
// A mode of 0 keeps that of an existing file.
func (d *OutputDirectory) WriteFile(path string, data []byte, mode fs.FileMode) error {
	return wrapPathError("write", path, d.writeFile(path, data, mode.Perm()))
}

func (d *OutputDirectory) writeFile(path string, data []byte, mode fs.FileMode) error {
	if !filepath.IsLocal(path) || slices.ContainsFunc(splitComponents(path), isGitDirectoryName) {
		return ErrOutsideRoot
	}
	if filepath.Dir(path) == "." {
		return replaceFile(d.root, path, data, mode)
	}
	parent, err := createSubdirectory(d.root, filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }()
	return replaceFile(parent, filepath.Base(path), data, mode)
}

// RemoveFile removes the file at a relative path, and the directories above it that this leaves empty.
func (d *OutputDirectory) RemoveFile(path string) error {
	if err := d.root.Remove(path); err != nil {
		return wrapPathError("remove", path, err)
	}
	for parent := filepath.Dir(path); parent != "."; parent = filepath.Dir(parent) {
		if err := d.root.Remove(parent); err != nil { // It is not empty.
			break
		}
	}
	return nil
}

// Close releases the directory.
func (d *OutputDirectory) Close() error { return d.root.Close() }
