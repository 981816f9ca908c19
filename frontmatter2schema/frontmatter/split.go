package frontmatter

import (
	"bytes"
	"unicode"
)

const (
	marker       = "---"
	commentOpen  = "<!--"
	commentClose = "-->"
)

// Parts is a file that is split at its frontmatter markers.
type Parts struct {
	YAML     []byte // the text between the markers
	Body     []byte // the text after the closing marker; the whole text unless Closed
	Line     int    // the line of the opening marker; 0 if there is no frontmatter
	BodyLine int    // the first line of Body
	Closed   bool   // whether the closing marker exists

	unclosedBlock []byte // the text after an opening marker that has no closing marker
	isIncomplete  bool   // whether more lines could change the result
}

// Split decodes a copy of file as [Decode] does, and splits it into frontmatter and body.
// Errors in the frontmatter are left to [Parts.Parse].
func Split(file []byte) Parts { return SplitText(Decode(file)) }

// SplitText is like [Split] for text that is already decoded. The result shares the memory of text.
func SplitText(text []byte) Parts {
	parts := Parts{Body: text, BodyLine: 1}
	start := skipPreamble(text)
	if start == len(text) || bytes.HasPrefix(text[start:], []byte(commentOpen)) {
		parts.isIncomplete = true
		return parts
	}
	if !bytes.HasPrefix(text[start:], []byte(marker)) {
		return parts
	}
	line, rest := cutLine(text[start:])
	opening := trimLineEnd(line)
	if string(opening) != marker && string(opening) != marker+"yaml" {
		return parts
	}

	indentation := text[len(bytes.TrimRight(text[:start], " \t")):start]
	block, body, isClosed := cutAtClosingMarker(rest, indentation)
	parts.isIncomplete = !isClosed
	if string(opening) == marker && isProse(block) {
		return parts
	}
	parts.Line = 1 + countLineBreaks(text[:start])
	if !isClosed {
		parts.unclosedBlock = block
		return parts
	}
	parts.YAML = block
	parts.Body = body
	parts.BodyLine = parts.Line + countLineBreaks(block) + 2
	parts.Closed = true
	return parts
}

// skipPreamble returns the offset in text after leading white space and closed HTML comments.
func skipPreamble(text []byte) int {
	rest := text
	for {
		rest = bytes.TrimLeftFunc(rest, func(character rune) bool {
			return unicode.IsSpace(character) || character == '\ufeff'
		})
		if !bytes.HasPrefix(rest, []byte(commentOpen)) {
			return len(text) - len(rest)
		}
		_, afterComment, isClosed := bytes.Cut(rest, []byte(commentClose))
		if !isClosed {
			return len(text) - len(rest)
		}
		rest = afterComment
	}
}

// cutAtClosingMarker splits text around the first marker line that is either
// unindented or has the indentation of the opening marker.
func cutAtClosingMarker(text, indentation []byte) (block, body []byte, found bool) {
	for rest := text; len(rest) > 0; {
		line, afterLine := cutLine(rest)
		line = bytes.TrimPrefix(line, indentation)
		if bytes.HasPrefix(line, []byte(marker)) && len(trimLineEnd(line)) == len(marker) {
			return text[:len(text)-len(rest)], afterLine, true
		}
		rest = afterLine
	}
	return text, nil, false
}

// isProse reports whether block, which follows a leading "---", makes that line a thematic break:
// it has no `key:` line, and is not empty, only comments or a YAML collection.
func isProse(block []byte) bool {
	var firstContent []byte
	for rest := block[:min(len(block), MaxSize)]; len(rest) > 0; {
		var line []byte
		line, rest = cutLine(rest)
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		if startsWithKey(line) {
			return false
		}
		if firstContent == nil {
			firstContent = line
		}
	}
	if firstContent == nil {
		return false
	}
	// A placeholder such as {input_text} is valid YAML, but nobody writes a mapping so.
	isPlaceholder := firstContent[0] == '{' && string(firstContent) != "{}" && !bytes.Contains(block, []byte(":"))
	if isPlaceholder || len(block) > MaxSize {
		return true
	}
	value, err := parseYAML(string(block), 1)
	return err != nil || value.Kind != List && value.Kind != Object
}

// startsWithKey reports whether line starts with one word or a quoted string, and then a colon.
// Several words before a colon are more often a sentence than a key.
func startsWithKey(line []byte) bool {
	key, value, hasColon := bytes.Cut(line, []byte(":"))
	key = bytes.TrimRight(key, " \t")
	if !hasColon || len(key) == 0 {
		return false
	}
	if len(value) > 0 && !isWhitespace(value[0]) {
		// "title:x" is a key that lacks its space; "https://x" and "12:30" are not.
		return value[0] != '/' && !bytes.ContainsFunc(key, func(character rune) bool {
			return (character < 'a' || character > 'z') && character != '_' && character != '-'
		})
	}
	if key[0] == '"' || key[0] == '\'' {
		return len(key) > 1 && key[len(key)-1] == key[0]
	}
	return !bytes.ContainsFunc(key, func(character rune) bool {
		isPunctuation := bytes.ContainsRune([]byte("_-.$@/"), character)
		return !isPunctuation && !unicode.In(character, unicode.Letter, unicode.Mark, unicode.Digit)
	})
}

// Parse parses the frontmatter as a mapping, with positions in the whole file. The result is nil
// if there is no frontmatter, and an empty mapping if it is empty. An error is a [*Diagnostic].
func (p Parts) Parse() (*Value, error) {
	if p.Line == 0 {
		return nil, nil
	}
	if err := p.validateBlock(); err != nil {
		return nil, err
	}
	return parseMapping(string(p.YAML), p.Line+1)
}

// validateBlock returns an error if the frontmatter is too large or incorrectly closed.
func (p Parts) validateBlock() error {
	opening := Pos{Line: p.Line, Col: 1}
	block := p.YAML
	if !p.Closed {
		block = p.unclosedBlock
	}
	if lineIndex := findDocumentEnd(block[:min(len(block), MaxSize)]); lineIndex >= 0 {
		position := Pos{Line: p.Line + 1 + lineIndex, Col: 1}
		return newError(position, "frontmatter has a ... line: close it with a line that contains only ---")
	}
	if len(block) > MaxSize {
		return newSizeError(opening)
	}
	if !p.Closed {
		return newError(opening, "frontmatter is not closed: end it with a line that contains only ---")
	}
	return nil
}

// findDocumentEnd returns the index of the first line of block that is YAML's document end marker, or -1.
func findDocumentEnd(block []byte) int {
	documentEnd := []byte("...")
	if !bytes.Contains(block, documentEnd) {
		return -1
	}
	for lineIndex := 0; len(block) > 0; lineIndex++ {
		var line []byte
		line, block = cutLine(block)
		rest, hasMarker := bytes.CutPrefix(trimLineEnd(line), documentEnd)
		if hasMarker && (len(rest) == 0 || isWhitespace(rest[0])) {
			return lineIndex
		}
	}
	return -1
}

// parseMapping parses source, which starts on firstLine, as the YAML of frontmatter.
func parseMapping(source string, firstLine int) (*Value, error) {
	value, err := parseYAML(source, firstLine)
	if err != nil {
		return nil, err
	}
	if value.Kind != Object && value.Kind != Null {
		return nil, newError(value.Pos, "frontmatter must be a mapping of `key: value` lines, not %s", value.Kind.Describe())
	}
	value.Kind = Object
	value.Pos = Pos{Line: 1, Col: 1}
	return value, nil
}
