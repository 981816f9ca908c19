package disk_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// createTree returns a new directory with the entries: "name" is a file that
// contains its name, and "name -> target" is a symbolic link.
func createTree(t *testing.T, entries ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	requireNoError(t, err)
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(root, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if !isLink {
			requireNoError(t, os.WriteFile(path, []byte(name), 0o666))
			continue
		}
		if err := os.Symlink(strings.ReplaceAll(target, "$ROOT", root), path); err != nil {
			t.Skipf("symbolic links are unavailable: %v", err)
		}
	}
	return root
}

func assertContent(t *testing.T, path, expected string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || string(content) != expected {
		t.Errorf("%s contains %.40q (error %v), expected %q", path, content, err, expected)
	}
}

func assertEntryCount(t *testing.T, directory string, expected int) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	if err != nil || len(entries) != expected {
		t.Errorf("%s has the entries %v (error %v), expected %d", directory, entries, err, expected)
	}
}
