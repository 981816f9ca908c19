package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// AddRequest describes a package to add, as the user typed it.
type AddRequest struct {
	URL              string // followed by "@REF" only if Ref is empty
	Ref              string
	Name             string // defaults to the repository's name
	Path             string
	WorkingDirectory string // where a relative URL starts
}

// Add fetches a package, and records it in the manifest and the lock file. If the manifest has the
// package already, a ref replaces its ref; without a ref, it keeps its locked commit.
func (m *Manager) Add(ctx context.Context, request AddRequest) (Result, error) {
	declared, err := m.convertAddRequest(request)
	if err != nil {
		return Result{}, err
	}
	manifest, lock, release, err := m.beginChange(ctx)
	if err != nil {
		return Result{}, err
	}
	defer release()
	if existing, isDeclared := manifest.findPackage(declared.Name); isDeclared {
		isSameRepository := !existing.isVendored() && resolveURL(existing.Git, m.RootDirectory) == resolveURL(declared.Git, m.RootDirectory)
		if !isSameRepository || existing.getCleanPath() != declared.Path {
			return Result{}, fmt.Errorf(
				"package %q exists with another URL or path: choose another name with --name, or run `climpt remove %s` first",
				declared.Name, declared.Name)
		}
		existing.Ref = cmp.Or(declared.Ref, existing.Ref)
		declared = existing
	}

	result, err := m.fetchAddedPackage(ctx, declared, lock)
	if err != nil {
		diagnostic := Package{Name: declared.Name}.newDiagnostic("", err)
		return Result{}, &diagnostic
	}
	// The manifest is first: after an interruption, `climpt install` completes the lock file.
	if err := m.writeManifestEntry(declared.Name, &declared); err != nil {
		return Result{}, err
	}
	if !result.WasLocked {
		return result, nil
	}
	lock[declared.Name] = result.getLockEntry()
	return result, m.writeStoredFile(lockFilePath, lock.format())
}

func (m *Manager) fetchAddedPackage(ctx context.Context, declared Package, lock lockFile) (Result, error) {
	if err := declared.validate(); err != nil {
		return Result{}, err
	}
	locked, isLocked := lock.findMatch(declared)
	if !isLocked {
		return m.lockNewPackage(ctx, declared)
	}
	cached, err := m.restorePackage(ctx, locked)
	if err != nil {
		return Result{}, err
	}
	return m.reviewNewPackage(cached)
}

// lockNewPackage resolves and fetches a package that the lock file lacks.
func (m *Manager) lockNewPackage(ctx context.Context, declared Package) (Result, error) {
	cached, err := m.resolvePackage(ctx, declared)
	if err != nil {
		return Result{}, err
	}
	result, err := m.reviewNewPackage(cached)
	result.WasLocked = true
	return result, err
}

func (m *Manager) convertAddRequest(request AddRequest) (Package, error) {
	if request.URL == "" {
		return Package{}, errors.New("the URL must not be empty")
	}
	// Before the split, which could cut a password in two.
	if err := validateURL(request.URL); err != nil {
		return Package{}, err
	}
	declared := Package{Name: request.Name, Git: request.URL, Ref: request.Ref, Path: request.Path}
	if request.Ref == "" && !isLocalRepository(request.URL, request.WorkingDirectory) {
		declared.Git, declared.Ref = splitRef(request.URL)
	}
	resolvedURL := resolveURL(declared.Git, request.WorkingDirectory)
	if isGitHubShorthand(declared.Git) {
		declared.Git = resolvedURL
	} else if resolvedURL != declared.Git {
		relativePath, err := filepath.Rel(m.RootDirectory, resolvedURL)
		if err != nil {
			return Package{}, err
		}
		declared.Git = filepath.ToSlash(relativePath)
		if !strings.HasPrefix(declared.Git, "../") {
			declared.Git = "./" + declared.Git // Otherwise a/b would read as OWNER/REPO.
		}
	}
	if declared.Name == "" {
		declared.Name = getRepositoryName(resolvedURL)
		if err := validateName(declared.Name); err != nil {
			return Package{}, fmt.Errorf("%w: choose one with --name", err)
		}
	}
	if err := declared.validate(); err != nil {
		return Package{}, err
	}
	declared.Path = declared.getCleanPath()
	return declared, nil
}

// isLocalRepository reports whether the whole of url, with any "@", is an existing path.
func isLocalRepository(url, workingDirectory string) bool {
	path := strings.TrimPrefix(resolveURL(url, workingDirectory), "file://")
	if !filepath.IsAbs(path) {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}

// splitRef splits URL@REF. An "@" that ends a user name or starts a path segment is part of the URL.
func splitRef(text string) (url, ref string) {
	pathStart := 0
	if scheme, _, hasScheme := strings.Cut(text, "://"); hasScheme {
		pathStart = len(scheme) + len("://")
	}
	pathStart += len(getAuthority(text))
	separatorIndex := strings.LastIndexByte(text, '@')
	if separatorIndex <= pathStart || text[separatorIndex-1] == '/' || text[separatorIndex-1] == ':' {
		return text, ""
	}
	return text[:separatorIndex], text[separatorIndex+1:]
}

// getRepositoryName returns the name of the directory that git clone would create.
func getRepositoryName(url string) string {
	const separators = `/\:`
	url = strings.TrimSuffix(strings.TrimRight(url, separators), ".git")
	url = strings.TrimRight(url, separators)
	return url[strings.LastIndexAny(url, separators)+1:]
}
