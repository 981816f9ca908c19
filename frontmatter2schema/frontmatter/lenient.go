package frontmatter

import (
	"errors"
	"strings"
)

// ParseLenient is like [Parts.Parse], but where the one-line value of a top-level key is invalid
// YAML (`Fix: it`, `[a] [b]`, `*.ts`), it takes the rest of that line as a string. recovered has
// the error of each such value. err is the first error that remains.
func (p Parts) ParseLenient() (value *Value, recovered Diagnostics, err error) {
	if p.Line == 0 {
		return nil, nil, nil
	}
	if err := p.validateBlock(); err != nil {
		return nil, nil, err
	}
	source := normalizeLineBreaks(string(p.YAML))
	value, err = parseMapping(source, p.Line+1)
	if err == nil || validateUTF8(source, 1) != nil {
		return value, nil, err
	}

	// Each entry is parsed once alone and once in the repaired source, which keeps the time linear.
	var repaired strings.Builder
	var anchors anchorTable
	textByLine := map[int]string{}
	for _, entry := range splitTopLevelEntries(source, p.Line+1) {
		_, entryErr := parseYAMLWithAnchors(entry.source, entry.line, &anchors)
		if errors.Is(entryErr, errLimitExceeded) {
			return nil, nil, entryErr
		}
		key, text, isOneLine := entry.cutOneLineValue()
		if entryErr == nil || !isOneLine {
			repaired.WriteString(entry.source)
			continue
		}
		recovered = append(recovered, ConvertError("", entryErr))
		textByLine[entry.line] = text
		repaired.WriteString(key + `""` + strings.Repeat("\n", strings.Count(entry.source, "\n")))
	}

	value, err = parseMapping(repaired.String(), p.Line+1)
	if err != nil {
		return nil, nil, err
	}
	for _, field := range value.Fields {
		if text, isRecovered := textByLine[field.Pos.Line]; isRecovered {
			field.Value.Text = text
		}
	}
	return value, recovered, nil
}

// topLevelEntry is a top-level key's line with the lines up to the next such key.
type topLevelEntry struct {
	source string
	line   int
}

// splitTopLevelEntries splits source, which starts on firstLine, before each top-level key.
func splitTopLevelEntries(source string, firstLine int) []topLevelEntry {
	contentOffset := skipWhitespaceAndComments(source, 0)
	indentation := source[strings.LastIndexByte(source[:contentOffset], '\n')+1 : contentOffset]

	var entries []topLevelEntry
	entry := topLevelEntry{line: firstLine}
	entryOffset := 0
	lineOffset := 0
	lineNumber := firstLine
	for line := range strings.Lines(source) {
		content, isIndented := strings.CutPrefix(line, indentation)
		if lineOffset > 0 && isIndented && findValueOffset(content) >= 0 {
			entry.source = source[entryOffset:lineOffset]
			entries = append(entries, entry)
			entry = topLevelEntry{line: lineNumber}
			entryOffset = lineOffset
		}
		lineOffset += len(line)
		lineNumber++
	}
	entry.source = source[entryOffset:]
	return append(entries, entry)
}

// cutOneLineValue returns the entry's first line up to its value, and the value.
// isOneLine is false if the entry has no key, or has content on another line.
func (e topLevelEntry) cutOneLineValue() (key, value string, isOneLine bool) {
	line, laterLines, _ := strings.Cut(e.source, "\n")
	content := strings.TrimLeft(line, " ")
	valueOffset := findValueOffset(content)
	if valueOffset < 0 || skipWhitespaceAndComments(laterLines, 0) < len(laterLines) {
		return "", "", false
	}
	value = strings.TrimLeft(content[valueOffset:], " \t")
	return line[:len(line)-len(value)], strings.TrimRight(value, " \t"), value != ""
}

// findValueOffset returns the offset after the colon of the key that starts line, or -1.
func findValueOffset(line string) int {
	if line == "" || isWhitespace(line[0]) || strings.IndexByte("-?:,[]{}#&*!|>%@`", line[0]) >= 0 {
		return -1
	}
	offset := 0
	if line[0] == '"' || line[0] == '\'' {
		offset = findQuotedScalarEnd(line, 0)
	}
	for ; offset < len(line); offset++ {
		if line[offset] == ':' && (offset+1 == len(line) || isWhitespace(line[offset+1])) {
			return offset + 1
		}
	}
	return -1
}
