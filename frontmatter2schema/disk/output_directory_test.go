package disk_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestOutputDirectoryWritesAndRemovesFiles(t *testing.T) {
	root := createTree(t)
	directory, err := disk.CreateOutputDirectory(root, "a/out")
	requireNoError(t, err)
	defer func() { _ = directory.Close() }()
	for _, path := range []string{"top", "x/y/nested"} {
		requireNoError(t, directory.WriteFile(path, []byte(path), 0))
		assertContent(t, filepath.Join(root, "a/out", path), path)
	}
	requireNoError(t, directory.RemoveFile("x/y/nested"))
	assertEntryCount(t, filepath.Join(root, "a/out"), 1)
}

func TestOutputDirectoryRefusesOtherLocations(t *testing.T) {
	parent := createTree(t, "other/file", "project/file", "project/out/link -> ../file", "project/out/up -> ..", "project/away -> ../other")
	root := filepath.Join(parent, "project")
	if _, err := disk.CreateOutputDirectory(root, "away"); !errors.Is(err, disk.ErrOutsideRoot) {
		t.Errorf("opening a link to outside gave the error %v, expected ErrOutsideRoot", err)
	}
	directory, err := disk.CreateOutputDirectory(root, "out")
	requireNoError(t, err)
	defer func() { _ = directory.Close() }()
	for _, path := range []string{"../file", "link", "up/file", "a/.git/config"} {
		if err := directory.WriteFile(path, []byte("new"), 0); err == nil {
			t.Errorf("wrote %q, expected an error", path)
		}
	}
	assertContent(t, filepath.Join(root, "file"), "project/file")
}
