// Package catalogs opens a catalog with the settings of a command's environment.
package catalogs

import (
	"path/filepath"
	"runtime"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Open returns the catalog of the project at root, with the process's home and cache directories.
func Open(p process.Process, root string) *climpt.Catalog {
	return climpt.Open(root, &climpt.Options{
		Home:           p.GetHomeDirectory(),
		CacheDirectory: GetCacheDirectory(p),
		Progress:       p.NewProgressReporter("Reading prompts"),
	})
}

// GetCacheDirectory returns CLIMPT_CACHE_DIR, else climpt in the user's cache directory, else "".
func GetCacheDirectory(p process.Process) string {
	if directory := p.Getenv("CLIMPT_CACHE_DIR"); directory != "" {
		if filepath.IsAbs(directory) {
			return directory
		}
		return filepath.Join(p.Dir, directory)
	}
	// A relative result would put the cache in an untrusted working directory.
	if directory := getUserCacheDirectory(p); filepath.IsAbs(directory) {
		return filepath.Join(directory, "climpt")
	}
	return ""
}

// getUserCacheDirectory is [os.UserCacheDir] for the environment of p.
func getUserCacheDirectory(p process.Process) string {
	switch runtime.GOOS {
	case "windows":
		return p.Getenv("LocalAppData")
	case "darwin":
		return filepath.Join(p.GetHomeDirectory(), "Library", "Caches")
	}
	if directory := p.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(directory) {
		return directory
	}
	return filepath.Join(p.GetHomeDirectory(), ".cache")
}
