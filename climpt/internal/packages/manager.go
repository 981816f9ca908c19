package packages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const maxConcurrentFetchCount = 4

var errNoPrompts = errors.New("has no prompts")

// Manager changes the packages of one project, or of the home directory.
type Manager struct {
	RootDirectory  string    // absolute; the directory that has [ManifestPath]
	CacheDirectory string    // absolute; the root of Climpt's cache
	Env            []string  // git's environment, in the format of [os.Environ]
	Terminal       io.Writer // receives git's progress. If it is nil, git never prompts.

	// ListPrompts returns the prompts of the package in directory. Calls may be concurrent.
	ListPrompts func(directory string) ([]Prompt, error)
}

// Prompt is a prompt of a package.
type Prompt struct {
	Name        string
	Description string
	Paths       []string                // of the files that it consists of, slash-separated, from the package's directory
	Warnings    frontmatter.Diagnostics // why it does not render, with such paths
}

// Result describes one git package after an operation.
type Result struct {
	Package
	Commit     string
	Directory  string
	WasFetched bool                    // false if the cache had the commit
	WasLocked  bool                    // whether the operation changed its entry in the lock file
	Prompts    []Prompt                // set if the package is new or was resolved again
	Changes    *Changes                // set by [Manager.Update] if it changed the entry
	Warnings   frontmatter.Diagnostics // each path starts with the package's name

	tree string
}

func newResult(cached cachedPackage) Result {
	result := Result{Package: cached.Package, Commit: cached.commit, Directory: cached.directory, WasFetched: cached.wasFetched, tree: cached.tree}
	result.addWarnings(cached.warnings)
	return result
}

// addWarnings adds warnings whose paths start at the package's directory.
func (r *Result) addWarnings(warnings frontmatter.Diagnostics) {
	for _, warning := range warnings {
		warning.Path = strings.TrimSuffix(r.Name+"/"+warning.Path, "/")
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Result) getLockEntry() lockedPackage {
	return lockedPackage{Package: r.Package, commit: r.Commit, tree: r.tree}
}

// readProjectFiles reads the manifest and the lock file.
func (m *Manager) readProjectFiles() (*Manifest, lockFile, error) {
	manifest, err := ReadManifest(disk.Dir(m.RootDirectory))
	if err != nil {
		return nil, nil, err
	}
	lock, err := readLockFile(m.RootDirectory)
	if err != nil {
		return nil, nil, err
	}
	return manifest, lock, nil
}

// beginChange acquires the project's lock, and then reads its files. The caller calls release.
func (m *Manager) beginChange(ctx context.Context) (manifest *Manifest, lock lockFile, release func(), err error) {
	// Both are checked first, so that a refusal of one leaves the other unchanged.
	for _, path := range []string{ManifestPath, lockFilePath} {
		if _, err := disk.ResolveInside(m.RootDirectory, path); err != nil {
			return nil, nil, nil, newFileError(path, err)
		}
	}
	release, err = m.acquireProjectLock(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	manifest, lock, err = m.readProjectFiles()
	if err != nil {
		release()
		return nil, nil, nil, err
	}
	return manifest, lock, release, nil
}

// writeManifestEntry applies [editManifest] to the file. It reads the file again,
// because the user may have edited it during a fetch.
func (m *Manager) writeManifestEntry(name string, replacement *Package) error {
	content, err := readStoredFile(disk.Dir(m.RootDirectory), ManifestPath)
	if err != nil {
		return err
	}
	edited, err := editManifest(content, name, replacement)
	if err != nil {
		return newFileError(ManifestPath, err)
	}
	return m.writeStoredFile(ManifestPath, edited)
}

func (m *Manager) writeStoredFile(path string, content []byte) error {
	if len(content) > maxStoredFileSize {
		return newFileError(path, disk.NewSizeError(maxStoredFileSize))
	}
	return disk.WriteFileInside(m.RootDirectory, path, content)
}

// listRequiredPrompts sets result.Prompts. A package without prompts is an error.
func (m *Manager) listRequiredPrompts(result *Result) error {
	prompts, err := m.ListPrompts(result.Directory)
	if err != nil {
		return err
	}
	if len(prompts) == 0 {
		return fmt.Errorf("%w in commit %.12s: expected prompts/, skills/, commands/, patterns/, SKILL.md or a project's layout in %s",
			errNoPrompts, result.Commit, "/"+result.getCleanPath())
	}
	result.Prompts = prompts
	return nil
}

// reviewNewPackage lists the prompts of a package that is new to the project, and checks their text.
func (m *Manager) reviewNewPackage(cached cachedPackage) (Result, error) {
	result := newResult(cached)
	if err := m.listRequiredPrompts(&result); err != nil {
		return Result{}, err
	}
	var paths []string
	for _, prompt := range result.Prompts {
		paths = append(paths, prompt.Paths...)
		result.addWarnings(prompt.Warnings)
	}
	result.addWarnings(findHiddenCharacters(result.Directory, paths))
	return result, nil
}

// processPackages validates each package, and calls process for each git package. It returns
// the results in order and a diagnostic for each failure, which does not stop the others.
func (m *Manager) processPackages(selected []Package, process func(Package) (Result, error)) ([]Result, frontmatter.Diagnostics) {
	results := make([]Result, len(selected))
	failures := make([]error, len(selected))
	var workers errgroup.Group
	workers.SetLimit(maxConcurrentFetchCount)
	if m.Terminal != nil {
		workers.SetLimit(1) // Progress lines and password prompts must not interleave.
	}
	for index, declared := range selected {
		failures[index] = declared.validate()
		switch {
		case failures[index] != nil:
		case declared.isVendored():
			_, failures[index] = locateVendoredPackage(m.RootDirectory, declared)
		default:
			workers.Go(func() error {
				results[index], failures[index] = process(declared)
				return nil
			})
		}
	}
	_ = workers.Wait() // No worker returns an error.

	var successes []Result
	var diagnostics frontmatter.Diagnostics
	for index, declared := range selected {
		if failures[index] != nil {
			diagnostics = append(diagnostics, declared.newDiagnostic(ManifestPath, failures[index]))
		} else if !declared.isVendored() {
			successes = append(successes, results[index])
		}
	}
	return successes, diagnostics
}

// recordResults writes the lock file, if results or the manifest's removals change it.
func (m *Manager) recordResults(manifest *Manifest, lock lockFile, results []Result) error {
	obsoleteEntries := lock.findObsoleteEntries(manifest)
	isChanged := len(obsoleteEntries) > 0
	for _, obsolete := range obsoleteEntries {
		delete(lock, obsolete.Name)
	}
	for _, result := range results {
		if result.WasLocked {
			lock[result.Name] = result.getLockEntry()
			isChanged = true
		}
	}
	if !isChanged {
		return nil
	}
	return m.writeStoredFile(lockFilePath, lock.format())
}

func newUnknownPackageError(name string, manifest *Manifest) error {
	if len(manifest.Packages) == 0 {
		return fmt.Errorf("no package %q: %s has no packages", name, ManifestPath)
	}
	names := make([]string, len(manifest.Packages))
	for index, declared := range manifest.Packages {
		names[index] = declared.Name
	}
	return fmt.Errorf("no package %q: %s has %q", name, ManifestPath, names)
}
