package packages

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// cacheSubdirectory is the part of Climpt's cache directory that this package owns.
const cacheSubdirectory = "packages"

// ErrNotInstalled is the cause of the diagnostic for a package that the lock file or the cache lacks.
var ErrNotInstalled = errors.New("not installed")

// Location is where the files of a package are.
type Location struct {
	Name      string
	Directory string // absolute
}

// LocatePackages returns the locations of the manifest's packages in manifest order, and a
// diagnostic for each package that is invalid or not installed. It starts no process.
// cacheDirectory is the root of Climpt's cache; if it is empty, no git package is installed.
func LocatePackages(rootDirectory, cacheDirectory string, manifest *Manifest) ([]Location, frontmatter.Diagnostics) {
	if len(manifest.Packages) == 0 {
		return nil, nil
	}
	var locations []Location
	var diagnostics frontmatter.Diagnostics
	lock, lockError := readLockFile(rootDirectory)
	if lockError != nil {
		diagnostics = append(diagnostics, frontmatter.ConvertError(lockFilePath, lockError))
	}
	for _, declared := range manifest.Packages {
		if lockError != nil && !declared.isVendored() {
			continue
		}
		directory, err := locatePackage(rootDirectory, cacheDirectory, declared, lock)
		if err != nil {
			diagnostics = append(diagnostics, declared.newDiagnostic(ManifestPath, err))
			continue
		}
		locations = append(locations, Location{Name: declared.Name, Directory: directory})
	}
	return locations, diagnostics
}

func locatePackage(rootDirectory, cacheDirectory string, declared Package, lock lockFile) (string, error) {
	if err := declared.validate(); err != nil {
		return "", err
	}
	if declared.isVendored() {
		return locateVendoredPackage(rootDirectory, declared)
	}
	if locked, isLocked := lock.findMatch(declared); isLocked && cacheDirectory != "" {
		directory := getTreeDirectory(rootDirectory, cacheDirectory, locked)
		_, err := os.Stat(directory)
		// An install does not help if the cache belongs to another user.
		if err == nil || errors.Is(err, fs.ErrPermission) {
			return directory, err
		}
	}
	return "", fmt.Errorf("%w: run `climpt install`", ErrNotInstalled)
}

func locateVendoredPackage(rootDirectory string, declared Package) (string, error) {
	resolvedRoot, err := filepath.EvalSymlinks(rootDirectory)
	if err != nil {
		return "", err
	}
	directory, err := filepath.EvalSymlinks(filepath.Join(resolvedRoot, declared.getCleanPath()))
	if err != nil || !isDirectory(directory) {
		return "", fmt.Errorf("path %q is not a directory", declared.Path)
	}
	relativePath, err := filepath.Rel(resolvedRoot, directory)
	relativePath = filepath.ToSlash(relativePath)
	if err != nil || !isSafePath(relativePath) || strings.Contains("/"+strings.ToLower(relativePath), "/.env") {
		return "", fmt.Errorf("path %q must resolve to a subdirectory of the project, outside .git and .env*", declared.Path)
	}
	return directory, nil
}

// getTreeDirectory returns the cache directory of a locked package: packages/ORIGIN/TREE.
//
// ORIGIN is a hash of the URL, the commit and the path, and an install creates the
// directory only after git has confirmed that these lead to TREE. With the tree id
// alone, a lock file could name a trusted URL and select any tree in the cache.
func getTreeDirectory(rootDirectory, cacheDirectory string, locked lockedPackage) string {
	origin := resolveURL(locked.Git, rootDirectory) + "\x00" + locked.commit + "\x00" + locked.getCleanPath()
	return filepath.Join(cacheDirectory, cacheSubdirectory, computeCacheKey(origin), locked.tree)
}

func computeCacheKey(text string) string {
	hash := sha256.Sum256([]byte(text))
	return hex.EncodeToString(hash[:16])
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
