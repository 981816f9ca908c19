package frontmatter

import "strings"

// appendSimpleTokens is appendScannedTokens for the subset of YAML that most frontmatter is written in,
// where it avoids the scanner's allocations. isSimple is false if source is outside that subset:
//
//	line  = indentation, [ "- " ], [ key, ":" ], [ value ], [ comment ], with a dash or a key
//	value = scalar | "[", scalars separated by commas, "]"
//
// A scalar ends on its line, and is either quoted without a backslash or starts with a letter or digit.
func appendSimpleTokens(tokens []token, source string, firstLine int) (extended []token, isSimple bool) {
	lexer := simpleLexer{tokens: tokens, cursor: NewCursor(source, firstLine)}
	if strings.IndexByte(source, '\t') >= 0 {
		return tokens, false
	}
	for lexer.offset < len(source) {
		nextLineOffset := findLineEnd(source, lexer.offset)
		lexer.source = strings.TrimSuffix(source[:nextLineOffset], "\n")
		if !lexer.readLine() {
			return tokens, false
		}
		lexer.offset = nextLineOffset
	}
	return append(lexer.tokens, token{kind: endToken, startsLine: true}), true
}

// simpleLexer tokenizes one line at a time. Its read methods return false for text outside the subset.
type simpleLexer struct {
	source string // up to the end of the current line
	offset int
	cursor Cursor
	tokens []token
	// valueParentColumn is the column of the previous line's key or dash if that line has a value, else 0.
	// A line that is indented further would continue the value.
	valueParentColumn int
}

func (l *simpleLexer) readLine() bool {
	l.skipSpaces()
	if l.isAtLineEnd() {
		return true
	}
	firstIndex := len(l.tokens)
	if strings.HasPrefix(l.source[l.offset:], "- ") {
		l.emitToken('-', 1)
	}
	parentIndex := firstIndex
	if length := measurePlainScalar(l.source[l.offset:], false); length > 0 && strings.HasPrefix(l.source[l.offset+length:], ":") {
		parentIndex = len(l.tokens)
		l.emitToken(plainToken, length)
		l.emitToken(':', 1)
	}
	if len(l.tokens) == firstIndex || l.valueParentColumn > 0 && l.tokens[firstIndex].Col > l.valueParentColumn {
		return false
	}
	l.tokens[firstIndex].startsLine = true
	if l.isAtLineEnd() {
		l.valueParentColumn = 0
		return true
	}
	l.valueParentColumn = l.tokens[parentIndex].Col
	if l.source[l.offset] == '[' {
		return l.readFlowList() && l.isAtLineEnd()
	}
	return l.readScalar(false) && l.isAtLineEnd()
}

func (l *simpleLexer) readFlowList() bool {
	l.emitToken('[', 1)
	for !l.acceptIndicator(']') {
		if !l.readScalar(true) {
			return false
		}
		if !l.acceptIndicator(',') {
			return l.acceptIndicator(']')
		}
	}
	return true
}

func (l *simpleLexer) readScalar(isInFlow bool) bool {
	rest := l.source[l.offset:]
	if length := measurePlainScalar(rest, isInFlow); length > 0 {
		l.emitToken(plainToken, length)
		return true
	}
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return false
	}
	// An escaped quote ends this token early; what follows it is then outside the subset.
	contentLength := strings.IndexByte(rest[1:], rest[0])
	if contentLength < 0 || strings.Contains(rest[:1+contentLength], `\`) {
		return false
	}
	l.emitToken(tokenKind(rest[0]), contentLength+2)
	return true
}

// measurePlainScalar returns the length of the plain scalar that starts the one-line text,
// or 0 if text does not start with a letter or digit.
func measurePlainScalar(text string, isInFlow bool) int {
	if text == "" || !isLetter(text[0]) && !isDigit(text[0]) {
		return 0
	}
	length := 0
	for offset := range len(text) {
		switch text[offset] {
		case ' ':
			continue
		case ':':
			if isInFlow || offset+1 == len(text) || text[offset+1] == ' ' {
				return length
			}
		case '#':
			if text[offset-1] == ' ' {
				return length
			}
		case ',', '[', ']', '{', '}':
			if isInFlow {
				return length
			}
		}
		length = offset + 1
	}
	return length
}

func (l *simpleLexer) acceptIndicator(indicator byte) bool {
	if l.offset == len(l.source) || l.source[l.offset] != indicator {
		return false
	}
	l.emitToken(tokenKind(indicator), 1)
	return true
}

// emitToken appends the next length bytes as a token, and skips the spaces after them.
func (l *simpleLexer) emitToken(kind tokenKind, length int) {
	end := l.offset + length
	l.tokens = append(l.tokens, token{kind: kind, Pos: l.cursor.AdvanceTo(l.offset), text: l.source[l.offset:end]})
	l.offset = end
	l.skipSpaces()
}

func (l *simpleLexer) skipSpaces() {
	for l.offset < len(l.source) && l.source[l.offset] == ' ' {
		l.offset++
	}
}

// isAtLineEnd reports whether at most a comment remains on the line.
func (l *simpleLexer) isAtLineEnd() bool {
	return l.offset == len(l.source) || l.source[l.offset] == '#'
}
