package subprocess

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindExecutableSkipsBatchFiles(t *testing.T) {
	tests := []struct {
		name          string
		extensions    []string // of the program in each directory of PATH; "" if it is absent
		expectedPath  string
		expectedError string
	}{
		{name: "executable", extensions: []string{"", ".exe"}, expectedPath: "b/claude.exe"},
		{name: "executable after a batch file", extensions: []string{".cmd", ".exe"}, expectedPath: "b/claude.exe"},
		{name: "only a .cmd file", extensions: []string{".cmd", ""}, expectedError: "claude.cmd is a batch file"},
		{name: "only a .BAT file", extensions: []string{"", ".BAT"}, expectedError: "put claude.exe on PATH"},
		{name: "absent", extensions: []string{"", ""}, expectedError: "claude is not on PATH"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := t.TempDir()
			directories := []string{filepath.Join(root, "a"), filepath.Join(root, "b")}
			lookPathOnWindows := func(path string) (string, error) {
				for index, directory := range directories {
					if filepath.Dir(path) == directory && test.extensions[index] != "" {
						return path + test.extensions[index], nil
					}
				}
				return "", exec.ErrNotFound
			}
			path, err := findExecutable(directories, "claude", lookPathOnWindows)
			if test.expectedError != "" {
				if err == nil || !strings.Contains(err.Error(), test.expectedError) {
					t.Errorf("extensions %q: got %q and %v, expected the error %q", test.extensions, path, err, test.expectedError)
				}
				return
			}
			if expected := filepath.Join(root, test.expectedPath); path != expected || err != nil {
				t.Errorf("extensions %q: got %q and %v, expected %q", test.extensions, path, err, expected)
			}
		})
	}
}
