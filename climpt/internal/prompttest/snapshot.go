package prompttest

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const updateHint = "run `climpt test --update`"

// snapshotStore keeps --update from destroying an input, or the snapshot of another test.
type snapshotStore struct {
	inputPaths map[string]bool // test files, and the files that their options name

	mutex       sync.Mutex
	textsByPath map[string]string // of the first test that claimed each snapshot
}

func newSnapshotStore(tests []testCase) *snapshotStore {
	store := &snapshotStore{inputPaths: map[string]bool{}, textsByPath: map[string]string{}}
	for _, test := range tests {
		store.inputPaths[test.filePath] = true
		for _, path := range test.listInputPaths() {
			store.inputPaths[path] = true
		}
	}
	return store
}

// claim returns an error unless the snapshot at path may be given this text.
func (s *snapshotStore) claim(path, text string) error {
	if s.inputPaths[path] {
		return errors.New("it is a test file or the input of a test")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if claimedText, isClaimed := s.textsByPath[path]; isClaimed && claimedText != text {
		return errors.New("another test has the same snapshot and a different text")
	}
	s.textsByPath[path] = text
	return nil
}

// checkSnapshot compares the normalized text with the test's snapshot, or updates that.
func (r *runner) checkSnapshot(test testCase, text string, result *Result) {
	displayPath := formatPath(r.rootDirectory, test.snapshotPath)
	text = endWithLineFeed(text)
	expected, err := r.readSnapshot(test.snapshotPath)
	isMissing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isMissing {
		result.addFailure("snapshot %s", frontmatter.ConvertError(displayPath, err))
		return
	}
	isCurrent := !isMissing && text == expected
	if r.Update {
		// A current snapshot is claimed too, so that a test that shares it cannot change it.
		err := r.snapshots.claim(test.snapshotPath, text)
		if err == nil && !isCurrent {
			err = r.writeSnapshot(test.snapshotPath, text)
		}
		if err != nil {
			result.addFailure("cannot update snapshot %s", frontmatter.ConvertError(displayPath, err))
		} else if !isCurrent {
			result.UpdatedSnapshot = displayPath
		}
		return
	}
	if isMissing {
		result.addFailure("snapshot %s does not exist: %s", displayPath, updateHint)
	} else if !isCurrent {
		result.Failures = append(result.Failures, Failure{
			Message: fmt.Sprintf("the prompt differs from its snapshot; if that is intended, %s", updateHint),
			Detail:  udiff.Unified(displayPath, "rendered", expected, text),
		})
	}
}

func (r *runner) writeSnapshot(path, text string) error {
	if r.loadPromptPaths()[path] {
		return errors.New("it is a prompt file")
	}
	return disk.WriteFileInside(r.rootDirectory, path, []byte(text))
}

// collectPromptPaths returns the set of the absolute paths of the project's prompt files.
func collectPromptPaths(project *breakdown.Project) map[string]bool {
	files, _ := project.ListAllFiles(breakdown.Name{}) // A test reports the errors that concern its prompt.
	paths := make(map[string]bool, len(files))
	for _, file := range files {
		paths[file.Path] = true
	}
	return paths
}

func (r *runner) readSnapshot(path string) (string, error) {
	content, err := r.readConfinedFile(path)
	if err != nil {
		return "", err
	}
	return endWithLineFeed(r.normalizer.normalize(string(frontmatter.Decode(content)))), nil
}

// endWithLineFeed gives text exactly one final line feed, because editors add and remove them.
func endWithLineFeed(text string) string { return strings.TrimRight(text, "\n") + "\n" }
