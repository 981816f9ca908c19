package packages

import (
	"context"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Update resolves the refs of the named packages again, or of all if names is empty.
// The entries of other packages stay as they are. Failures are as in [Manager.Install].
func (m *Manager) Update(ctx context.Context, names []string) ([]Result, error) {
	manifest, lock, release, err := m.beginChange(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, name := range names {
		if _, isDeclared := manifest.findPackage(name); !isDeclared {
			return nil, newUnknownPackageError(name, manifest)
		}
	}
	selected := slices.DeleteFunc(slices.Clone(manifest.Packages), func(declared Package) bool {
		return len(names) > 0 && !slices.Contains(names, declared.Name)
	})
	results, diagnostics := m.processPackages(selected, func(declared Package) (Result, error) {
		return m.updatePackage(ctx, declared, lock)
	})
	if err := m.recordResults(manifest, lock, results); err != nil {
		return nil, err
	}
	return results, diagnostics.Err()
}

func (m *Manager) updatePackage(ctx context.Context, declared Package, lock lockFile) (Result, error) {
	cached, err := m.resolvePackage(ctx, declared)
	if err != nil {
		return Result{}, err
	}
	result := newResult(cached)
	if locked, isLocked := lock.findMatch(declared); isLocked && locked.commit == cached.commit && locked.tree == cached.tree {
		return result, nil
	}
	result.WasLocked = true
	if err := m.listRequiredPrompts(&result); err != nil {
		return Result{}, err
	}

	previous := lock[declared.Name]
	previousDirectory, err := m.findPreviousDirectory(ctx, previous, cached)
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	if err != nil {
		warning := frontmatter.NewDiagnostic("", frontmatter.Pos{},
			"the previous commit %.12s is unavailable, so every prompt is listed as added", previous.commit)
		result.addWarnings(frontmatter.Diagnostics{warning.AsWarning()})
	}
	var previousPrompts []Prompt
	if previousDirectory != "" {
		previousPrompts, err = m.ListPrompts(previousDirectory)
		if err != nil {
			return Result{}, err
		}
	}
	result.Changes, err = compareVersions(packageVersion{previousDirectory, previousPrompts}, packageVersion{result.Directory, result.Prompts})
	if err != nil {
		return Result{}, err
	}
	result.Changes.PreviousCommit = previous.commit
	for _, prompt := range result.Prompts {
		result.addWarnings(prompt.Warnings)
	}
	result.addWarnings(findHiddenCharacters(result.Directory, result.Changes.pathsToReview))
	return result, nil
}

// findPreviousDirectory returns the files of the entry that current replaces, or "" if there is none.
func (m *Manager) findPreviousDirectory(ctx context.Context, previous lockedPackage, current cachedPackage) (string, error) {
	if previous.commit == "" {
		return "", nil
	}
	if previous.tree == current.tree {
		return current.directory, nil
	}
	if directory := getTreeDirectory(m.RootDirectory, m.CacheDirectory, previous); isDirectory(directory) {
		return directory, nil
	}
	// Only the manifest decides which server is contacted.
	previous.Git = current.Git
	if err := previous.validate(); err != nil {
		return "", err
	}
	cached, err := m.restorePackage(ctx, previous)
	return cached.directory, err
}
