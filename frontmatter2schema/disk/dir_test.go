package disk_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestDirImplementsFS(t *testing.T) {
	root := createTree(t, "a.md", "docs/b.md")
	requireNoError(t, fstest.TestFS(disk.Dir(root), "a.md", "docs/b.md"))
}

func TestOnlyHostFSAcceptsExternalPaths(t *testing.T) {
	root := createTree(t, "outside.md", "project/a.md")
	dir := disk.Dir(filepath.Join(root, "project"))
	for _, name := range []string{"../outside.md", filepath.Join(root, "outside.md")} {
		if _, err := fs.ReadFile(dir, name); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("Dir read %s with error %v, expected ErrInvalid", name, err)
		}
		if _, err := fs.ReadFile(disk.HostFS{Dir: dir}, name); err != nil {
			t.Errorf("HostFS read %s with error %v, expected none", name, err)
		}
	}
}

func TestGetRelativePath(t *testing.T) {
	dir := disk.Dir(filepath.Join(t.TempDir(), "project"))
	tests := []struct{ name, path, expected string }{
		{"unclean", "./a//b/", "a/b"},
		{"absolute", dir.GetAbsolutePath("a"), "a"},
		{"through the parent", "../project/a", "a"},
		{"outside", "../other", "../other"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if actual := dir.GetRelativePath(test.path); actual != test.expected {
				t.Errorf("GetRelativePath(%q) = %q, expected %q", test.path, actual, test.expected)
			}
		})
	}
}
