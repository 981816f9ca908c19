package disk_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestWriteFileSkipsIdenticalContent(t *testing.T) {
	path := filepath.Join(createTree(t, "out"), "out")
	expected := time.Unix(1e9, 0)
	requireNoError(t, os.Chtimes(path, expected, expected))
	requireNoError(t, disk.WriteFile(path, []byte("out")))
	info, err := os.Stat(path)
	requireNoError(t, err)
	if !info.ModTime().Equal(expected) {
		t.Errorf("modification time is %v, expected %v", info.ModTime(), expected)
	}
}

func TestConcurrentWritesAreAtomic(t *testing.T) {
	const size = 1 << 18
	directory := t.TempDir()
	path := filepath.Join(directory, "out")
	var writers sync.WaitGroup
	for writerIndex := range byte(8) {
		writers.Go(func() {
			for range 5 {
				if err := disk.WriteFile(path, bytes.Repeat([]byte{'0' + writerIndex}, size)); err != nil {
					t.Error(err)
				}
				content, err := os.ReadFile(path) // Windows can refuse this during a rename
				if err == nil && (len(content) != size || bytes.Count(content, content[:1]) != size) {
					t.Errorf("read %d mixed or partial bytes, expected %d equal ones", len(content), size)
				}
			}
		})
	}
	writers.Wait()
	assertEntryCount(t, directory, 1)
}

func TestWriteFileInside(t *testing.T) {
	tests := []struct {
		name     string
		entries  []string
		path     string
		expected string // the written file; empty if the write is refused
	}{
		{"missing root and parents", nil, "a/b/out", "project/a/b/out"},
		{"link inside", []string{"project/real", "project/out -> real"}, "out", "project/real"},
		{"absolute link inside", []string{"project/a -> $ROOT/project/b"}, "a/out", "project/b/out"},
		{"root is a link", []string{"project -> real"}, "out", "real/out"},
		{"name that starts like .git", nil, ".github/out", "project/.github/out"},
		{"parent", nil, "../out", ""},
		{"sibling with the root as prefix", nil, "../project2/out", ""},
		{"dangling link", []string{"project/out -> ../missing"}, "out", ""},
		{"linked parent", []string{"other/file", "project/a -> ../other"}, "a/missing/out", ""},
		{"parent of a link target", []string{"other/file", "project/a -> ../other"}, "a/../out", ""},
		{"link after a missing directory", []string{"project/a -> ../other"}, "missing/../a/out", ""},
		{".git", nil, "a/.GIT/hooks/pre-commit", ""},
		{"link into .git", []string{"project/out -> .git/config"}, "out", ""},
		{".git is a link", []string{"project/.git -> repository"}, ".git/config", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parent := createTree(t, test.entries...)
			root := filepath.Join(parent, "project")
			resolved, resolveErr := disk.ResolveInside(root, test.path)
			writeErr := disk.WriteFileInside(root, test.path, []byte("new"))
			if test.expected == "" {
				if !errors.Is(resolveErr, disk.ErrOutsideRoot) || !errors.Is(writeErr, disk.ErrOutsideRoot) {
					t.Errorf("%s gave the errors %v and %v, expected ErrOutsideRoot", test.path, resolveErr, writeErr)
				}
				return
			}
			requireNoError(t, writeErr)
			expected := filepath.Join(parent, test.expected)
			if resolved != expected {
				t.Errorf("%s resolves to %q (error %v), expected %q", test.path, resolved, resolveErr, expected)
			}
			assertContent(t, expected, "new")
		})
	}
}

func TestWriteFileRefusesLinkCycle(t *testing.T) {
	root := createTree(t, "a -> b", "b -> a")
	if err := disk.WriteFile(filepath.Join(root, "a"), nil); err == nil {
		t.Error("wrote through a link cycle, expected an error")
	}
}
