package iterator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
)

const (
	// maxFailureOutputSize is the number of trailing bytes of the verify command's output that the next iteration receives.
	maxFailureOutputSize = 8 << 10
	maxListedPathCount   = 50
)

// errUserFilesCommitted ends the whole run: only the user can decide whether to rewrite the commits.
var errUserFilesCommitted = fmt.Errorf("%w: the commits contain the user's files", Blocked)

// gateFailure is why a job is not done. The zero value means that there is no failure.
type gateFailure struct {
	reason string
	paths  []string // the files that reason refers to
	output string   // of the verify command
}

// verifyCompletion is the gate that a "done" answer must pass.
func (r *runner) verifyCompletion(ctx context.Context, status git.Status) (gateFailure, error) {
	var uncommittedPaths, untrackedUserPaths []string
	for path := range r.findModelChanges(status) {
		if r.baseline.Changes[path].Kind == git.Untracked {
			untrackedUserPaths = append(untrackedUserPaths, path)
		} else {
			uncommittedPaths = append(uncommittedPaths, path)
		}
	}
	if len(untrackedUserPaths) > 0 {
		const reason = "not done: files that were untracked before the run were modified or staged; " +
			"they must not be committed, so restore them, or ignore them if they are generated"
		return gateFailure{reason: reason, paths: untrackedUserPaths}, nil
	}
	if len(uncommittedPaths) > 0 {
		return gateFailure{reason: "not done: some changes are uncommitted", paths: uncommittedPaths}, nil
	}
	discardedPaths, err := r.findDiscardedUserFiles(ctx, status)
	if err != nil {
		return gateFailure{}, err
	}
	if len(discardedPaths) > 0 {
		return gateFailure{reason: "not done: uncommitted changes from before the run were discarded", paths: discardedPaths}, nil
	}
	if r.config.verifyCommand == "" {
		return gateFailure{}, nil
	}
	return r.runVerifyCommand(ctx, status), nil
}

func (r *runner) runVerifyCommand(ctx context.Context, before git.Status) gateFailure {
	command := r.config.verifyCommand
	r.log.logInfo("verifying: %s", command)
	timeout := r.config.iterationTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("exceeded the timeout of %v", timeout))
	defer cancel()
	output, err := r.tree.RunShellCommand(ctx, command)
	if err != nil {
		return gateFailure{reason: fmt.Sprintf("not done: `%s` failed (%v)", command, err), output: r.trimFailureOutput(output)}
	}
	after, err := r.tree.ReadStatus(ctx)
	if err == nil && !r.isWorkTreeUnchanged(before, after) {
		r.log.logWarning("the verify command modified the work tree")
	}
	return gateFailure{}
}

func (r *runner) isWorkTreeUnchanged(before, after git.Status) bool {
	return before.Head == after.Head && maps.Equal(r.findModelChanges(before), r.findModelChanges(after))
}

// trimFailureOutput masks before it truncates, so that no partial secret remains.
func (r *runner) trimFailureOutput(output string) string {
	masked := r.log.maskSecrets(output)
	start := max(0, len(masked)-maxFailureOutputSize)
	return strings.ToValidUTF8(masked[start:], "")
}

// validateCommits returns errUserFilesCommitted, and reports the paths, if the commits
// after base contain files that the model must not commit. Unless until is zero, it omits later commits.
func (r *runner) validateCommits(ctx context.Context, base baseline, until time.Time) error {
	files, err := r.findCommittedUserFiles(ctx, base, until)
	if err != nil {
		return err
	}
	if len(files.permitted) > 0 {
		r.log.logWarning("the commits include your uncommitted changes to " + formatPathList(files.permitted))
	}
	if len(files.forbidden) == 0 {
		return nil
	}
	r.recordError(fmt.Errorf("the model committed files that were untracked or unstaged before the run: %s; "+
		"remove them from the commits before you push, or stage them before a run to permit this", formatPathList(files.forbidden)))
	return errUserFilesCommitted
}

// formatPathList returns the first maxListedPathCount paths, sorted and quoted.
func formatPathList(paths []string) string {
	sorted := slices.Sorted(slices.Values(paths))
	if len(sorted) > maxListedPathCount {
		return fmt.Sprintf("%q and %d more", sorted[:maxListedPathCount], len(sorted)-maxListedPathCount)
	}
	return fmt.Sprintf("%q", sorted)
}
