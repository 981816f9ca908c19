package packages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const lockRetryInterval = 20 * time.Millisecond

// cachedPackage is a package whose files are in the cache.
type cachedPackage struct {
	lockedPackage
	directory  string
	wasFetched bool
	warnings   frontmatter.Diagnostics // about skipped entries, by path in the package
}

// restorePackage puts the locked commit into the cache. If it is there, no process starts.
func (m *Manager) restorePackage(ctx context.Context, locked lockedPackage) (cachedPackage, error) {
	directory := getTreeDirectory(m.RootDirectory, m.CacheDirectory, locked)
	if isDirectory(directory) {
		return cachedPackage{lockedPackage: locked, directory: directory}, nil
	}
	git, cleanUp, err := m.createGitRunner(ctx)
	if err != nil {
		return cachedPackage{}, err
	}
	defer cleanUp()
	cached, err := m.fetchPackage(ctx, git, locked, newFullRevision(locked.commit))
	if errors.Is(err, errCommitNotFound) {
		return cachedPackage{}, fmt.Errorf("%w: run `climpt update %s` to lock another commit", err, locked.Name)
	}
	return cached, err
}

// resolvePackage puts the commit that the package's ref names now into the cache.
func (m *Manager) resolvePackage(ctx context.Context, declared Package) (cachedPackage, error) {
	git, cleanUp, err := m.createGitRunner(ctx)
	if err != nil {
		return cachedPackage{}, err
	}
	defer cleanUp()
	resolved, err := git.resolveRef(ctx, resolveURL(declared.Git, m.RootDirectory), declared.Ref)
	if err != nil {
		return cachedPackage{}, err
	}
	// Without a tree id, the path is that of the origin's directory, whose only entry is the tree.
	locked := lockedPackage{Package: declared, commit: resolved.id}
	trees, _ := os.ReadDir(getTreeDirectory(m.RootDirectory, m.CacheDirectory, locked))
	if len(trees) == 1 && isObjectID(trees[0].Name()) {
		locked.tree = trees[0].Name()
		return m.restorePackage(ctx, locked)
	}
	return m.fetchPackage(ctx, git, lockedPackage{Package: declared}, resolved)
}

// fetchPackage fetches and extracts a revision. If expected has a tree id, the fetched
// objects must match it: the cache's keys come from git, never from a lock file.
func (m *Manager) fetchPackage(ctx context.Context, git gitRunner, expected lockedPackage, requested revision) (cachedPackage, error) {
	commit, err := git.fetchCommit(ctx, resolveURL(expected.Git, m.RootDirectory), requested)
	if err != nil {
		return cachedPackage{}, err
	}
	tree, err := git.findTree(ctx, commit, expected.getCleanPath())
	if err != nil {
		return cachedPackage{}, err
	}
	if expected.tree != "" && (commit != expected.commit || tree != expected.tree) {
		return cachedPackage{}, fmt.Errorf(
			"%s has commit %s with tree %s, but the repository has commit %s with tree %s: restore the lock file, or run `climpt update %s`",
			lockFilePath, expected.commit, expected.tree, commit, tree, expected.Name)
	}
	stagingDirectory := filepath.Join(git.workingDirectory, "tree")
	warnings, err := git.extractTree(ctx, tree, stagingDirectory)
	if err != nil {
		return cachedPackage{}, err
	}
	locked := lockedPackage{Package: expected.Package, commit: commit, tree: tree}
	directory := getTreeDirectory(m.RootDirectory, m.CacheDirectory, locked)
	if err := publishDirectory(stagingDirectory, directory); err != nil {
		return cachedPackage{}, err
	}
	return cachedPackage{lockedPackage: locked, directory: directory, wasFetched: true, warnings: warnings}, nil
}

// publishDirectory renames a complete tree into position, so that no reader sees a part of one.
func publishDirectory(stagingDirectory, directory string) error {
	if err := os.MkdirAll(filepath.Dir(directory), 0o777); err != nil {
		return err
	}
	err := robustio.Rename(stagingDirectory, directory)
	// If the directory exists, a concurrent install has published the same content.
	if err != nil && !isDirectory(directory) {
		return err
	}
	return os.Chmod(directory, readOnlyDirectoryMode)
}

// createGitRunner creates a temporary directory in the cache, and returns a function that removes it.
//
// Every user of a temporary directory holds a shared file lock. So a process that
// gets the exclusive lock knows that the existing ones were left by killed processes.
func (m *Manager) createGitRunner(ctx context.Context) (git gitRunner, cleanUp func(), err error) {
	temporaryRoot, err := m.createCacheDirectory("tmp")
	if err != nil {
		return gitRunner{}, nil, err
	}
	fileLock := flock.New(temporaryRoot + ".lock")
	if isOnlyUser, _ := fileLock.TryLock(); isOnlyUser {
		leftovers, _ := os.ReadDir(temporaryRoot)
		for _, leftover := range leftovers {
			removeReadOnlyTree(filepath.Join(temporaryRoot, leftover.Name()))
		}
		_ = fileLock.Unlock()
	}
	if _, err := fileLock.TryRLockContext(ctx, lockRetryInterval); err != nil {
		return gitRunner{}, nil, err
	}
	directory, err := os.MkdirTemp(temporaryRoot, "")
	if err != nil {
		_ = fileLock.Unlock()
		return gitRunner{}, nil, err
	}
	cleanUp = func() {
		removeReadOnlyTree(directory)
		_ = fileLock.Unlock()
	}
	return gitRunner{workingDirectory: directory, env: m.Env, terminal: m.Terminal}, cleanUp, nil
}

// acquireProjectLock waits until no other process changes the project's manifest or lock file.
func (m *Manager) acquireProjectLock(ctx context.Context) (release func(), err error) {
	lockDirectory, err := m.createCacheDirectory("locks")
	if err != nil {
		return nil, err
	}
	resolvedRoot, err := filepath.EvalSymlinks(m.RootDirectory)
	if err != nil {
		return nil, err
	}
	fileLock := flock.New(filepath.Join(lockDirectory, computeCacheKey(resolvedRoot)))
	if _, err := fileLock.TryLockContext(ctx, lockRetryInterval); err != nil {
		return nil, err
	}
	return func() { _ = fileLock.Unlock() }, nil
}

func (m *Manager) createCacheDirectory(name string) (string, error) {
	if m.CacheDirectory == "" {
		return "", errors.New("no cache directory for packages: set CLIMPT_CACHE_DIR")
	}
	directory := filepath.Join(m.CacheDirectory, cacheSubdirectory, name)
	// Packages may come from private repositories.
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return "", fmt.Errorf("cannot create the package cache (CLIMPT_CACHE_DIR selects another directory): %w", err)
	}
	return directory, nil
}

// removeReadOnlyTree removes as much of directory as it can. A later run retries the rest.
func removeReadOnlyTree(directory string) {
	_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(directory)
}
