package iterator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

// prefetchGoal reads the issue or project without retries, so that a wrong number or login fails immediately.
func (r *runner) prefetchGoal(ctx context.Context) error {
	if r.options.Project > 0 {
		return r.prefetchProject(ctx)
	}
	issue, err := r.tracker.ReadIssue(ctx, r.options.Issue)
	if err != nil {
		return fmt.Errorf("cannot read issue %d of %s: %w", r.options.Issue, r.repository, err)
	}
	if !r.config.isTrustedPost(issue.Post) {
		r.log.logWarning(fmt.Sprintf("the author %q of issue %d is not trusted: review the issue and the result", issue.Author, issue.Number))
	}
	return nil
}

func (c config) isTrustedPost(post github.Post) bool {
	switch post.Association {
	case "OWNER", "MEMBER", "COLLABORATOR":
		return true
	}
	return slices.ContainsFunc(c.trustedAuthors, func(login string) bool {
		return login == "*" || strings.EqualFold(login, post.Author)
	})
}

// runIssue works on one issue, and posts the result to it.
func (r *runner) runIssue(ctx context.Context, number int) error {
	issueJob := job{
		phase:    issuePhase,
		key:      "issue-" + strconv.Itoa(number),
		title:    fmt.Sprintf("resolve issue #%d", number),
		criteria: fmt.Sprintf("Every requirement of issue #%d of %s is implemented, tested and committed.", number, r.repository.GetFullName()),
	}
	summary, jobErr := r.runJob(ctx, issueJob, func(ctx context.Context) (string, error) {
		return r.readIssueGoal(ctx, number)
	})

	result := issueResult{number: number, summary: summary}
	switch {
	case errors.Is(jobErr, errFinishedExternally):
		r.log.logInfo("issue #%d is already closed or labelled %q", number, r.config.doneLabel)
		r.report.Finished = append(r.report.Finished, number)
		return nil
	case jobErr == nil:
		result.headline = "Done."
		result.isDone = true
	case errors.Is(jobErr, errUserFilesCommitted):
		result.headline = "Blocked: the commits contain unrelated local files. Human input is required."
	case errors.Is(jobErr, Blocked):
		result.headline = "Blocked: human input is required."
	case errors.Is(jobErr, Stalled):
		result.headline = fmt.Sprintf("Stalled: %d consecutive iterations changed nothing. Human input is required.", r.config.stallLimit)
	default:
		return jobErr
	}
	if err := r.postIssueResult(ctx, result); err != nil {
		return err
	}
	return jobErr
}

func (r *runner) readIssueGoal(ctx context.Context, number int) (string, error) {
	var issue github.Issue
	err := r.retryRead(ctx, func() (err error) {
		issue, err = r.tracker.ReadIssue(ctx, number)
		return err
	})
	if err != nil {
		return "", err
	}
	if !issue.IsOpen || issue.HasLabel(r.config.doneLabel) {
		return "", errFinishedExternally
	}
	return r.formatIssueMessage(issue), nil
}
