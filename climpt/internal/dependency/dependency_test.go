package dependency

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func waitForStableTimestamps() { time.Sleep(60 * time.Millisecond) }

func newFullChecker() *Checker { return NewChecker(nil, Changes{IsUnbounded: true}, nil) }

func TestAdditionRecorderListsOnlyAddedFiles(t *testing.T) {
	files := fixture.Files{"top/a/x.prompt": "", "top/empty/other.md": ""}
	for index := range maxChunkLength {
		files[fmt.Sprintf("top/many/%d/other.md", index)] = ""
	}
	root := fixture.CreateProject(t, files)
	tree := breakdown.NewFileTree(breakdown.ProjectTree, root, "")
	walkTree := func(recorder *Recorder) (fileNames []string) {
		entries, diagnostics := recorder.ObserveTree(tree).Walk("top", ".prompt", nil)
		fixture.RequireNoError(t, diagnostics.Err())
		for _, entry := range entries {
			fileNames = append(fileNames, filepath.Base(entry.Path))
		}
		return fileNames
	}
	recordWalk := func() Set {
		recorder := newFullChecker().NewRecorder(Set{})
		walkTree(recorder)
		return recorder.BuildSet()
	}
	listPaths := func(set Set) (paths []string) {
		for d := range set.Iterate() {
			paths = append(paths, d.Path)
		}
		slices.Sort(paths)
		return paths
	}
	waitForStableTimestamps()
	set := recordWalk()
	for _, step := range []struct {
		name           string
		files          fixture.Files
		removedPath    string
		expectedStatus Status
		expectedAdded  []string
	}{
		{name: "edit of a file", files: fixture.Files{"top/a/x.prompt": "new"}, expectedStatus: Unchanged},
		{name: "file with another suffix", files: fixture.Files{"top/a/other.md": ""}, expectedStatus: Touched},
		{name: "new tree without matches", files: fixture.Files{"top/many/new/deep/other.md": ""}, expectedStatus: LayoutChanged},
		{name: "match in that tree", files: fixture.Files{"top/many/new/deep/y.prompt": ""}, expectedStatus: LayoutChanged, expectedAdded: []string{"y.prompt"}},
		{name: "removed tree", removedPath: "top/many/new", expectedStatus: LayoutChanged},
		{name: "new tree with a match", files: fixture.Files{"top/a/deep/z.prompt": ""}, expectedStatus: LayoutChanged, expectedAdded: []string{"z.prompt"}},
	} {
		step.files.Write(t, root)
		if step.removedPath != "" {
			fixture.RequireNoError(t, os.RemoveAll(filepath.Join(root, step.removedPath)))
		}
		waitForStableTimestamps()
		checker := newFullChecker()
		result := checker.CheckSet(set)
		if result.Status != step.expectedStatus {
			t.Fatalf("%s: status = %d, expected %d", step.name, result.Status, step.expectedStatus)
		}
		set = result.Current
		if result.Status == LayoutChanged {
			recorder := checker.NewAdditionRecorder(result.EntryChanges)
			if added := walkTree(recorder); !slices.Equal(added, step.expectedAdded) {
				t.Errorf("%s: added files = %q, expected %q", step.name, added, step.expectedAdded)
			}
			set, _ = recorder.ExtendSet(set)
		}
		paths := listPaths(set)
		expected := listPaths(recordWalk())
		if !slices.Equal(paths, expected) {
			t.Errorf("%s: the set has %d paths, expected the %d of a new walk", step.name, len(paths), len(expected))
		}
	}
}

func TestChangesContainAccess(t *testing.T) {
	var changes Changes
	changes.AddTree(filepath.FromSlash("/a/tree"))
	changes.AddDirectory(filepath.FromSlash("/a/directory"))
	for _, test := range []struct {
		path     string
		kind     Kind
		expected bool
	}{
		{"/a/tree", Content, true},
		{"/a/tree/b/c", Entries, true},
		{"/a/treetop", Content, false},
		{"/a", Entries, false},
		{"/a/directory", Entries, true},
		{"/a/directory", Metadata, false},
		{"/a/directory/b", Entries, false},
	} {
		t.Run(fmt.Sprint(test.path, " ", test.kind), func(t *testing.T) {
			if result := changes.containsAccess(filepath.FromSlash(test.path), test.kind); result != test.expected {
				t.Errorf("containsAccess() = %t, expected %t", result, test.expected)
			}
		})
	}
}
