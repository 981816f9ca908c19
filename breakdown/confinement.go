package breakdown

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/internal/gitignore"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// ValidateConfinedPath returns an [ErrRefused] unless a request from others may name the
// absolute path. With links resolved it must be inside the project root, and must not be
// in .git, be named .env*, *.pem or *.key, or be ignored by git. It need not exist.
func (p *Project) ValidateConfinedPath(path string) error {
	tree := p.Tree()
	if _, err := tree.resolveConfinedPath(path); err != nil {
		return err
	}
	accepted, err := tree.filterConfinedPaths([]string{path})
	if err != nil {
		return err
	}
	if len(accepted) == 0 {
		return NewError(ErrRefused, "the file is ignored by git")
	}
	return nil
}

// resolveConfinedPath returns path with links resolved, if [FileTree.checkConfinedPath] accepts it.
func (t *FileTree) resolveConfinedPath(path string) (string, error) {
	resolved, err := t.ResolveLinks(path)
	if err != nil {
		resolved = path
	}
	// Whether a file outside the project exists must not show in the error.
	if err != nil && t.IsOnDisk() {
		if _, err := disk.ResolveInside(t.directory, path); err != nil {
			return "", newOutsideProjectError()
		}
	}
	return resolved, t.checkConfinedPath(resolved)
}

// checkConfinedPath is the [accessRule] of a confined request, without git's ignore rules.
func (t *FileTree) checkConfinedPath(resolvedPath string) error {
	if !isReadableInside(resolvedPath, t.directory) {
		return newOutsideProjectError()
	}
	extension := strings.ToLower(filepath.Ext(resolvedPath))
	if extension == ".pem" || extension == ".key" {
		return NewError(ErrRefused, "a %s file may contain a private key", extension)
	}
	return nil
}

func newOutsideProjectError() error {
	return NewError(ErrRefused, "the file is outside the project, in .git, or named .env*")
}

// filterConfinedPaths returns the paths that [Project.ValidateConfinedPath] accepts.
func (t *FileTree) filterConfinedPaths(paths []string) ([]string, error) {
	resolvedByPath := make(map[string]string, len(paths))
	var resolvedPaths []string
	for _, path := range paths {
		resolved, err := t.resolveConfinedPath(path)
		if err == nil {
			resolvedByPath[path] = resolved
			resolvedPaths = append(resolvedPaths, resolved)
		}
	}
	var isIgnored map[string]bool
	if t.IsOnDisk() {
		var err error
		isIgnored, err = gitignore.FindIgnored(t.directory, resolvedPaths)
		if err != nil {
			return nil, NewError(ErrRefused, "cannot determine which files git ignores: %v", err)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		resolved, isAccepted := resolvedByPath[path]
		return !isAccepted || isIgnored[resolved]
	}), nil
}
