package iterator

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// maxSummaryRuneCount keeps a comment within GitHub's limit of 65,536 characters.
const maxSummaryRuneCount = 60_000

// issueResult is the outcome of the work on an issue.
type issueResult struct {
	number   int
	headline string
	summary  string
	isDone   bool
}

// pendingPost is a result that is not completely posted. It is in the state file
// until then, so that a rerun finishes the post and does not repeat the work.
type pendingPost struct {
	Number      int    `json:"number"`
	Body        string `json:"body"`
	IsDone      bool   `json:"done"`
	IsCommented bool   `json:"commented"`

	// The result is valid only while these are unchanged.
	Repository    string `json:"repository"`
	Commit        string `json:"commit"`
	VerifyCommand string `json:"verifyCommand"` // masked
}

// getOutcome returns the error with which the work on the issue ended.
func (p *pendingPost) getOutcome() error {
	if p.IsDone {
		return nil
	}
	return Blocked
}

// postIssueResult comments on the issue, labels or closes it, and adds it to the report.
func (r *runner) postIssueResult(ctx context.Context, result issueResult) error {
	if r.config.isPlanMode() {
		if !result.isDone {
			r.report.Blocked = append(r.report.Blocked, result.number)
		}
		return nil
	}
	status, err := r.tree.ReadStatus(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	summary := truncateText(r.log.maskSecrets(result.summary), maxSummaryRuneCount)
	body := fmt.Sprintf("**%s**\n\n%s\n\nBranch `%s`, commit %s (not pushed). Written by Climpt's Iterate Agent.\n",
		result.headline, summary, r.log.maskSecrets(status.Branch), cmp.Or(status.Head, "none"))
	return r.sendPost(ctx, &pendingPost{
		Number:        result.number,
		Body:          body,
		IsDone:        result.isDone,
		Repository:    r.repository.String(),
		Commit:        status.Head,
		VerifyCommand: r.log.maskSecrets(r.config.verifyCommand),
	})
}

// findResumablePost returns the pending post of an earlier run if it is still valid, or nil.
func (r *runner) findResumablePost() *pendingPost {
	post := r.state.PendingPost
	if post == nil || r.options.DryRun != nil || r.config.isPlanMode() {
		return nil
	}
	isValid := post.Commit == r.baseline.Head &&
		post.Repository == r.repository.String() &&
		post.VerifyCommand == r.log.maskSecrets(r.config.verifyCommand)
	if !isValid {
		return nil
	}
	return post
}

func (r *runner) resumePost(ctx context.Context, post *pendingPost) error {
	r.log.logInfo("finishing the post of the previous run on issue #%d", post.Number)
	return r.sendPost(ctx, post)
}

// sendPost performs the remaining steps of post, and stores the state after each.
func (r *runner) sendPost(ctx context.Context, post *pendingPost) error {
	ctx = context.WithoutCancel(ctx) // A limit must not separate the comment from the label.
	if !post.IsDone {
		r.report.Blocked = append(r.report.Blocked, post.Number)
	}
	r.state.PendingPost = post
	if err := r.state.writeFile(); err != nil {
		return err
	}
	if !post.IsCommented {
		if err := r.addCommentOnce(ctx, post.Number, post.Body); err != nil {
			return err
		}
		post.IsCommented = true
		if err := r.state.writeFile(); err != nil {
			return err
		}
	}
	if err := r.updateIssueState(ctx, post.Number, post.IsDone); err != nil {
		return err
	}
	if post.IsDone {
		r.report.Finished = append(r.report.Finished, post.Number)
	}
	r.state.PendingPost = nil
	return r.state.writeFile()
}

// addCommentOnce skips a comment that the issue already has: a request can succeed although gh reports an error.
func (r *runner) addCommentOnce(ctx context.Context, number int, body string) error {
	issue, err := r.tracker.ReadIssue(ctx, number)
	if err != nil {
		return err
	}
	for _, comment := range issue.Comments {
		if strings.TrimSpace(comment.Body) == strings.TrimSpace(body) {
			r.log.logInfo("issue #%d already has the comment", number)
			return nil
		}
	}
	if err := r.tracker.AddComment(ctx, number, body); err != nil {
		return err
	}
	r.log.logInfo("commented on issue #%d", number)
	return nil
}

func (r *runner) updateIssueState(ctx context.Context, number int, isDone bool) error {
	switch {
	case !isDone:
		return r.tracker.AddLabel(ctx, number, r.config.feedbackLabel)
	case r.config.closure == "close":
		return r.tracker.CloseIssue(ctx, number)
	}
	return r.tracker.AddLabel(ctx, number, r.config.doneLabel)
}
