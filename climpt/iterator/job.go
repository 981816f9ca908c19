package iterator

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// workAnswer is the structured answer of workSchema.
type workAnswer struct {
	Status  string
	Summary string
	Next    string
}

// iterationResult is the outcome of an iteration, as the next one receives it.
type iterationResult struct {
	workAnswer
	denials []Denial
	failure gateFailure // why the iteration did not finish the job
}

// inheritNotes keeps the notes of previous where the model gave none.
func (r *iterationResult) inheritNotes(previous iterationResult) {
	r.Summary = cmp.Or(r.Summary, previous.Summary)
	if r.Status == "" {
		r.Next = cmp.Or(r.Next, previous.Next)
	}
}

// goalReader returns the current description of a job's goal, or errFinishedExternally.
type goalReader func(context.Context) (string, error)

// errFinishedExternally means that the goal was finished outside this run.
var errFinishedExternally = errors.New("finished externally")

func newConstantGoal(description string) goalReader {
	return func(context.Context) (string, error) { return description, nil }
}

// runJob iterates until a "done" answer passes the gate. It returns the last summary, also with an error.
func (r *runner) runJob(ctx context.Context, job job, readGoal goalReader) (summary string, err error) {
	r.state.beginJob(job.key)
	var last iterationResult
	idleCount := 0
	for {
		// The goal is read before the stall check: a job also stalls if it was finished externally.
		goal, err := readGoal(ctx)
		if err != nil {
			return last.Summary, err
		}
		if idleCount >= r.config.stallLimit {
			return last.Summary, Stalled
		}
		before, err := r.tree.ReadStatus(ctx)
		if err != nil {
			return last.Summary, err
		}
		last, err = r.runWorkIteration(ctx, job, goal, last)
		if err != nil {
			return last.Summary, err
		}
		if err := r.validateCommits(ctx, r.baseline, time.Time{}); err != nil {
			return last.Summary, err
		}
		after, err := r.tree.ReadStatus(ctx)
		if err != nil {
			return last.Summary, err
		}

		switch last.Status {
		case "blocked":
			return last.Summary, Blocked
		case "done":
			last.failure, err = r.verifyCompletion(ctx, after)
			if err != nil || last.failure.reason == "" {
				return last.Summary, err
			}
			if ctx.Err() != nil {
				return last.Summary, ctx.Err()
			}
			r.logGateFailure(last.failure)
		}
		if r.isWorkTreeUnchanged(before, after) {
			idleCount++
		} else {
			idleCount = 0
		}
	}
}

func (r *runner) logGateFailure(failure gateFailure) {
	if len(failure.paths) > 0 {
		r.log.logInfo("%s: %s", failure.reason, formatPathList(failure.paths))
		return
	}
	r.log.logInfo("%s", failure.reason)
	r.log.writeRecord("debug", failure.output, nil)
}

// runWorkIteration runs one iteration of job. After an error it returns previous.
func (r *runner) runWorkIteration(ctx context.Context, job job, goal string, previous iterationResult) (iterationResult, error) {
	var answer workAnswer
	result, err := r.runIteration(ctx, job, goal+r.baseline.formatUserFiles()+previous.formatNotes(), &answer)
	if err != nil {
		return previous, err
	}
	result.workAnswer = answer
	result.inheritNotes(previous)
	r.report.Summary = cmp.Or(result.Summary, r.report.Summary)
	r.log.logInfo("%s: %s", cmp.Or(result.Status, "no answer"), cmp.Or(result.failure.reason, result.Summary))
	return result, nil
}
