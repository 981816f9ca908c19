package iterator

// phase is a kind of iteration.
type phase struct {
	// The name and edition of its system prompt.
	action  string
	target  string
	edition string

	isReadOnly         bool
	answerSchema       string
	answerInstructions string // explains answerSchema in the prompt
}

const (
	workSchema = `{"type":"object","properties":{"status":{"type":"string","enum":["continue","done","blocked"]},` +
		`"summary":{"type":"string"},"next":{"type":"string"}},"required":["status","summary"],"additionalProperties":false}`
	planSchema = `{"type":"object","properties":{"order":{"type":"array","items":{"type":"integer"}},` +
		`"summary":{"type":"string"}},"required":["order","summary"],"additionalProperties":false}`
	reviewSchema = `{"type":"object","properties":{"result":{"type":"string","enum":["pass","fail"]},"summary":{"type":"string"},` +
		`"issues":{"type":"array","items":{"type":"object","properties":{"number":{"type":"integer"},"reason":{"type":"string"}},` +
		`"required":["number","reason"],"additionalProperties":false}}},"required":["result","summary","issues"],"additionalProperties":false}`

	workInstructions = `"status" is "done" if the whole goal is met and committed, "blocked" if it requires human input, ` +
		`and otherwise "continue". "summary" says what has been done so far, and "next" what the next iteration should do.`
	planInstructions   = `"order" lists the issue numbers in implementation order, and "summary" gives the reasons.`
	reviewInstructions = `"result" is "pass" or "fail", "summary" gives the reasons, and "issues" lists each issue that fails the review.`
)

var (
	taskPhase   = phase{action: "start", target: "default", answerSchema: workSchema, answerInstructions: workInstructions}
	issuePhase  = phase{action: "start", target: "issue", answerSchema: workSchema, answerInstructions: workInstructions}
	reworkPhase = phase{action: "start", target: "project", edition: "again", answerSchema: workSchema, answerInstructions: workInstructions}
	planPhase   = phase{action: "start", target: "project", isReadOnly: true, answerSchema: planSchema, answerInstructions: planInstructions}
	reviewPhase = phase{action: "review", target: "project", isReadOnly: true, answerSchema: reviewSchema, answerInstructions: reviewInstructions}
)

// listPhases returns the phases that a run with options can enter.
func listPhases(options Options) []phase {
	switch {
	case options.Issue > 0:
		return []phase{issuePhase}
	case options.Project > 0:
		return []phase{planPhase, issuePhase, reviewPhase, reworkPhase}
	}
	return []phase{taskPhase}
}

// job is a phase applied to one subject. Each job has its own claude session.
// Its text goes into the system prompt, so it must contain no text from GitHub.
type job struct {
	phase
	key      string // unique among the jobs of a goal
	title    string
	criteria string
}
