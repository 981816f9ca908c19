package iterator

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

const maxReworkCount = 2

// reviewAnswer is the structured answer of reviewSchema.
type reviewAnswer struct {
	Result  string
	Summary string
	Issues  []struct {
		Number int
		Reason string
	}
}

func (a reviewAnswer) String() string {
	lines := []string{a.Summary}
	for _, issue := range a.Issues {
		lines = append(lines, fmt.Sprintf("#%d: %s", issue.Number, issue.Reason))
	}
	return strings.Join(lines, "\n")
}

// reviewProject alternates review and rework of the finished issues until a review passes.
func (r *runner) reviewProject(ctx context.Context, finished []github.Issue) error {
	reworkJob := job{
		phase:    reworkPhase,
		key:      "rework",
		title:    fmt.Sprintf("rework project %d", r.options.Project),
		criteria: "Every finding of the review is fixed, tested and committed.",
	}
	message := formatIssueList("The issues that were worked on", finished)
	if r.baseline.Head != "" {
		message += "\n\nThe work is in the commits after " + r.baseline.Head + "."
	}
	for reworkCount := 0; ; reworkCount++ {
		review, err := r.runReview(ctx, message)
		if err != nil {
			return err
		}
		if review.Result == "pass" {
			return nil
		}
		if reworkCount == maxReworkCount {
			if err := r.postReviewFailures(ctx, review, finished); err != nil {
				return err
			}
			return ReviewFailed
		}
		goal := message + "\n\n# The findings of the review\n\n" + delimitUntrustedText(review.String())
		if _, err := r.runJob(ctx, reworkJob, newConstantGoal(goal)); err != nil {
			return err
		}
	}
}

// runReview iterates until the model answers "pass" or "fail", at most stallLimit times.
func (r *runner) runReview(ctx context.Context, message string) (reviewAnswer, error) {
	reviewJob := job{
		phase:    reviewPhase,
		key:      "review",
		title:    fmt.Sprintf("review project %d", r.options.Project),
		criteria: "Each issue is checked against the commits.",
	}
	r.state.beginJob(reviewJob.key)
	for range r.config.stallLimit {
		var answer reviewAnswer
		if _, err := r.runIteration(ctx, reviewJob, message, &answer); err != nil {
			return reviewAnswer{}, err
		}
		if answer.Result == "pass" || answer.Result == "fail" {
			r.report.Summary = answer.String()
			r.log.logInfo("review: %s: %s", answer.Result, answer)
			return answer, nil
		}
	}
	r.report.Summary = "The review returned no result."
	return reviewAnswer{}, ReviewFailed
}

// postReviewFailures comments on each issue that failed the last review, since it is already marked as done.
func (r *runner) postReviewFailures(ctx context.Context, review reviewAnswer, finished []github.Issue) error {
	for _, issue := range review.Issues {
		if findIssueIndex(finished, issue.Number) < 0 || slices.Contains(r.report.Blocked, issue.Number) {
			continue
		}
		result := issueResult{
			number:   issue.Number,
			headline: "The review still fails after rework. Human input is required.",
			summary:  issue.Reason,
		}
		if err := r.postIssueResult(ctx, result); err != nil {
			return err
		}
	}
	return nil
}
