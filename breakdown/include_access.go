package breakdown

import (
	"path/filepath"
	"strings"
)

// newIncludeRule returns the access rule for the include of path by the template at fromPath.
func (l *includeLoader) newIncludeRule(fromPath, path string) accessRule {
	workingDirectory := l.file.WorkingDirectory
	return func(resolvedPath string) error {
		if l.tree.kind == UserTree && isInside(path, workingDirectory) {
			return nil
		}
		if !isReadableInside(resolvedPath, l.tree.directory) {
			if l.isInSharedLibrary(fromPath, resolvedPath) {
				return nil
			}
			return NewError(ErrRefused,
				"resolves to a file outside the project or package (or a shared library's prompt directory), in .git, or named .env*")
		}
		if isInside(resolvedPath, workingDirectory) {
			return nil
		}
		resolvedDirectory, err := l.tree.ResolveLinks(workingDirectory)
		if err == nil && isInside(resolvedPath, resolvedDirectory) {
			return nil
		}
		if l.isInLinkedLibrary(fromPath, resolvedPath) {
			return nil
		}
		return NewError(ErrRefused, "resolves to a file outside the working_dir, %s", l.tree.FormatPath(workingDirectory))
	}
}

// isInLinkedLibrary reports whether an include is beside or below the template that has
// it, where a link in the working directory leads to that template.
func (l *includeLoader) isInLinkedLibrary(fromPath, resolvedPath string) bool {
	directory, err := l.tree.ResolveLinks(filepath.Dir(fromPath))
	return err == nil && directory != l.tree.directory && isInside(resolvedPath, directory)
}

// isInSharedLibrary reports whether a template outside the project includes a file of its
// own library. The project's settings and links choose that library, so one that contains
// the project or the home directory does not count, and neither does a hidden file.
func (l *includeLoader) isInSharedLibrary(fromPath, resolvedPath string) bool {
	resolvedFrom, err := l.tree.ResolveLinks(fromPath)
	if err != nil || l.tree.kind != ProjectTree || isInside(resolvedFrom, l.tree.directory) {
		return false
	}
	candidates := []string{filepath.Dir(fromPath)}
	if l.file.settings != nil {
		candidates = append(candidates, l.file.settings.PromptDirectory)
	}
	// working_dir can be any ancestor, such as the ~/.cache above an installed package.
	if isMarkdownOrPartial(resolvedPath) {
		candidates = append(candidates, l.file.WorkingDirectory)
	}
	for _, candidate := range candidates {
		library, err := l.tree.ResolveLinks(candidate)
		if err != nil || !isInside(resolvedFrom, library) || l.containsProjectOrHome(library) {
			continue
		}
		relative, found := cutDirectory(resolvedPath, library)
		if found && !hasHiddenComponent(relative) {
			return true
		}
	}
	return false
}

func (l *includeLoader) containsProjectOrHome(directory string) bool {
	if isInside(l.tree.resolveDirectory(), directory) {
		return true
	}
	if l.tree.homeDirectory == "" {
		return false
	}
	home, err := l.tree.ResolveLinks(l.tree.homeDirectory)
	return err == nil && isInside(home, directory)
}

func hasHiddenComponent(relativePath string) bool {
	return strings.Contains("/"+filepath.ToSlash(relativePath), "/.")
}
