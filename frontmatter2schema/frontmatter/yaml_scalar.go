package frontmatter

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decodeScalarToken returns the content of scalar, whose parent is at parentColumn.
func decodeScalarToken(scalar *token, parentColumn int) (string, error) {
	if scalar.kind == blockScalarToken {
		return decodeBlockScalar(scalar, parentColumn)
	}
	if err := validateContinuationLines(scalar, parentColumn); err != nil {
		return "", err
	}
	if scalar.kind == plainToken {
		return decodePlainScalar(scalar)
	}
	text := scalar.text
	if len(text) < 2 || text[len(text)-1] != text[0] {
		return "", newError(scalar.Pos, "%s", formatScannerError(text, ""))
	}
	content := text[1 : len(text)-1]
	if scalar.kind == '\'' {
		return foldLines(strings.ReplaceAll(content, "''", "'")), nil
	}
	return decodeEscapes(content, scalar.Pos)
}

// validateContinuationLines returns an error if a later line of a plain or quoted scalar is not indented.
func validateContinuationLines(scalar *token, parentColumn int) error {
	for line := range strings.Lines(scalar.text[findLineEnd(scalar.text, 0):]) {
		content := strings.TrimLeft(line, " ")
		if len(line)-len(content) >= parentColumn || isBlankLine(content) {
			continue
		}
		if scalar.kind == plainToken {
			return newError(scalar.Pos, "the next line is neither a `key: value` nor indented to continue this value")
		}
		// Some programs write the closing quote alone on an unindented line.
		if len(content) > 1 {
			return newError(scalar.Pos, "the quote is not closed on its line: add the closing %c, or indent the lines that continue it", scalar.kind)
		}
	}
	return nil
}

func decodePlainScalar(scalar *token) (string, error) {
	text := scalar.text
	if !strings.Contains(text, "\n") {
		return text, nil
	}
	// After a line that starts with "-", the scanner includes comments and keys in the scalar.
	for offset := 1; offset < len(text); offset++ {
		if text[offset] == ':' && (offset+1 == len(text) || isWhitespace(text[offset+1])) {
			return "", newError(scalar.Pos, colonInValueMessage)
		}
		if text[offset] != '#' || !isWhitespace(text[offset-1]) {
			continue
		}
		if skipWhitespaceAndComments(text, offset) < len(text) {
			return "", newError(scalar.Pos, `" #" in a value starts a comment: %s`, quoteHint)
		}
		return foldLines(strings.TrimRight(text[:offset], " \t\n")), nil
	}
	return foldLines(text), nil
}

// foldLines joins the lines of text with a space, or with a line feed for each blank line between them.
func foldLines(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	var folded strings.Builder
	for {
		line, rest, hasMoreLines := strings.Cut(text, "\n")
		if !hasMoreLines {
			folded.WriteString(line)
			return folded.String()
		}
		folded.WriteString(strings.TrimRight(line, " \t"))
		var blankLineCount int
		text, blankLineCount = trimBlankLines(rest)
		if blankLineCount == 0 {
			folded.WriteByte(' ')
		}
		folded.WriteString(strings.Repeat("\n", blankLineCount))
	}
}

// trimBlankLines removes the leading white space of text, and counts the line feeds in it.
func trimBlankLines(text string) (rest string, blankLineCount int) {
	rest = strings.TrimLeft(text, " \t\n")
	return rest, strings.Count(text[:len(text)-len(rest)], "\n")
}

// decodeEscapes returns the content of the double-quoted scalar at position.
func decodeEscapes(text string, position Pos) (string, error) {
	if !strings.Contains(text, `\`) {
		return foldLines(text), nil
	}
	var decoded strings.Builder
	for {
		literal, escape, _ := strings.Cut(text, `\`)
		decoded.WriteString(foldLines(literal))
		if escape == "" {
			return decoded.String(), nil
		}
		if escape[0] == '\n' {
			var blankLineCount int
			text, blankLineCount = trimBlankLines(escape[1:])
			decoded.WriteString(strings.Repeat("\n", blankLineCount))
			continue
		}
		var character rune
		character, text = decodeEscape(escape)
		if !utf8.ValidRune(character) {
			return "", newError(position, `\%.1s starts no valid escape: write \\ for a backslash, or use single quotes`, escape)
		}
		decoded.WriteRune(character)
	}
}

// decodeEscape decodes the escape sequence that starts text, which follows a backslash.
// The character is not a valid rune if the sequence is invalid.
func decodeEscape(text string) (character rune, rest string) {
	const letters = "0abt\tnvfre \"/\\N_LP"
	characters := [...]rune{0, '\a', '\b', '\t', '\t', '\n', '\v', '\f', '\r', 0x1b, ' ', '"', '/', '\\', 0x85, 0xa0, 0x2028, 0x2029}
	if index := strings.IndexByte(letters, text[0]); index >= 0 {
		return characters[index], text[1:]
	}
	character, rest = decodeHexEscape(text)
	if !utf16.IsSurrogate(character) || !strings.HasPrefix(rest, `\u`) {
		return character, rest
	}
	lowSurrogate, rest := decodeHexEscape(rest[1:])
	if combined := utf16.DecodeRune(character, lowSurrogate); combined != utf8.RuneError {
		return combined, rest
	}
	return character, rest
}

// decodeHexEscape decodes xNN, uNNNN or UNNNNNNNN. The character is -1 for any other text.
func decodeHexEscape(text string) (character rune, rest string) {
	index := strings.IndexByte("xuU", text[0])
	if index < 0 {
		return -1, text
	}
	end := 1 + [...]int{2, 4, 8}[index]
	if len(text) < end {
		return -1, text
	}
	code, err := strconv.ParseUint(text[1:end], 16, 31)
	if err != nil {
		return -1, text
	}
	return rune(code), text[end:]
}

// decodeBlockScalar returns the content of a literal (|) or folded (>) scalar.
func decodeBlockScalar(scalar *token, parentColumn int) (string, error) {
	header, content, _ := strings.Cut(scalar.text, "\n")
	header, _, _ = strings.Cut(header, "#")
	indentation := -1 // until the first line that is not empty
	if index := strings.IndexAny(header, "123456789"); index >= 0 {
		indentation = max(parentColumn-1, 0) + int(header[index]-'0')
	}

	var decoded strings.Builder
	pendingBreakCount := 0
	previousIsFoldable := false
	for terminatedLine := range strings.Lines(content) {
		line, isTerminated := strings.CutSuffix(terminatedLine, "\n")
		spaceCount := len(line) - len(strings.TrimLeft(line, " "))
		if indentation < 0 && spaceCount < len(line) {
			indentation = max(spaceCount, parentColumn)
		}
		switch {
		case isBlankLine(line) && (indentation < 0 || spaceCount < indentation || len(line) == indentation):
			// An empty line only adds its line break.
		case spaceCount < indentation && line[spaceCount] == '#':
			continue
		case spaceCount < indentation:
			return "", newError(scalar.Pos, "each line of this block scalar must be indented at least as far as the first")
		default:
			line = line[indentation:]
			isFoldable := header[0] == '>' && !isWhitespace(line[0])
			if isFoldable && previousIsFoldable {
				pendingBreakCount--
				if pendingBreakCount == 0 {
					decoded.WriteByte(' ')
				}
			}
			decoded.WriteString(strings.Repeat("\n", pendingBreakCount))
			decoded.WriteString(line)
			pendingBreakCount = 0
			previousIsFoldable = isFoldable
		}
		if isTerminated {
			pendingBreakCount++
		}
	}

	switch {
	case strings.Contains(header, "+"):
		decoded.WriteString(strings.Repeat("\n", pendingBreakCount))
	case !strings.Contains(header, "-") && decoded.Len() > 0 && pendingBreakCount > 0:
		decoded.WriteByte('\n')
	}
	return decoded.String(), nil
}
