package repository

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const modulePrefix = "github.com/climpt-go/climpt/"

// findRepositoryRoot skips the test in a module that was downloaded alone.
func findRepositoryRoot(t testing.TB) string {
	t.Helper()
	root, err := filepath.Abs("../../..")
	fixture.RequireNoError(t, err)
	if _, err := os.Stat(filepath.Join(root, "go.work")); err != nil {
		t.Skip("requires a clone of the repository")
	}
	return root
}

// runCommand returns the stdout of a command that must succeed.
func runCommand(t testing.TB, directory string, arguments ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(arguments[0], arguments[1:]...)
	command.Dir = directory
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%.2000s%s", arguments, err, stdout, &stderr)
	}
	return string(stdout)
}

// isolateHome gives commands an empty home and cache directory. The go command keeps its own settings and caches.
func isolateHome(t testing.TB) {
	t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"}
	values := strings.Split(runCommand(t, ".", append([]string{"go", "env"}, names...)...), "\n")
	for index, name := range names {
		t.Setenv(name, values[index])
	}
	// Telemetry would write to the home directory while the test removes it.
	home := t.TempDir()
	fixture.Files{".config/go/telemetry/mode": "off"}.Write(t, home)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("CLIMPT_CACHE_DIR", filepath.Join(home, "cache"))
}

// forEachFile visits the repository's own files that have an extension.
func forEachFile(t *testing.T, extension string, visit func(name, content string)) {
	t.Helper()
	root := os.DirFS(findRepositoryRoot(t))
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || name != "." && strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if filepath.Ext(name) != extension {
			return nil
		}
		content, err := fs.ReadFile(root, name)
		visit(name, string(content))
		return err
	})
	fixture.RequireNoError(t, err)
}

// readCodeBlocks returns the contents of a page's fenced blocks of one language.
func readCodeBlocks(t *testing.T, page, language string) []string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("requires sh")
	}
	markdown, err := os.ReadFile(filepath.Join(findRepositoryRoot(t), page))
	fixture.RequireNoError(t, err)
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(markdown), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}
