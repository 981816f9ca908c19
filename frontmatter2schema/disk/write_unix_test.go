//go:build unix && !aix && !solaris

package disk_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func assertMode(t *testing.T, path string, expected fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	requireNoError(t, err)
	if info.Mode().Perm() != expected {
		t.Errorf("%s has mode %v, expected %v", path, info.Mode().Perm(), expected)
	}
}

func TestWriteFileKeepsLinkAndMode(t *testing.T) {
	root := createTree(t, "real", "link -> real")
	target := filepath.Join(root, "real")
	requireNoError(t, os.Chmod(target, 0o606))
	requireNoError(t, disk.WriteFile(filepath.Join(root, "link"), []byte("new")))
	assertContent(t, target, "new")
	assertMode(t, target, 0o606)
}

func TestWriteFileInsideModeChangesMode(t *testing.T) {
	root := createTree(t, "script")
	requireNoError(t, disk.WriteFileInsideMode(root, "script", []byte("script"), 0o700))
	assertMode(t, filepath.Join(root, "script"), 0o700)
}

func TestWriteFileInsideRefusesPipe(t *testing.T) {
	root := t.TempDir()
	requireNoError(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	if err := disk.WriteFileInside(root, "pipe", nil); !errors.Is(err, disk.ErrNotRegular) {
		t.Errorf("got error %v, expected ErrNotRegular", err)
	}
}

// A file size limit fails a write halfway, as a full disk does.
func TestFailedWriteKeepsExistingFile(t *testing.T) {
	root := createTree(t, "out")
	path := filepath.Join(root, "out")
	var originalLimit syscall.Rlimit
	requireNoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &originalLimit))
	requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: originalLimit.Max}))
	err := disk.WriteFile(path, make([]byte, 2<<20))
	requireNoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &originalLimit))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got error %v, expected EFBIG", err)
	}
	assertContent(t, path, "out")
	assertEntryCount(t, root, 1)
}

func TestWriteFileRemovesOnlyAbandonedTemporaryFiles(t *testing.T) {
	const (
		abandoned = ".partial-1-000000000000000a.tmp"
		live      = ".partial-1-000000000000000b.tmp"
		unrelated = ".partial-1-a.tmp"
	)
	root := createTree(t, abandoned, live, unrelated)
	liveFile, err := os.Open(filepath.Join(root, live))
	requireNoError(t, err)
	defer func() { _ = liveFile.Close() }()
	requireNoError(t, syscall.Flock(int(liveFile.Fd()), syscall.LOCK_EX))

	requireNoError(t, disk.WriteFile(filepath.Join(root, "out"), nil))
	assertContent(t, filepath.Join(root, live), live)
	assertContent(t, filepath.Join(root, unrelated), unrelated)
	assertEntryCount(t, root, 3)
}
