package iterator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
)

var errIterationTimeout = errors.New("the last iteration exceeded its timeout, and was stopped")

// runIteration runs one iteration within the limits of the run, and decodes the
// model's structured answer, if there is one, into the pointer answer.
func (r *runner) runIteration(ctx context.Context, job job, message string, answer any) (iterationResult, error) {
	var result iterationResult
	if r.report.Iterations >= r.options.MaxIterations {
		return result, MaxIterations
	}
	if _, err := r.computeRemainingBudget(); err != nil {
		return result, err
	}
	r.report.Iterations++
	r.log.logInfo("iteration %d of %d: %s", r.report.Iterations, r.options.MaxIterations, job.title)
	request := r.buildRequest(job, message)
	r.log.writeRecord("debug", request.Prompt, nil)

	var response claude.Response
	err := r.retryWithBackoff(ctx, isAPIUnavailable, func() (err error) {
		response, err = r.callModel(ctx, request)
		if errors.Is(err, claude.ErrSessionNotFound) {
			r.log.logWarning(err.Error() + ": starting a new session")
			r.state.discardSession()
			response, err = r.callModel(ctx, request)
		}
		result.denials = append(result.denials, r.recordDenials(response.Denials)...)
		return err
	})
	switch {
	case errors.Is(err, errIterationTimeout):
		result.failure.reason = err.Error()
		r.recordError(fmt.Errorf("iteration %d exceeded the timeout of %v", r.report.Iterations, r.config.iterationTimeout))
		return result, nil
	case errors.Is(err, claude.ErrBudgetExhausted):
		return result, Budget
	case err != nil:
		return result, err
	}
	if err := json.Unmarshal(response.Answer, answer); err != nil {
		result.failure.reason = "the last iteration ended without a structured answer"
	}
	return result, nil
}

func isAPIUnavailable(err error) bool { return errors.Is(err, claude.ErrAPIUnavailable) }

func (r *runner) buildRequest(job job, message string) claude.Request {
	const promptFormat = "%s\n\n# This iteration\n\nIterations left, this one included: %d.\n" +
		"End with the structured answer; nothing else that you write is read. %s\n"
	remainingCount := r.options.MaxIterations - r.report.Iterations + 1
	request := claude.Request{
		SystemPrompt: r.systemPrompts.formatForJob(job),
		Prompt:       fmt.Sprintf(promptFormat, message, remainingCount, job.answerInstructions),
		AnswerSchema: job.answerSchema,
		Model:        r.config.model,
		MaxTurns:     r.config.maxTurns,
	}
	r.config.applyPermissions(&request, job.isReadOnly)
	return request
}

// computeRemainingBudget returns 0 if there is no limit, and the error [Budget] if it is exhausted.
func (r *runner) computeRemainingBudget() (float64, error) {
	if r.config.budgetUSD == 0 {
		return 0, nil
	}
	remaining := math.Round((r.config.budgetUSD-r.report.CostUSD)*1e6) / 1e6
	if remaining <= 0 {
		return 0, Budget
	}
	return remaining, nil
}

// callModel runs the model once, and records its usage and its session, also after an error.
func (r *runner) callModel(ctx context.Context, request claude.Request) (claude.Response, error) {
	budget, err := r.computeRemainingBudget()
	if err != nil {
		return claude.Response{}, err
	}
	request.BudgetUSD = budget
	if err := r.selectSession(&request); err != nil {
		return claude.Response{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.config.iterationTimeout, errIterationTimeout)
	defer cancel()
	response, modelErr := r.model.RunRequest(ctx, request)
	r.report.addResponse(response)
	if response.IsCostUnknown {
		r.recordUnknownCost(response.CostUSD, budget)
	}
	r.state.setSession(response.SessionID)
	if err := r.state.writeFile(); err != nil {
		r.log.logWarning(err.Error())
	}
	return response, modelErr
}

// recordUnknownCost counts a call with an unknown cost as its whole budget.
func (r *runner) recordUnknownCost(reportedCostUSD, budgetUSD float64) {
	if budgetUSD == 0 {
		r.log.logWarning(fmt.Sprintf("the cost of iteration %d is unknown, and is missing from the report", r.report.Iterations))
		return
	}
	assumedCostUSD := max(0, budgetUSD-reportedCostUSD)
	r.report.CostUSD += assumedCostUSD
	r.report.AssumedCostUSD += assumedCostUSD
	r.log.logWarning(fmt.Sprintf("the cost of iteration %d is unknown, and counts as its limit of $%v", r.report.Iterations, budgetUSD))
}

// selectSession sets the session of request. It stores the id before claude starts, so that --resume works after a SIGKILL.
func (r *runner) selectSession(request *claude.Request) error {
	if r.options.Resume && r.state.currentSessionID != "" {
		request.ResumeSessionID = r.state.currentSessionID
		return nil
	}
	request.NewSessionID = generateSessionID()
	r.state.setSession(request.NewSessionID)
	return r.state.writeFile()
}

// recordDenials adds the new denials to the report, and returns all of them.
func (r *runner) recordDenials(denials []claude.Denial) []Denial {
	var described []Denial
	for _, denial := range denials {
		description := r.config.describeDenial(denial)
		described = append(described, description)
		if !slices.Contains(r.report.Denials, description) {
			r.report.Denials = append(r.report.Denials, description)
		}
	}
	return described
}
