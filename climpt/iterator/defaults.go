package iterator

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

//go:embed all:defaults
var embeddedFiles embed.FS

// getDefaultProject returns the project that holds the built-in configuration and prompts.
func getDefaultProject() fs.FS {
	project, _ := fs.Sub(embeddedFiles, "defaults") // It fails only for an invalid name.
	return project
}

// InstalledFile is one file of [InstallDefaults].
type InstalledFile struct {
	Path    string // relative to the project root, with forward slashes
	Created bool   // false if the file already existed
}

// InstallDefaults writes the built-in configuration and system prompts to the
// project that contains the absolute directory, and overwrites nothing. The PATH
// of env locates git. After an error it also returns the files processed so far.
func InstallDefaults(ctx context.Context, directory string, env []string) ([]InstalledFile, error) {
	root := findInstallRoot(ctx, directory, env)
	var files []InstalledFile
	err := fs.WalkDir(getDefaultProject(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := installFile(root, path)
		if err != nil {
			return err
		}
		files = append(files, file)
		return nil
	})
	return files, err
}

// findInstallRoot returns the root that a run would use, or the render command's root outside a work tree.
func findInstallRoot(ctx context.Context, directory string, env []string) string {
	tree, projectPrefix, err := locateProject(ctx, env, directory)
	if err != nil {
		return breakdown.FindRoot(directory, process.Process{Env: env}.GetHomeDirectory())
	}
	return filepath.Join(tree.Root, projectPrefix)
}

func installFile(root, path string) (InstalledFile, error) {
	equivalentPaths := []string{path}
	if path == primaryConfigPath {
		equivalentPaths = configPaths // A new file would shadow the one in use.
	}
	for _, existingPath := range equivalentPaths {
		if disk.Dir(root).HasPath(existingPath) {
			return InstalledFile{Path: existingPath}, nil
		}
	}
	content, err := fs.ReadFile(getDefaultProject(), path)
	if err != nil {
		return InstalledFile{}, fmt.Errorf("read embedded file %s: %w", path, err)
	}
	if err := disk.WriteFileInside(root, path, content); err != nil {
		return InstalledFile{}, err
	}
	return InstalledFile{Path: path, Created: true}, nil
}
