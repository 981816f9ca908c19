package packages

import (
	"strings"
)

// scanFlowField scans the field at start. It returns the offset after its last token,
// and the offset of the "," or "}" that terminates it, or len(text).
func scanFlowField(text string, start int) (end, terminator int) {
	end = start
	depth := 0
	for offset := start; offset < len(text); offset++ {
		character := text[offset]
		startsToken := offset == start || strings.IndexByte("{[,:", text[end-1]) >= 0
		switch {
		case isYAMLSpace(character):
			continue
		case character == '#' && offset > 0 && isYAMLSpace(text[offset-1]):
			comment, _, _ := strings.Cut(text[offset:], "\n")
			offset += len(comment)
			continue
		case (character == '"' || character == '\'') && startsToken:
			offset = findClosingQuote(text, offset)
		case character == '{' || character == '[':
			depth++
		case depth == 0 && (character == ',' || character == '}'):
			return end, offset
		case character == '}' || character == ']':
			depth--
		}
		end = offset + 1
	}
	return end, len(text)
}

func findClosingQuote(text string, openingOffset int) int {
	quote := text[openingOffset]
	for offset := openingOffset + 1; offset < len(text); offset++ {
		isEscape := quote == '"' && text[offset] == '\\' || quote == '\'' && strings.HasPrefix(text[offset:], "''")
		if isEscape {
			offset++
		} else if text[offset] == quote {
			return offset
		}
	}
	return len(text) - 1
}

func isYAMLSpace(character byte) bool { return strings.IndexByte(" \t\r\n", character) >= 0 }
