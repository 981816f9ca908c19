package iterator

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// maxProgressFileSize limits the files that are searched for the run's own progress lines.
const maxProgressFileSize = 64 << 20

// baseline is the work tree before the model changed it. Its uncommitted files belong to the user.
type baseline struct {
	Head         string                `json:"head"`
	Changes      map[string]git.Change `json:"changes"`
	IgnoredPaths []string              `json:"ignoredPaths"` // sorted
}

// isIgnoredPath reports whether filePath or one of its ancestors was ignored.
func (b baseline) isIgnoredPath(filePath string) bool {
	for ; filePath != "."; filePath = path.Dir(filePath) {
		if _, found := slices.BinarySearch(b.IgnoredPaths, filePath); found {
			return true
		}
	}
	return false
}

// readBaseline returns the current state of the work tree, without the changes that the model made in earlier runs.
func (r *runner) readBaseline(ctx context.Context) (baseline, error) {
	status, err := r.tree.ReadStatus(ctx)
	if err != nil {
		return baseline{}, err
	}
	ignoredPaths, err := r.tree.ListIgnoredPaths(ctx)
	if err != nil {
		return baseline{}, err
	}
	slices.Sort(ignoredPaths)
	result := baseline{Head: status.Head, Changes: map[string]git.Change{}, IgnoredPaths: ignoredPaths}
	for filePath, change := range status.Changes {
		if userChange, exists := r.findUserChange(filePath, change); exists {
			result.Changes[filePath] = userChange
		}
	}
	return result, nil
}

// findUserChange returns the user's part of a change that exists at the start of the run.
func (r *runner) findUserChange(filePath string, current git.Change) (change git.Change, exists bool) {
	previous := r.state
	if previous.Baseline.isIgnoredPath(filePath) {
		return current, true
	}
	original, hasOriginal := previous.Baseline.Changes[filePath]
	if r.wasModifiedByKilledRun(filePath) {
		return original, hasOriginal
	}
	modelChange, isModelChange := previous.ModelChanges[filePath]
	if !isModelChange || modelChange.Digest != current.Digest {
		return current, true
	}
	if modelChange.Kind != current.Kind { // The user has staged or unstaged it since.
		original.Kind = current.Kind
	}
	return original, hasOriginal
}

// wasModifiedByKilledRun reports whether the previous run was killed, and filePath has not changed since.
func (r *runner) wasModifiedByKilledRun(filePath string) bool {
	if r.state.killTime.IsZero() {
		return false
	}
	info, err := fs.Stat(r.tree.GetFileSystem(), filePath)
	return err != nil || info.ModTime().Before(r.state.killTime)
}

// findModelChanges returns the uncommitted changes of status that differ from the baseline.
func (r *runner) findModelChanges(status git.Status) map[string]git.Change {
	changes := map[string]git.Change{}
	for filePath, change := range status.Changes {
		if r.isModelChange(filePath, change) {
			changes[filePath] = change
		}
	}
	return changes
}

func (r *runner) isModelChange(filePath string, change git.Change) bool {
	original, isUserFile := r.baseline.Changes[filePath]
	switch {
	case !isUserFile:
		// Removing an ignore rule makes files appear without changing them.
		return change.Kind != git.Untracked || !r.baseline.isIgnoredPath(filePath)
	case original.Kind != git.Untracked:
		return change.Digest != original.Digest
	case change.Kind != git.Untracked:
		return true
	}
	return change.Digest != original.Digest && !r.isProgressFile(filePath)
}

// isProgressFile reports whether the run's progress is redirected to filePath, as
// with nohup or tee. The progress starts with the name of the log, which is unique.
func (r *runner) isProgressFile(filePath string) bool {
	content, err := disk.ReadFile(r.tree.GetFileSystem(), filePath, maxProgressFileSize)
	return err == nil && bytes.Contains(content, []byte(filepath.Base(r.report.Log)))
}

// committedUserFiles are the user's uncommitted files that the commits of a run contain.
type committedUserFiles struct {
	permitted []string // staged by the user, or also changed by the model
	forbidden []string
}

// findCommittedUserFiles compares base with the commits after it. Unless until is zero, it omits later commits.
func (r *runner) findCommittedUserFiles(ctx context.Context, base baseline, until time.Time) (committedUserFiles, error) {
	committedPaths, err := r.tree.ListCommittedPaths(ctx, base.Head, until)
	if err != nil || len(committedPaths) == 0 {
		return committedUserFiles{}, err
	}
	status, err := r.tree.ReadStatus(ctx)
	if err != nil {
		return committedUserFiles{}, err
	}
	var files committedUserFiles
	for filePath, committed := range committedPaths {
		original, isUserFile := base.Changes[filePath]
		_, isStillUncommitted := status.Changes[filePath]
		switch {
		case committed.WasAdded && original.Kind == git.Untracked:
			files.forbidden = append(files.forbidden, filePath)
		case committed.WasAdded && !isUserFile && base.isIgnoredPath(filePath):
			files.forbidden = append(files.forbidden, filePath)
		case original.Kind == git.Unstaged && !isStillUncommitted && r.tree.ComputeDigest(ctx, filePath) == original.Digest:
			files.forbidden = append(files.forbidden, filePath)
		case isUserFile:
			files.permitted = append(files.permitted, filePath)
		}
	}
	slices.Sort(files.permitted)
	slices.Sort(files.forbidden)
	return files, nil
}

// findDiscardedUserFiles returns the paths whose change in the baseline is neither in the work tree nor committed.
func (r *runner) findDiscardedUserFiles(ctx context.Context, status git.Status) ([]string, error) {
	committedPaths, err := r.tree.ListCommittedPaths(ctx, r.baseline.Head, time.Time{})
	if err != nil {
		return nil, err
	}
	var paths []string
	for filePath, original := range r.baseline.Changes {
		_, isUncommitted := status.Changes[filePath]
		_, isCommitted := committedPaths[filePath]
		if isUncommitted || isCommitted {
			continue
		}
		digest := r.tree.ComputeDigest(ctx, filePath)
		isNowIgnored := original.Kind == git.Untracked && digest != ""
		if digest != original.Digest && !isNowIgnored {
			paths = append(paths, filePath)
		}
	}
	return paths, nil
}
