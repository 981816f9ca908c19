package format_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// openTree returns the prompts of every format in one tree.
func openTree(kind breakdown.TreeKind, directory string) *breakdown.Project {
	tree := breakdown.NewFileTree(kind, directory, "")
	return breakdown.NewProject(tree, func() ([]breakdown.Source, frontmatter.Diagnostics) {
		var sources []breakdown.Source
		for _, promptFormat := range format.List(nil)[1:] {
			sources = append(sources, breakdown.Source{Name: breakdown.ProjectSourceName, Tree: tree, Format: promptFormat})
		}
		return sources, nil
	})
}

func createProject(t testing.TB, files fixture.Files) *breakdown.Project {
	t.Helper()
	return openTree(breakdown.ProjectTree, fixture.CreateProject(t, files))
}

// createLinks creates a symbolic link at each path below root, and skips the test where that is not permitted.
func createLinks(t *testing.T, root string, targetsByPath map[string]string) {
	t.Helper()
	for path, target := range targetsByPath {
		path = filepath.Join(root, path)
		fixture.RequireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if err := os.Symlink(filepath.FromSlash(target), path); err != nil {
			t.Skip(err)
		}
	}
}
