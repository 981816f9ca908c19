package iterator

import (
	"encoding/json"
	"errors"
	"syscall"

	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
)

// Reason is why a run ended.
type Reason string

// The values of [Report.Reason].
const (
	Completed     Reason = "completed"
	Failed        Reason = "error"
	MaxIterations Reason = "max_iterations"
	Budget        Reason = "budget"
	Duration      Reason = "duration"
	Blocked       Reason = "blocked"
	Stalled       Reason = "stalled"
	ReviewFailed  Reason = "review_failed"
	Interrupted   Reason = "interrupted"
)

func (r Reason) Error() string { return string(r) }

// GetExitCode returns the exit status of "climpt iterate". For [Interrupted] it is
// 128 plus the signal number of cause, if that is a [SignalError], or else of SIGINT.
func (r Reason) GetExitCode(cause error) int {
	switch r {
	case Completed:
		return 0
	case MaxIterations, Budget, Duration:
		return 3
	case Blocked, Stalled, ReviewFailed:
		return 4
	case Interrupted:
		if signalError, isSignal := errors.AsType[SignalError](cause); isSignal {
			return 128 + int(signalError.Signal)
		}
		return 128 + int(syscall.SIGINT)
	}
	return 1
}

// SignalError is a cancellation cause that sets the [Report.ExitCode] of an interrupted run.
type SignalError struct{ Signal syscall.Signal }

func (e SignalError) Error() string { return e.Signal.String() }

// Usage is the token counts and the cost of one model.
type Usage = claude.Usage

// Denial is a tool call that was not permitted.
type Denial struct {
	Tool  string `json:"tool"`
	Input string `json:"input,omitempty"` // the command or the path
	// Rule is the entry of [Options.AllowTools] that permits the call. It is "" if disallowedTools forbids it.
	Rule string `json:"allowTool,omitempty"`
}

// SkippedItem is an item of a project that the run did not work on.
type SkippedItem struct {
	Number int    `json:"number,omitempty"` // 0 for a draft
	Reason string `json:"reason"`
}

// Report is the result of a run, with secrets masked.
type Report struct {
	Reason         Reason           `json:"reason"`
	ExitCode       int              `json:"exitCode"`
	Iterations     int              `json:"iterations"`
	Turns          int              `json:"turns"`
	WallSeconds    float64          `json:"wallSeconds"`
	APISeconds     float64          `json:"apiSeconds"`
	CostUSD        float64          `json:"costUsd"`
	AssumedCostUSD float64          `json:"assumedCostUsd"` // the part of CostUSD that is an estimate of an unreported cost
	Models         map[string]Usage `json:"models"`
	ToolCalls      map[string]int   `json:"toolCalls"`
	ToolErrors     int              `json:"toolErrors"`
	Errors         []string         `json:"errors"`
	Denials        []Denial         `json:"deniedCalls"`
	Commits        []string         `json:"commits"` // each a short hash and a subject
	Finished       []int            `json:"issuesFinished"`
	Blocked        []int            `json:"issuesBlocked"`
	Skipped        []SkippedItem    `json:"issuesSkipped"`
	Summary        string           `json:"summary"`
	Worktree       string           `json:"worktree,omitempty"`
	Log            string           `json:"log"` // the path of the log file
}

// MarshalJSON encodes nil slices and maps as empty ones, so that a script need not test for null.
func (r Report) MarshalJSON() ([]byte, error) {
	type reportWithoutMethods Report
	r.initializeMaps()
	r.Errors = replaceNilSlice(r.Errors)
	r.Denials = replaceNilSlice(r.Denials)
	r.Commits = replaceNilSlice(r.Commits)
	r.Finished = replaceNilSlice(r.Finished)
	r.Blocked = replaceNilSlice(r.Blocked)
	r.Skipped = replaceNilSlice(r.Skipped)
	return json.Marshal(reportWithoutMethods(r))
}

func replaceNilSlice[Element any](elements []Element) []Element {
	if elements == nil {
		return []Element{}
	}
	return elements
}

func (r *Report) initializeMaps() {
	if r.Models == nil {
		r.Models = map[string]Usage{}
	}
	if r.ToolCalls == nil {
		r.ToolCalls = map[string]int{}
	}
}

func (r *Report) addResponse(response claude.Response) {
	r.initializeMaps()
	r.Turns += response.TurnCount
	r.ToolErrors += response.ToolErrorCount
	r.APISeconds += response.APIDuration.Seconds()
	r.CostUSD += response.CostUSD
	for model, usage := range response.UsageByModel {
		r.Models[model] = claude.SumUsage(r.Models[model], usage)
	}
	for tool, callCount := range response.ToolCallCounts {
		r.ToolCalls[tool] += callCount
	}
}

func (r *Report) maskSecrets(mask func(string) string) {
	r.Summary = mask(r.Summary)
	for index, message := range r.Errors {
		r.Errors[index] = mask(message)
	}
	for index, commit := range r.Commits {
		r.Commits[index] = mask(commit)
	}
	for index, denial := range r.Denials {
		r.Denials[index].Input = mask(denial.Input)
		r.Denials[index].Rule = mask(denial.Rule)
	}
}
