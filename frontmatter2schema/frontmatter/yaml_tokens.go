package frontmatter

import (
	"strings"

	"github.com/goccy/go-yaml/scanner"
	yaml "github.com/goccy/go-yaml/token"
)

// tokenKind is a token's indicator character, such as ':' or '[', or one of the constants below.
type tokenKind byte

const (
	endToken            tokenKind = 0
	plainToken          tokenKind = 'p'
	blockScalarToken    tokenKind = '|' // literal or folded, with its header
	documentMarkerToken tokenKind = '.' // "---" or "..."
	invalidToken        tokenKind = 'x' // its text is the error message
)

type token struct {
	kind       tokenKind
	startsLine bool
	followsTab bool // whether it starts a line whose leading white space has a tab
	spaceCount int  // before that tab
	Pos
	text string
}

// isProperty reports whether t is an anchor or a tag.
func (t *token) isProperty() bool { return t.kind == '&' || t.kind == '!' }

func (t *token) endsFlowEntry() bool { return t.kind == ',' || t.kind == ']' || t.kind == '}' }

const (
	quoteHint             = "put the whole value in quotes"
	tabIndentationMessage = "a tab is used for indentation: indent with spaces"
	colonInValueMessage   = `a value that contains ": " is read as a key: ` + quoteHint + ", or check the indentation"
)

// appendTokens appends the tokens of source, without comments, and then an end token.
func appendTokens(tokens []token, source string, firstLine int) []token {
	if extended, isSimple := appendSimpleTokens(tokens, source, firstLine); isSimple {
		return extended
	}
	return appendScannedTokens(tokens, source, firstLine)
}

// appendScannedTokens is appendTokens for any YAML.
//
// The scanner of goccy/go-yaml determines the tokens. Its positions and scalar values are wrong
// around tabs, escapes and line breaks, so each token is located in source and its text taken from there.
func appendScannedTokens(tokens []token, source string, firstLine int) []token {
	var yamlScanner scanner.Scanner
	yamlScanner.Init(preprocessForScanner(source))
	scanned, _ := yamlScanner.Scan() // an error is also the last token

	locator := tokenLocator{source: source, scanned: scanned}
	positions := NewCursor(source, firstLine)
	previousEndLine := 0
	for {
		start := skipWhitespaceAndComments(source, locator.offset)
		if start == len(source) {
			break
		}
		current := token{Pos: positions.AdvanceTo(start)}
		current.startsLine = current.Line > previousEndLine
		current.kind, current.text = locator.readToken(start)
		if current.kind == invalidToken {
			tokens = append(tokens, current)
			break
		}
		if current.startsLine {
			indentation := source[strings.LastIndexByte(source[:start], '\n')+1 : start]
			current.spaceCount = strings.IndexByte(indentation, '\t')
			current.followsTab = current.spaceCount >= 0
		}
		tokens = append(tokens, current)
		previousEndLine = positions.AdvanceTo(locator.offset - 1).Line
	}
	return append(tokens, token{kind: endToken, startsLine: true})
}

// tokenLocator finds the extent in source of each token that the scanner reported.
type tokenLocator struct {
	source  string
	offset  int         // the end of the previous token
	scanned yaml.Tokens // those that remain
}

// readToken consumes the next scanned token, which is at offset start.
func (l *tokenLocator) readToken(start int) (kind tokenKind, text string) {
	source := l.source
	l.skipScannedComments()
	if len(l.scanned) == 0 {
		return invalidToken, formatScannerError(source[start:], "")
	}
	scanned := l.takeScannedToken()
	kind = tokenKind(source[start])
	end := start + 1
	switch scanned.Type {
	case yaml.InvalidType, yaml.DirectiveType:
		return invalidToken, formatScannerError(source[start:], scanned.Error)
	case yaml.DocumentHeaderType, yaml.DocumentEndType:
		kind = documentMarkerToken
		end = start + len(marker)
	case yaml.SingleQuoteType, yaml.DoubleQuoteType:
		end = findQuotedScalarEnd(source, start)
	case yaml.AnchorType, yaml.AliasType:
		if len(l.scanned) > 0 && end < len(source) && !isWhitespace(source[end]) {
			name := l.takeScannedToken()
			end = skipScannedText(source, end, name.Value)
		}
	case yaml.LiteralType, yaml.FoldedType:
		kind = blockScalarToken
		end = findLineEnd(source, start)
		l.skipScannedComments()
		if len(l.scanned) > 0 && l.scanned[0].Type == yaml.StringType {
			content := l.takeScannedToken()
			end = skipScannedText(source, end, content.Value)
		}
		end = skipLineAndBlankLines(source, end-1)
	case yaml.SequenceEntryType, yaml.MappingKeyType, yaml.MappingValueType, yaml.CollectEntryType,
		yaml.SequenceStartType, yaml.SequenceEndType, yaml.MappingStartType, yaml.MappingEndType:
		wasRewrittenAsDash := scanned.Value == "-" && isBlockIndicator(source[start])
		if source[start] != scanned.Value[0] && !wasRewrittenAsDash {
			return invalidToken, formatScannerError(source[start:], "")
		}
	default:
		end = skipScannedText(source, start, scanned.Value)
		if kind == '|' || kind == '>' { // the masked header of an empty block scalar
			kind = blockScalarToken
			end = skipLineAndBlankLines(source, end-1)
		} else if scanned.Type != yaml.TagType {
			kind = plainToken
		}
	}
	l.offset = end
	return kind, source[start:end]
}

func (l *tokenLocator) takeScannedToken() *yaml.Token {
	scanned := l.scanned[0]
	l.scanned = l.scanned[1:]
	return scanned
}

func (l *tokenLocator) skipScannedComments() {
	for len(l.scanned) > 0 && l.scanned[0].Type == yaml.CommentType {
		l.scanned = l.scanned[1:]
	}
}

// formatScannerError returns a message, with a remedy, for the scanner's error at the start of rest.
func formatScannerError(rest, scannerMessage string) string {
	firstCharacter := rest[:1]
	switch {
	case strings.Contains(scannerMessage, "tab ") || strings.Contains(scannerMessage, "'\t'"):
		return tabIndentationMessage
	case strings.Contains(scannerMessage, "escape"):
		return scannerMessage + `: write \\ for a backslash, or use single quotes`
	case firstCharacter == `"` || firstCharacter == "'":
		return "the quote is not closed: add the closing " + firstCharacter
	case strings.ContainsAny(firstCharacter, "@`%>|!"):
		return "a value cannot start with " + firstCharacter + ": " + quoteHint
	case scannerMessage != "":
		return scannerMessage
	}
	return "invalid YAML: " + quoteHint
}

func isWhitespace(character byte) bool {
	return character == ' ' || character == '\t' || character == '\n'
}

func isBlankLine(line string) bool { return strings.Trim(line, " \t\n") == "" }

// findLineEnd returns the offset after the line that contains offset.
func findLineEnd(source string, offset int) int {
	if index := strings.IndexByte(source[offset:], '\n'); index >= 0 {
		return offset + index + 1
	}
	return len(source)
}

// skipLineAndBlankLines returns the offset after the line that contains offset and the blank lines that follow it.
func skipLineAndBlankLines(source string, offset int) int {
	offset = findLineEnd(source, offset)
	for line := range strings.Lines(source[offset:]) {
		if !isBlankLine(line) {
			break
		}
		offset += len(line)
	}
	return offset
}

func skipWhitespaceAndComments(source string, offset int) int {
	for offset < len(source) {
		switch {
		case source[offset] == '#':
			offset = findLineEnd(source, offset)
		case isWhitespace(source[offset]):
			offset++
		default:
			return offset
		}
	}
	return offset
}

// skipScannedText returns the offset after as many non-space units as scannedText has non-space bytes.
func skipScannedText(source string, offset int, scannedText string) int {
	for index := range len(scannedText) {
		if isWhitespace(scannedText[index]) {
			continue
		}
		for offset < len(source) && isWhitespace(source[offset]) {
			offset++
		}
		if offset < len(source) {
			offset = skipUnit(source, offset)
		}
	}
	return offset
}

// findQuotedScalarEnd returns the offset after the quoted scalar that opens at start.
func findQuotedScalarEnd(source string, start int) int {
	quote := source[start]
	for offset := start + 1; offset < len(source); offset++ {
		switch {
		case quote == '"' && source[offset] == '\\', quote == '\'' && strings.HasPrefix(source[offset:], "''"):
			offset++
		case source[offset] == quote:
			return offset + 1
		}
	}
	return len(source)
}
