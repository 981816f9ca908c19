package claude

import (
	"strconv"
	"strings"
)

// Request is the input of one run of claude.
type Request struct {
	SystemPrompt    string
	Prompt          string
	AnswerSchema    string // a JSON Schema
	Model           string
	NewSessionID    string // a UUID; exclusive with ResumeSessionID
	ResumeSessionID string
	PermissionMode  string
	Tools           []string // no other tool is available
	AllowRules      []string
	DenyRules       []string
	MaxTurns        int
	BudgetUSD       float64 // 0 means no limit
}

// BuildArgs returns the command-line arguments of claude.
func (r Request) BuildArgs(systemPromptPath, pluginDirectory string) []string {
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose",
		"--append-system-prompt-file", systemPromptPath,
		"--plugin-dir", pluginDirectory,
		"--permission-mode", r.PermissionMode,
		"--tools", strings.Join(r.Tools, ","),
	}
	if len(r.AllowRules) > 0 {
		args = append(args, "--allowedTools")
		args = append(args, r.AllowRules...)
	}
	if len(r.DenyRules) > 0 {
		args = append(args, "--disallowedTools")
		args = append(args, r.DenyRules...)
	}
	args = append(args, "--max-turns", strconv.Itoa(r.MaxTurns))
	if r.BudgetUSD > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(r.BudgetUSD, 'f', -1, 64))
	}
	if r.Model != "" {
		args = append(args, "--model", r.Model)
	}
	if r.NewSessionID != "" {
		args = append(args, "--session-id", r.NewSessionID)
	}
	if r.ResumeSessionID != "" {
		// With the snapshot, a resumed session keeps its first system prompt.
		args = append(args, "--resume", r.ResumeSessionID, "--system-prompt-snapshot", "off")
	}
	return append(args, "--json-schema", r.AnswerSchema)
}
