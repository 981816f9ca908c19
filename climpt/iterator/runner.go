package iterator

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

const defaultMaxIterations = 10

// The external dependencies of a runner.
type (
	model interface {
		RunRequest(ctx context.Context, request claude.Request) (claude.Response, error)
	}
	issueTracker interface {
		ReadIssue(ctx context.Context, number int) (github.Issue, error)
		ReadCurrentName(ctx context.Context) (string, error)
		ListProjectItems(ctx context.Context, owner string, number int) ([]github.ProjectItem, error)
		AddComment(ctx context.Context, number int, body string) error
		AddLabel(ctx context.Context, number int, label string) error
		CloseIssue(ctx context.Context, number int) error
	}
	workTree interface {
		ReadStatus(ctx context.Context) (git.Status, error)
		ListIgnoredPaths(ctx context.Context) ([]string, error)
		ListCommittedPaths(ctx context.Context, base string, until time.Time) (map[string]git.CommittedPath, error)
		ComputeDigest(ctx context.Context, path string) string
		GetFileSystem() fs.FS
		ListCommits(ctx context.Context, base string) ([]string, error)
		RunShellCommand(ctx context.Context, commandLine string) (output string, err error)
	}
)

// runner holds the control flow of a run. Its methods end the run by returning
// an error, which is a [Reason] unless an operation failed.
type runner struct {
	options       Options
	config        config
	systemPrompts systemPrompts
	log           *logger
	state         *runState

	model   model
	tracker issueTracker
	tree    workTree

	repository   github.Repository
	baseline     baseline
	initialItems []github.ProjectItem // the project before the run
	report       Report
}

// runToEnd performs the run, and returns its report.
func (r *runner) runToEnd(ctx context.Context) *Report {
	startTime := time.Now()
	if r.config.maxDuration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.config.maxDuration, Duration)
		defer cancel()
	}
	if r.config.isPlanMode() {
		r.options.MaxIterations = 1
	}
	r.log.writeRecord("info", "goal: "+r.options.formatGoalKey(), nil)

	err := r.runFromBaseline(ctx)

	report := &r.report
	report.Reason = classifyOutcome(ctx, err)
	if report.Reason == Failed {
		r.recordError(err)
	}
	report.ExitCode = report.Reason.GetExitCode(context.Cause(ctx))
	if report.Reason == MaxIterations && r.options.isOpenEnded() {
		report.ExitCode = 0 // The iteration count was the goal.
	}
	report.WallSeconds = time.Since(startTime).Seconds()
	report.maskSecrets(r.log.maskSecrets)
	r.log.writeRecord("result", "run ended: "+string(report.Reason), report)
	return report
}

// runFromBaseline stores the baseline, runs the goal, and then checks and reports the commits.
func (r *runner) runFromBaseline(ctx context.Context) error {
	uncancelable := context.WithoutCancel(ctx)
	killedRunBaseline := r.state.Baseline
	if err := r.storeBaseline(uncancelable); err != nil {
		return err
	}
	stopHeartbeat := r.state.startHeartbeat()
	defer stopHeartbeat()
	defer r.storeFinalState(uncancelable)

	if !r.state.killTime.IsZero() && r.options.DryRun == nil {
		r.log.logWarning("the previous run was killed; its uncommitted files are " + formatPathList(slices.Collect(maps.Keys(r.state.ModelChanges))))
		if err := r.validateCommits(uncancelable, killedRunBaseline, r.state.killTime); err != nil {
			return err
		}
	}
	goalErr := r.runGoal(ctx)

	commits, err := r.tree.ListCommits(uncancelable, r.baseline.Head)
	if err != nil {
		r.recordError(err)
	}
	r.report.Commits = commits
	if errors.Is(goalErr, errUserFilesCommitted) {
		return goalErr
	}
	// An interrupted or failed iteration may have committed too.
	commitsErr := r.validateCommits(uncancelable, r.baseline, time.Time{})
	if goalErr != nil {
		return goalErr
	}
	return commitsErr
}

func (r *runner) storeBaseline(ctx context.Context) (err error) {
	r.baseline, err = r.readBaseline(ctx)
	if err != nil {
		return err
	}
	r.state.Baseline = r.baseline
	return r.storeState(ctx, true)
}

func (r *runner) storeFinalState(ctx context.Context) {
	if err := r.storeState(ctx, false); err != nil {
		r.log.logWarning(err.Error())
	}
}

// storeState writes the state file with the model's current changes.
func (r *runner) storeState(ctx context.Context, isRunning bool) error {
	status, err := r.tree.ReadStatus(ctx)
	if err != nil {
		return err
	}
	r.state.ModelChanges = r.findModelChanges(status)
	r.state.IsRunning = isRunning
	return r.state.writeFile()
}

// classifyOutcome returns the reason for a run that ended with err.
func classifyOutcome(ctx context.Context, err error) Reason {
	switch {
	case err == nil:
		return Completed
	case errors.Is(context.Cause(ctx), Duration):
		return Duration
	case ctx.Err() != nil:
		return Interrupted
	}
	if reason, isReason := errors.AsType[Reason](err); isReason {
		return reason
	}
	return Failed
}

// recordError adds err to the report and the log. It does not end the run.
func (r *runner) recordError(err error) {
	r.report.Errors = append(r.report.Errors, err.Error())
	r.log.logError(err)
}

func (r *runner) runGoal(ctx context.Context) error {
	if r.options.Project > 0 {
		return r.runProject(ctx)
	}
	r.options.MaxIterations = cmp.Or(r.options.MaxIterations, defaultMaxIterations)
	if r.options.Issue == 0 {
		return r.runTask(ctx)
	}
	post := r.findResumablePost()
	if post == nil {
		return r.runIssue(ctx, r.options.Issue)
	}
	if err := r.resumePost(ctx, post); err != nil {
		return err
	}
	return post.getOutcome()
}

func (r *runner) runTask(ctx context.Context) error {
	task := job{phase: taskPhase, key: "task", title: "complete the task", criteria: r.options.Task}
	if r.options.isOpenEnded() {
		task.title = "improve the project"
		task.criteria = "In each iteration, make the one improvement that this project needs most, and commit it."
	}
	_, err := r.runJob(ctx, task, newConstantGoal(task.criteria))
	return err
}
