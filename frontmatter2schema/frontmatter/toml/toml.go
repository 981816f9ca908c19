// Package toml parses TOML into the values of package frontmatter, with key order and positions.
// Dates, times, inf and nan are strings, as written.
//
// It is a separate package so that a program that needs only YAML links no TOML parser.
package toml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const marker = "+++"

// Parse parses a TOML file. An error is a [*frontmatter.Diagnostic].
func Parse(file []byte) (*frontmatter.Value, error) {
	text, err := frontmatter.DecodeText(file)
	if err != nil {
		return nil, err
	}
	return parseDocument(normalizeLineBreaks(text), 1)
}

// ParseFrontmatter is the [frontmatter.Syntax] of TOML between two "+++" lines.
func ParseFrontmatter(text []byte, firstLine int) (*frontmatter.Value, error) {
	if !bytes.HasPrefix(text, []byte(marker)) {
		return nil, nil
	}
	opening, rest, _ := bytes.Cut(normalizeLineBreaks(text), []byte("\n"))
	if !isMarker(opening) {
		return nil, nil
	}
	position := frontmatter.Pos{Line: firstLine, Col: 1}
	size := 0
	for line := range bytes.Lines(rest) {
		if isMarker(line) {
			return parseDocument(rest[:size], firstLine+1)
		}
		size += len(line)
		if size > frontmatter.MaxSize {
			return nil, newError(position, "frontmatter is larger than the limit of %d KiB", frontmatter.MaxSize>>10)
		}
	}
	return nil, &frontmatter.Diagnostic{
		Pos:     position,
		Message: "frontmatter is not closed: end it with a line that contains only " + marker,
		Cause:   io.ErrUnexpectedEOF,
	}
}

// normalizeLineBreaks makes the result, multi-line strings included, independent of how the file was saved.
func normalizeLineBreaks(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

func isMarker(line []byte) bool { return string(bytes.TrimRight(line, " \t\n")) == marker }

// parseDocument parses text, which starts on firstLine.
func parseDocument(text []byte, firstLine int) (*frontmatter.Value, error) {
	// Only the decoder detects redefined keys and invalid dates; only the parser has order and positions.
	var validated map[string]any
	if err := gotoml.Unmarshal(text, &validated); err != nil {
		return nil, convertDecodeError(err, text, firstLine)
	}
	return buildTree(text, firstLine)
}

func convertDecodeError(err error, text []byte, firstLine int) error {
	offset := 0
	if decodeError, ok := errors.AsType[*gotoml.DecodeError](err); ok {
		line, byteColumn := decodeError.Position()
		for range line - 1 {
			offset += bytes.IndexByte(text[offset:], '\n') + 1
		}
		offset = min(offset+byteColumn-1, len(text))
	}
	cursor := frontmatter.NewCursor(string(text), firstLine)
	return newError(cursor.AdvanceTo(offset), "invalid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
}

func newError(position frontmatter.Pos, format string, args ...any) error {
	return &frontmatter.Diagnostic{Pos: position, Message: fmt.Sprintf(format, args...)}
}
