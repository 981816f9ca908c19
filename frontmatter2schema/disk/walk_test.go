package disk_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestWalk(t *testing.T) {
	tests := []struct {
		name     string
		entries  []string // the walk starts at "docs" in the file system "project"
		options  *disk.WalkOptions
		expected string // "@" marks ThroughLink
	}{
		{"missing directory", []string{"project/a"}, nil, ""},
		{"sorted", []string{"project/docs/b", "project/docs/a/c", "project/docs/a.md"}, nil, "docs/a.md docs/a/c docs/b"},
		{"skipped names", []string{"project/docs/.git/a", "project/docs/node_modules/a", "project/docs/.hidden/a"}, nil, "docs/.hidden/a"},
		{"links to files", []string{"project/docs/a", "project/docs/b -> a", "project/docs/c -> missing", "project/docs/.#a -> lock"}, nil, "docs/a docs/b@ docs/c@"},
		{"real directory wins", []string{"project/docs/a -> z/y", "project/docs/z/y/file"}, nil, "docs/z/y/file"},
		{"first link wins", []string{"library/file", "project/docs/a -> ../../library", "project/docs/b -> ../../library"}, nil, "docs/a/file@"},
		{"overlapping links", []string{"library/file", "library/sub/file", "project/docs/a -> ../../library/sub", "project/docs/b -> ../../library"}, nil, "docs/a/file@ docs/b/file@"},
		{"cycle", []string{"x/file", "x/y -> ../y", "y/file", "y/x -> ../x", "project/docs/a -> ../../x"}, nil, "docs/a/file@ docs/a/y/file@"},
		{"links to ancestors", []string{"secret", "project/secret", "project/docs/file", "project/docs/a -> .", "project/docs/b -> ..", "project/docs/c -> ../.."}, nil, "docs/file"},
		{"start is a link", []string{"library/file", "project/docs -> ../library"}, nil, "docs/file"},
		{"MaxDepth", []string{"project/docs/a", "project/docs/b/c", "project/docs/b/d/e"}, &disk.WalkOptions{MaxDepth: 2}, "docs/a docs/b/c"},
		{
			"SkipDirectory", []string{"project/docs/a/file", "project/docs/b/file"},
			&disk.WalkOptions{SkipDirectory: func(path string) bool { return path == "docs/a" }}, "docs/b/file",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := filepath.Join(createTree(t, test.entries...), "project")
			for _, fsys := range []fs.FS{disk.Dir(root), disk.HostFS{Dir: disk.Dir(root)}, os.DirFS(root)} {
				entries, diagnostics := disk.Walk(fsys, "docs", test.options)
				if actual := formatEntries(entries); actual != test.expected || len(diagnostics) > 0 {
					t.Errorf("%T of %q gave %q and %v, expected %q", fsys, test.entries, actual, diagnostics, test.expected)
				}
			}
		})
	}
}

func formatEntries(entries []disk.WalkEntry) string {
	var paths []string
	for _, entry := range entries {
		if entry.ThroughLink {
			entry.Path += "@"
		}
		paths = append(paths, entry.Path)
	}
	return strings.Join(paths, " ")
}

func TestWalkReportsDepthLimit(t *testing.T) {
	deepest := strings.Repeat("d/", disk.MaxWalkDepth-1)
	entries, diagnostics := disk.Walk(fstest.MapFS{deepest + "file": {}, deepest + "d/file": {}}, ".", nil)
	if formatEntries(entries) != deepest+"file" || !strings.Contains(diagnostics.Error(), "depth limit of 64") {
		t.Errorf("got %v and %v, expected one file and the depth limit", entries, diagnostics)
	}
}

// infiniteFS has the same entries in every directory.
type infiniteFS struct {
	fstest.MapFS
	entries []fs.DirEntry
}

func (f infiniteFS) ReadDir(string) ([]fs.DirEntry, error) { return f.entries, nil }

func TestWalkReportsEntryLimit(t *testing.T) {
	entries, err := fstest.MapFS{"directory/file": {}, "pipe": {Mode: fs.ModeNamedPipe}}.ReadDir(".")
	requireNoError(t, err)
	fsys := infiniteFS{entries: append(slices.Repeat(entries[1:], disk.MaxWalkEntryCount/10), entries[0])}
	files, diagnostics := disk.Walk(fsys, ".", nil)
	if len(files) > 0 || !strings.Contains(diagnostics.Error(), "limit of 1000000 entries") {
		t.Errorf("got %d files and %v, expected none and the entry limit", len(files), diagnostics)
	}
}
