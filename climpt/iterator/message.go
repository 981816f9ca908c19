package iterator

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

const (
	// maxUntrustedRuneCount limits the text from GitHub in one prompt.
	maxUntrustedRuneCount = 30_000
	// minCommentRuneCount is the shortest length to which a comment is truncated.
	minCommentRuneCount = 200
	// minIssueRuneCount is the shortest length to which an issue of a list is truncated.
	minIssueRuneCount    = 26
	maxDeniedInputLength = 500
)

// formatIssueMessage returns the goal for an issue, with its latest trusted comments.
func (r *runner) formatIssueMessage(issue github.Issue) string {
	text := "Title: " + removeHiddenText(issue.Title) + "\n\n" + removeHiddenText(issue.Body)
	text = truncateText(text, maxUntrustedRuneCount)
	remainingRuneCount := maxUntrustedRuneCount - utf8.RuneCountInString(text)

	var comments []string
	var untrustedCount, overflowCount int
	for _, comment := range slices.Backward(issue.Comments) {
		switch {
		case !r.config.isTrustedPost(comment):
			untrustedCount++
		case remainingRuneCount < minCommentRuneCount:
			overflowCount++
		default:
			formatted := "\n\nComment by " + removeHiddenText(comment.Author) + ":\n" + removeHiddenText(comment.Body)
			formatted = truncateText(formatted, remainingRuneCount)
			comments = append(comments, formatted)
			remainingRuneCount -= utf8.RuneCountInString(formatted)
		}
	}
	slices.Reverse(comments)
	text += strings.Join(comments, "")

	message := fmt.Sprintf("# The goal\n\nResolve issue #%d of %s.\n\n%s", issue.Number, r.repository.GetFullName(), delimitUntrustedText(text))
	if untrustedCount > 0 {
		message += fmt.Sprintf("\n\nComments omitted because their authors are not trusted: %d.", untrustedCount)
	}
	if overflowCount > 0 {
		message += fmt.Sprintf("\n\nEarlier comments omitted for length: %d.", overflowCount)
	}
	return message
}

// formatIssueList truncates each issue to an equal fraction of maxUntrustedRuneCount.
func formatIssueList(heading string, issues []github.Issue) string {
	const separator = "\n\n"
	runeCountPerIssue := max(maxUntrustedRuneCount/len(issues)-len(separator), minIssueRuneCount)
	texts := make([]string, len(issues))
	for index, issue := range issues {
		text := fmt.Sprintf("#%d %s\n%s", issue.Number, removeHiddenText(issue.Title), removeHiddenText(issue.Body))
		texts[index] = truncateText(text, runeCountPerIssue)
	}
	list := truncateText(strings.Join(texts, separator), maxUntrustedRuneCount)
	return "# " + heading + "\n\n" + delimitUntrustedText(list)
}

// formatNotes describes an iteration to the next one. The model's text may quote GitHub, so it is untrusted too.
func (r iterationResult) formatNotes() string {
	var notes strings.Builder
	if r.Summary != "" || r.Next != "" {
		notes.WriteString("\n\n# Your notes from the last iteration\n\n")
		notes.WriteString(delimitUntrustedText("Summary: " + r.Summary + "\nNext: " + r.Next))
	}
	if len(r.denials) > 0 {
		var calls []string
		for _, denial := range r.denials {
			calls = append(calls, denial.Tool+" "+truncateText(denial.Input, maxDeniedInputLength))
		}
		notes.WriteString("\n\n# Calls that were denied, and will be again\n\n")
		notes.WriteString(delimitUntrustedText(strings.Join(calls, "\n")))
	}
	if r.failure.reason != "" {
		notes.WriteString("\n\n# Why the goal is not met\n\n" + r.failure.reason)
	}
	if len(r.failure.paths) > 0 {
		notes.WriteString("\n\n" + delimitUntrustedText(formatPathList(r.failure.paths)))
	}
	if r.failure.output != "" {
		notes.WriteString("\n\n" + delimitUntrustedText(r.failure.output))
	}
	return notes.String()
}

// formatUserFiles tells the model which files of the baseline it must not commit.
func (b baseline) formatUserFiles() string {
	pathsByKind := map[git.ChangeKind][]string{}
	for path, change := range b.Changes {
		pathsByKind[change.Kind] = append(pathsByKind[change.Kind], path)
	}
	var text strings.Builder
	if paths := pathsByKind[git.Untracked]; len(paths) > 0 {
		text.WriteString("\n\n# The user's untracked files\n\nDo not modify, delete, stage or commit these.\n\n")
		text.WriteString(delimitUntrustedText(formatPathList(paths)))
	}
	if paths := pathsByKind[git.Unstaged]; len(paths) > 0 {
		text.WriteString("\n\n# Files with the user's unstaged changes\n\nKeep those changes. Commit such a file only if you have to edit it.\n\n")
		text.WriteString(delimitUntrustedText(formatPathList(paths)))
	}
	return text.String()
}
