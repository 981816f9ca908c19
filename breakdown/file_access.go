package breakdown

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const (
	gitDirectoryName = ".git"
	skillFileName    = "SKILL.md"
)

// readFlags opens a named pipe without blocking, so that it can be refused.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// accessRule returns an error if the file at a path with resolved links must not be read.
type accessRule func(resolvedPath string) error

// ReadPromptFile returns the content of a prompt file. In a project, a file that resolves
// to outside is read only if its resolved name is itself that of a prompt file.
func (t *FileTree) ReadPromptFile(path string) ([]byte, error) {
	return t.readFile(t.GetAbsolutePath(path), MaxSize, t.newSharedFileRule(isPromptFileName))
}

// OpenPromptFile opens the file that [FileTree.ReadPromptFile] would read, for a caller that needs only its start.
func (t *FileTree) OpenPromptFile(path string) (fs.File, error) {
	return t.openFile(t.GetAbsolutePath(path), t.newSharedFileRule(isPromptFileName))
}

// ReadConfigFile returns the content of a settings file, a registry or a lock file of at most
// maxSize bytes. It applies the rule of [FileTree.ReadPromptFile] to those files' names.
func (t *FileTree) ReadConfigFile(path string, maxSize int64) ([]byte, error) {
	return t.readFile(t.GetAbsolutePath(path), maxSize, t.newSharedFileRule(isConfigFileName))
}

// ReadFileInside returns the content of a file of at most maxSize bytes that, with links
// resolved, is inside directory and is neither in .git nor a .env* file.
func (t *FileTree) ReadFileInside(directory, path string, maxSize int64) ([]byte, error) {
	resolvedDirectory, err := t.ResolveLinks(directory)
	if err != nil {
		return nil, err
	}
	return t.readFile(t.GetAbsolutePath(path), maxSize, func(resolvedPath string) error {
		if t.kind == PackageTree && !isInside(resolvedPath, t.directory) {
			return NewError(ErrRefused, "resolves to a file outside the package")
		}
		if !isReadableInside(resolvedPath, resolvedDirectory) {
			return NewError(ErrRefused, "resolves to a file outside %s, in .git, or named .env*", t.FormatPath(directory))
		}
		return nil
	})
}

// newSharedFileRule returns the rule for a kind of file that a project may share with
// others. Requiring that kind's name keeps a link from exposing any other file.
func (t *FileTree) newSharedFileRule(isExpectedName func(fileName string) bool) accessRule {
	return func(resolvedPath string) error {
		if t.kind == UserTree || isReadableInside(resolvedPath, t.directory) {
			return nil
		}
		if t.kind == PackageTree {
			return NewError(ErrRefused, "resolves to a file outside the package")
		}
		if isExpectedName(filepath.Base(resolvedPath)) {
			return nil
		}
		return NewError(ErrRefused, "resolves to a different kind of file that is outside the project, in .git, or named .env*")
	}
}

func isPromptFileName(fileName string) bool {
	if _, isNative := parseNativeFileName(fileName); isNative {
		return true
	}
	return fileName == skillFileName || strings.HasSuffix(fileName, ".prompt") || strings.HasSuffix(fileName, ".prompt.md")
}

func isConfigFileName(fileName string) bool {
	if _, isSettings := ParseSettingsFileName(fileName); isSettings {
		return true
	}
	isRegistry := strings.Contains(fileName, "registry") && strings.HasSuffix(fileName, ".json")
	return isRegistry || fileName == "climpt.yml" || fileName == "climpt.lock"
}

// isReadableInside reports whether path is below directory without passing through
// .git or .env*, which hold credentials although they are in the project.
func isReadableInside(path, directory string) bool {
	relative, found := cutDirectory(path, directory)
	if !found {
		return false
	}
	for component := range strings.SplitSeq(relative, string(filepath.Separator)) {
		if disk.IsSensitiveName(component) {
			return false
		}
	}
	return true
}

func (t *FileTree) readFile(path string, maxSize int64, checkAccess accessRule) ([]byte, error) {
	file, err := t.openFile(path, checkAccess)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return disk.ReadOpenFile(file, maxSize)
}

// openFile opens the file at an absolute path if checkAccess accepts its resolved path.
func (t *FileTree) openFile(path string, checkAccess accessRule) (fs.File, error) {
	if t.observer != nil {
		file, err := t.unobserved.openFile(path, checkAccess)
		t.observer.RecordOpenFile(t.unobserved, path, file, err)
		return file, err
	}
	if t.fsys != nil {
		if err := checkAccess(path); err != nil {
			return nil, err
		}
		return t.fsys.Open(t.GetRelativePath(path))
	}
	// Most paths have no link, and one system call proves that.
	if relative, found := cutDirectory(path, t.directory); found && checkAccess(path) == nil {
		file, err := openWithoutLinks(t.resolveDirectory() + string(filepath.Separator) + relative)
		if err == nil || IsNotExist(err) {
			return file, err
		}
	}
	resolvedPath, err := t.ResolveLinks(path)
	if err != nil {
		return nil, err
	}
	if err := checkAccess(resolvedPath); err != nil {
		return nil, err
	}
	return t.openResolvedPath(resolvedPath)
}

// openResolvedPath opens a path that has been checked. Through os.Root, a link that is
// created after the check cannot lead out of the tree.
func (t *FileTree) openResolvedPath(path string) (fs.File, error) {
	relative, found := cutDirectory(path, t.directory)
	if !found {
		return disk.HostFS{Dir: disk.Dir(t.directory)}.Open(path)
	}
	root, err := os.OpenRoot(t.directory)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // It was only read.
	file, err := root.OpenFile(relative, readFlags, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}
