package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOutsideRoot is the cause of a refusal by [ResolveInside] or [WriteFileInside].
var ErrOutsideRoot = errors.New("path is outside the permitted directory")

// maxLinkCount is the limit that Linux sets on the links in one path.
const maxLinkCount = 40

const separator = string(filepath.Separator)

// ResolveInside returns the absolute form of path with every link resolved, the last
// component included. A relative path starts at rootDirectory. Neither has to exist,
// and a dangling link resolves to its target.
//
// The error wraps [ErrOutsideRoot] if the result is outside rootDirectory, or has a
// component below it named .git in any letter case.
func ResolveInside(rootDirectory, path string) (string, error) {
	resolvedRoot, relativePath, err := splitAtRoot(rootDirectory, path)
	if err != nil {
		return "", wrapPathError("resolve", path, err)
	}
	return filepath.Join(resolvedRoot, relativePath), nil
}

// IsSameFile reports whether both paths exist and, with links followed, are one file.
func IsSameFile(path, otherPath string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	otherInfo, err := os.Stat(otherPath)
	return err == nil && os.SameFile(info, otherInfo)
}

// splitAtRoot resolves both paths, and returns path relative to rootDirectory.
func splitAtRoot(rootDirectory, path string) (resolvedRoot, relativePath string, err error) {
	resolvedRoot, err = resolveLinks(rootDirectory)
	if err != nil {
		return "", "", err
	}
	if !filepath.IsAbs(path) {
		// filepath.Join would remove a link that ".." follows.
		path = resolvedRoot + separator + path
	}
	resolvedPath, err := resolveLinks(path)
	if err != nil {
		return "", "", err
	}
	relativePath, err = filepath.Rel(resolvedRoot, resolvedPath)
	if err != nil || !filepath.IsLocal(relativePath) {
		return "", "", fmt.Errorf("%w %q: it resolves to %q", ErrOutsideRoot, rootDirectory, resolvedPath)
	}
	if slices.ContainsFunc(splitComponents(relativePath), isGitDirectoryName) || isInLinkedGitDirectory(resolvedRoot, resolvedPath) {
		return "", "", fmt.Errorf("%w %q: it resolves to %q, in a .git directory", ErrOutsideRoot, rootDirectory, resolvedPath)
	}
	return resolvedRoot, relativePath, nil
}

// isGitDirectoryName also matches the aliases that Windows has for ".git".
func isGitDirectoryName(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.TrimRight(name, ". ")
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

// isInLinkedGitDirectory covers a .git that is a link to a directory of another name.
func isInLinkedGitDirectory(resolvedRoot, resolvedPath string) bool {
	gitDirectory, err := resolveLinks(filepath.Join(resolvedRoot, ".git"))
	return err == nil && strings.HasPrefix(resolvedPath+separator, gitDirectory+separator)
}

// resolveLinks is [filepath.EvalSymlinks] for an absolute path that does not have to exist.
func resolveLinks(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q is not an absolute path", path)
	}
	resolved, pending := splitAtVolume(path)
	linkCount := 0
	for len(pending) > 0 {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next // not a link, or missing
			continue
		}
		linkCount++
		if linkCount > maxLinkCount {
			return "", errors.New("too many levels of symbolic links")
		}
		components := splitComponents(target)
		switch {
		case filepath.IsAbs(target):
			resolved, components = splitAtVolume(target)
		case strings.HasPrefix(target, separator): // on Windows, the root of the link's volume
			resolved, _ = splitAtVolume(resolved)
		}
		pending = append(components, pending...)
	}
	return resolved, nil
}

// splitAtVolume splits an absolute path into its root directory and its components.
func splitAtVolume(path string) (root string, components []string) {
	volume := filepath.VolumeName(path)
	return volume + separator, splitComponents(path[len(volume):])
}

func splitComponents(path string) []string {
	return strings.FieldsFunc(path, func(character rune) bool {
		return character == '/' || character == filepath.Separator
	})
}
