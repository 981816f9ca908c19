package watch

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func runScript(t *testing.T, directory, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
}

// recordAccesses lists root/a and reads root/a/b/file, and returns once watcher has no pending change.
func recordAccesses(t *testing.T, watcher *Watcher, root string) dependency.Set {
	t.Helper()
	time.Sleep(debounceInterval) // A racy fingerprint would hide a missing report.
	tree := breakdown.NewFileTree(breakdown.UserTree, root, "")
	recorder := dependency.NewChecker(tree, dependency.Changes{}, watcher.AddDependency).NewRecorder(dependency.Set{})
	_, _ = recorder.ObserveTree(tree).ReadDirectory("a")
	_, _ = recorder.ObserveTree(tree).ReadPromptFile("a/b/file") // A missing file is a dependency too.
	_, err := watcher.WaitForChanges(t.Context(), 0)
	fixture.RequireNoError(t, err)
	return recorder.BuildSet()
}

func TestWatcherReportsEachChange(t *testing.T) {
	const create = "mkdir -p a/b; echo 1 >a/b/file"
	for _, test := range []struct {
		name, setup string
		changes     []string
	}{
		{"edits", create, []string{"echo 2 >a/b/file", "echo 3 >new; mv new a/b/file", "echo 4 >a/b/file", "chmod 600 a/b/file", "rm a/b/file"}},
		{"entries", create, []string{"touch a/new", "mv a/new a/renamed", "rm a/renamed"}},
		{"missing ancestors", "", []string{create, "rm -r a", create, "echo 2 >a/b/file"}},
		{"replaced ancestor", create, []string{"mv a old; " + create, "echo 2 >a/b/file", "mv a newer; mv old a", "echo 3 >a/b/file"}},
		{"linked file", "mkdir -p a/b other; echo 1 >other/file; ln -s ../../other/file a/b/file", []string{
			"echo 2 >other/file", "echo 3 >new; mv new other/file", "echo 4 >other/file",
		}},
		{"dangling file link", "mkdir -p a/b; ln -s ../../other/file a/b/file", []string{
			"mkdir other; echo 1 >other/file", "rm other/file", "echo 2 >other/file", "echo 3 >other/file",
		}},
		{"chain of dangling directory links", "ln -s link a; ln -s other/a link", []string{
			"mkdir -p other/a/b; echo 1 >a/b/file", "rm -r other", "mkdir -p other/a; touch a/first", "touch a/new",
		}},
		{"directory with two paths", "mkdir a; ln -s . a/b; echo 1 >a/file", []string{"echo 2 >a/file", "touch a/new", "echo 3 >a/file"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			runScript(t, root, test.setup)
			watcher, err := NewWatcher()
			fixture.RequireNoError(t, err)
			defer watcher.Close()
			for _, script := range test.changes {
				dependencies := recordAccesses(t, watcher, root)
				runScript(t, root, script)
				fixture.WaitUntil(t, "the report of: "+script, func() bool {
					changes, err := watcher.WaitForChanges(t.Context(), time.Second)
					fixture.RequireNoError(t, err)
					return !dependency.NewChecker(nil, changes, nil).CheckSet(dependencies).Status.IsValid()
				})
			}
		})
	}
}

func TestWatcherIgnoresUnrelatedFile(t *testing.T) {
	root := t.TempDir()
	runScript(t, root, "mkdir -p a/b; touch a/log a/b/file")
	watcher, err := NewWatcher()
	fixture.RequireNoError(t, err)
	defer watcher.Close()
	recordAccesses(t, watcher, root)
	for _, path := range []string{"a/log", "a/b/new", "new"} {
		fixture.RequireNoError(t, os.WriteFile(filepath.Join(root, path), []byte("text"), 0o644))
	}
	if changes, err := watcher.WaitForChanges(t.Context(), 2*debounceInterval); err != nil || !changes.IsEmpty() {
		t.Errorf("WaitForChanges() = %+v, %v; expected no change", changes, err)
	}
}
