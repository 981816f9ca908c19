package iterator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

// maxDefaultProjectIterations caps the default iteration limit of a project.
const maxDefaultProjectIterations = 100

func (r *runner) prefetchProject(ctx context.Context) (err error) {
	r.initialItems, err = r.tracker.ListProjectItems(ctx, r.options.ProjectOwner, r.options.Project)
	if err != nil || slices.ContainsFunc(r.initialItems, r.isRepositoryIssue) {
		return err
	}
	// Items have the repository's current name, and the URL of a remote may have a former one.
	currentName, err := r.tracker.ReadCurrentName(ctx)
	if err != nil {
		r.log.logWarning(err.Error())
		return nil
	}
	r.repository.Owner, r.repository.Name, _ = strings.Cut(currentName, "/")
	return nil
}

// runProject plans the order of the project's issues, works on each, and reviews the result.
func (r *runner) runProject(ctx context.Context) error {
	var started, finished []github.Issue
	var firstBlockedError error
	if post := r.findResumablePost(); post != nil {
		if err := r.resumePost(ctx, post); err != nil {
			return err
		}
		started = append(started, github.Issue{Number: post.Number})
		firstBlockedError = post.getOutcome()
	}
	pending := r.filterProjectItems(r.initialItems, started)
	if len(pending) == 0 {
		r.log.logInfo("the project has no issue to work on")
		return firstBlockedError
	}
	const planAndReviewIterations = 2
	defaultLimit := min(defaultMaxIterations*len(pending)+planAndReviewIterations, maxDefaultProjectIterations)
	r.options.MaxIterations = cmp.Or(r.options.MaxIterations, defaultLimit)
	order, err := r.planIssueOrder(ctx, pending)
	if err != nil {
		return err
	}

	for len(pending) > 0 {
		issue := selectNextIssue(pending, order)
		started = append(started, issue)
		issueErr := r.runIssue(ctx, issue.Number)
		if issueErr == nil {
			finished = append(finished, issue)
		} else if err := r.validateIssueSkip(ctx, issue.Number, issueErr); err != nil {
			return err
		}
		if firstBlockedError == nil {
			firstBlockedError = issueErr
		}
		pending, err = r.readPendingIssues(ctx, started)
		if err != nil {
			return err
		}
	}
	if len(finished) > 0 {
		if err := r.reviewProject(ctx, finished); err != nil {
			return err
		}
	}
	return firstBlockedError
}

// validateIssueSkip returns nil if the run can continue after an issue that ended
// with issueErr, and otherwise the error that ends the run.
func (r *runner) validateIssueSkip(ctx context.Context, number int, issueErr error) error {
	needsHumanInput := errors.Is(issueErr, Blocked) || errors.Is(issueErr, Stalled)
	if !needsHumanInput || errors.Is(issueErr, errUserFilesCommitted) {
		return issueErr
	}
	status, err := r.tree.ReadStatus(ctx)
	if err != nil {
		return err
	}
	if len(r.findModelChanges(status)) > 0 { // They would end up in the commits of the next issue.
		r.log.logInfo("issue #%d left uncommitted changes, so the run ends", number)
		return issueErr
	}
	return nil
}

func (r *runner) planIssueOrder(ctx context.Context, issues []github.Issue) ([]int, error) {
	planJob := job{
		phase:    planPhase,
		key:      "plan",
		title:    fmt.Sprintf("plan project %d", r.options.Project),
		criteria: "Each open issue has a position in the implementation order.",
	}
	var answer struct {
		Order   []int
		Summary string
	}
	r.state.beginJob(planJob.key)
	if _, err := r.runIteration(ctx, planJob, formatIssueList("The open issues", issues), &answer); err != nil {
		return nil, err
	}
	r.report.Summary = answer.Summary
	r.log.logInfo("planned %v: %s", answer.Order, answer.Summary)
	return answer.Order, nil
}

// selectNextIssue returns the pending issue that is first in order, or else the first pending issue.
func selectNextIssue(pending []github.Issue, order []int) github.Issue {
	for _, number := range order {
		if index := findIssueIndex(pending, number); index >= 0 {
			return pending[index]
		}
	}
	return pending[0]
}

func findIssueIndex(issues []github.Issue, number int) int {
	return slices.IndexFunc(issues, func(issue github.Issue) bool { return issue.Number == number })
}

func (r *runner) readPendingIssues(ctx context.Context, started []github.Issue) ([]github.Issue, error) {
	var items []github.ProjectItem
	err := r.retryRead(ctx, func() (err error) {
		items, err = r.tracker.ListProjectItems(ctx, r.options.ProjectOwner, r.options.Project)
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.filterProjectItems(items, started), nil
}

// filterProjectItems returns the issues to work on. It omits those in started, and reports the other items as skipped.
func (r *runner) filterProjectItems(items []github.ProjectItem, started []github.Issue) []github.Issue {
	var pending []github.Issue
	r.report.Skipped = nil
	for _, item := range items {
		if r.isRepositoryIssue(item) && findIssueIndex(started, item.Number) >= 0 {
			continue
		}
		if reason := r.getSkipReason(item); reason != "" {
			r.report.Skipped = append(r.report.Skipped, SkippedItem{Number: item.Number, Reason: reason})
			continue
		}
		pending = append(pending, item.Issue)
	}
	return pending
}

func (r *runner) isRepositoryIssue(item github.ProjectItem) bool {
	return item.Kind == "Issue" && strings.EqualFold(item.Repo, r.repository.GetFullName())
}

// getSkipReason returns why the run does not work on item, or "".
func (r *runner) getSkipReason(item github.ProjectItem) string {
	switch {
	case item.Kind == "PullRequest":
		return "a pull request"
	case item.Kind == "DraftIssue":
		return "a draft"
	case item.Kind != "Issue":
		return "not visible to this login"
	case !r.isRepositoryIssue(item):
		return "in " + item.Repo
	case item.IsArchived:
		return "archived"
	case !item.IsOpen:
		return "closed"
	case strings.EqualFold(item.Status, "Done"):
		return "its status is Done"
	case item.HasLabel(r.config.doneLabel):
		return "labelled " + r.config.doneLabel
	case item.HasLabel(r.config.feedbackLabel):
		return "labelled " + r.config.feedbackLabel
	case r.config.filterLabel != "" && !item.HasLabel(r.config.filterLabel):
		return "not labelled " + r.config.filterLabel
	case !r.config.isTrustedPost(item.Post):
		return "its author is not trusted"
	}
	return ""
}
