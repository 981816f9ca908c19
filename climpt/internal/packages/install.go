package packages

import (
	"context"
	"errors"
	"fmt"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Install fetches the locked commits that the cache lacks, and brings the lock file in
// line with the manifest. If frozen is true, it writes no project file, and a
// disagreement between the two is an error. A package that fails does not stop the
// others: their results come with a [frontmatter.Diagnostics] error.
func (m *Manager) Install(ctx context.Context, frozen bool) ([]Result, error) {
	manifest, lock, err := m.readProjectFiles()
	if err != nil {
		return nil, err
	}
	disagreements := findDisagreements(manifest, lock)
	if len(disagreements) > 0 {
		if frozen {
			return nil, disagreements
		}
		// Only a writer takes the lock, so that a full cache may be read-only.
		var release func()
		manifest, lock, release, err = m.beginChange(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	results, diagnostics := m.processPackages(manifest.Packages, func(declared Package) (Result, error) {
		locked, isLocked := lock.findMatch(declared)
		if !isLocked {
			return m.lockNewPackage(ctx, declared)
		}
		cached, err := m.restorePackage(ctx, locked)
		return newResult(cached), err
	})
	if err := m.recordResults(manifest, lock, results); err != nil {
		return nil, err
	}
	return results, diagnostics.Err()
}

// findDisagreements returns a diagnostic for each difference between the manifest and the lock file.
func findDisagreements(manifest *Manifest, lock lockFile) frontmatter.Diagnostics {
	var diagnostics frontmatter.Diagnostics
	for _, declared := range manifest.Packages {
		if _, isLocked := lock.findMatch(declared); isLocked || declared.isVendored() {
			continue
		}
		err := declared.validate()
		if err == nil {
			err = fmt.Errorf("%s: run `climpt install` without --frozen, and commit the lock file", describeDisagreement(declared, lock))
		}
		diagnostics = append(diagnostics, declared.newDiagnostic(ManifestPath, err))
	}
	for _, obsolete := range lock.findObsoleteEntries(manifest) {
		err := errors.New("is no git package of the manifest: run `climpt install` without --frozen, and commit the lock file")
		diagnostics = append(diagnostics, obsolete.newDiagnostic(lockFilePath, err))
	}
	return diagnostics
}

func describeDisagreement(declared Package, lock lockFile) string {
	locked, exists := lock[declared.Name]
	switch {
	case !exists:
		return "is not in the lock file"
	case locked.Ref != declared.Ref:
		return fmt.Sprintf("has ref %q, but the lock file has %q", declared.Ref, locked.Ref)
	case locked.Git != declared.Git:
		return "has another URL in the lock file"
	default:
		return fmt.Sprintf("has path %q, but the lock file has %q", declared.Path, locked.Path)
	}
}
