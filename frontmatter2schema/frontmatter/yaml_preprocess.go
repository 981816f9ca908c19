package frontmatter

import (
	"strings"
	"unicode/utf8"
)

// maskCharacter replaces text that must have no special meaning to the scanner.
const maskCharacter = '_'

// preprocessForScanner masks what the scanner misreads and removes what cannot change the tokens:
// blank lines, tabs after the indentation, "<" (the parser finds merge keys) and colons inside words.
// Each run of letters becomes one character, since the scanner's time is proportional to its input.
// So the result has one non-space byte for each non-space unit of source; see skipUnit.
func preprocessForScanner(source string) string {
	output := make([]byte, 0, len(source)/2+16)
	laterLines := source
	for line := range strings.Lines(source) {
		laterLines = laterLines[len(line):]
		line = strings.TrimRight(line, " \t\n")
		if line != "" {
			output = appendPreprocessedLine(output, line, laterLines)
		}
	}
	return string(output)
}

func appendPreprocessedLine(output []byte, line, laterLines string) []byte {
	contentOffset := len(line) - len(strings.TrimLeft(line, " \t"))
	indentation := line[:contentOffset]
	if tabIndex := strings.IndexByte(indentation, '\t'); tabIndex > 0 {
		indentation = indentation[:tabIndex] // a tab after spaces ends the indentation
	}
	output = append(output, indentation...)
	nodeOffset := findNodeOffset(line)
	hasBlockHeader := false
	for offset := contentOffset; offset < len(line); offset = skipUnit(line, offset) {
		character := line[offset]
		switch {
		case isLetter(character), character == '<', character == 0:
			character = maskCharacter
		case character == '.' && offset == 0 && line != "..." && !strings.HasPrefix(line, "... "):
			character = maskCharacter
		case (character == '|' || character == '>') && !hasBlockHeader && isBlockHeader(line, offset):
			hasBlockHeader = true
			if isEmptyBlock(line[:offset], laterLines) { // the scanner often rejects one
				character = maskCharacter
			}
		case (character == '?' || character == ':') && offset < nodeOffset && isBetweenSpaces(line, offset):
			character = '-' // it nests in the same way, and the scanner handles it correctly
		case character == '\t':
			character = ' '
		case character == ':' && isColonInsideWord(line, offset):
			character = maskCharacter
		}
		output = append(output, character)
	}
	return append(output, '\n')
}

// isBetweenSpaces reports whether the byte at offset has a space or an end of line on each side.
func isBetweenSpaces(line string, offset int) bool {
	return (offset == 0 || line[offset-1] == ' ') && (offset+1 == len(line) || line[offset+1] == ' ')
}

func isColonInsideWord(line string, offset int) bool {
	followsQuote := offset > 0 && (line[offset-1] == '"' || line[offset-1] == '\'')
	return !followsQuote && offset+1 < len(line) && strings.IndexByte(" \t,[]{}", line[offset+1]) < 0
}

// isBlockHeader reports whether the | or > at offset starts a block scalar.
func isBlockHeader(line string, offset int) bool {
	rest := strings.TrimLeft(line[offset+1:], "+-123456789")
	return offset > 0 && line[offset-1] == ' ' && (rest == "" || strings.HasPrefix(rest, " #"))
}

// isEmptyBlock reports whether the block scalar whose header follows linePrefix has only blank lines.
func isEmptyBlock(linePrefix, laterLines string) bool {
	parentIndentation := findNodeOffset(linePrefix)
	if !strings.Contains(linePrefix[parentIndentation:], ": ") { // the parent is the preceding dash, not a key
		parentIndentation = len(strings.TrimRight(linePrefix[:parentIndentation], " ")) - 1
	}
	contentOffset := len(laterLines) - len(strings.TrimLeft(laterLines, " \t\n"))
	if contentOffset == len(laterLines) {
		return true
	}
	contentIndentation := contentOffset - strings.LastIndexByte(laterLines[:contentOffset], '\n') - 1
	return contentIndentation <= parentIndentation
}

// findNodeOffset returns the offset in line after its indentation and block indicators.
func findNodeOffset(line string) int {
	offset := 0
	for offset < len(line) && (line[offset] == ' ' || isBlockIndicator(line[offset])) {
		offset++
	}
	return offset
}

func isBlockIndicator(character byte) bool {
	return character == '-' || character == '?' || character == ':'
}

// isLetter reports whether character is an ASCII letter or part of a non-ASCII character.
func isLetter(character byte) bool {
	lowerCase := character | 0x20
	return character >= utf8.RuneSelf || 'a' <= lowerCase && lowerCase <= 'z'
}

// skipUnit returns the offset after the unit at offset, which the scanner receives as one character.
func skipUnit(source string, offset int) int {
	end := offset + 1
	if isLetter(source[offset]) {
		for end < len(source) && isLetter(source[end]) {
			end++
		}
	}
	return end
}
