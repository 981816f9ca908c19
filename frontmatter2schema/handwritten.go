package frontmatter2schema

import (
	"regexp"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// FindHandwrittenLine returns the number, from 1, of the first line of a Markdown
// file that has a form that [Encode] does not write, or 0 if there is none. Replacing
// a file with such a line would lose its text.
//
// The generated forms are a heading, a list item with its indented lines, and a
// "**key**:" line with the code block that directly follows it.
func FindHandwrittenLine(markdown []byte) int {
	listItem := regexp.MustCompile(`^\s*([-*+]|\d+[.)])(\s|$)`)
	otherGeneratedLine := regexp.MustCompile(`^(#{1,6}(\s|$)|\s*\*\*.*\*\*:|_(null|empty array|empty object)_$|$)`)
	lineNumber := 0
	previousLine := ""
	openFence := ""
	openFenceLineNumber := 0
	isInListItem := false
	for line := range strings.Lines(string(frontmatter.Decode(markdown))) {
		lineNumber++
		isIndented := strings.HasPrefix(line, "  ")
		line = strings.TrimRight(line, " \t\r\n")
		switch {
		case openFence != "":
			if line == openFence {
				openFence = ""
			}
		case isInListItem && isIndented:
		case listItem.MatchString(line):
			isInListItem = true
		case isFence(line) && strings.HasSuffix(previousLine, "**:"):
			openFence = line
			openFenceLineNumber = lineNumber
		case otherGeneratedLine.MatchString(line):
			isInListItem = false
		default:
			return lineNumber
		}
		previousLine = line
	}
	if openFence != "" {
		return openFenceLineNumber
	}
	return 0
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") && strings.Trim(line, "`") == ""
}
