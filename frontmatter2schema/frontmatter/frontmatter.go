// Package frontmatter splits a Markdown file into frontmatter and body, and parses
// YAML and JSON into values that keep key order, positions and scalars as written.
//
// Frontmatter opens with "---" or "---yaml", after any white space and HTML comments,
// and closes at the next "---" line. A block of prose between such lines is a pair of
// thematic breaks, not frontmatter. Scalars follow the YAML 1.2 core schema, except that
// dates, ".inf", ".nan" and digits with a leading zero are strings.
//
// The package has no knowledge of schemas or of Markdown syntax.
package frontmatter

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// Limits on input.
const (
	MaxSize  = 256 << 10 // bytes of frontmatter
	MaxDepth = 64        // levels of nesting
)

// maxReadSize is the byte count after which [Read] stops looking for a closing marker.
// It allows for UTF-16 and for leading comments.
const maxReadSize = 4 * MaxSize

// Syntax parses frontmatter in a language other than YAML, such as [ParseJSONFrontmatter].
// text is decoded, and runs from the first character after white space and HTML comments,
// which is on line firstLine, to the end of a line. The result is nil, nil if text does not
// open with the language's marker. An error wraps [io.ErrUnexpectedEOF] if text ends before the frontmatter.
type Syntax func(text []byte, firstLine int) (*Value, error)

// Parse is Split(file).Parse(), which also accepts frontmatter in each of syntaxes.
func Parse(file []byte, syntaxes ...Syntax) (*Value, error) {
	return Read(bytes.NewReader(file), syntaxes...)
}

// headBuffer holds the start of a file, which usually contains all of its frontmatter.
type headBuffer struct{ raw, decoded [2048]byte }

var headBufferPool = sync.Pool{New: func() any { return new(headBuffer) }}

// Read is like [Parse], but stops reading soon after the frontmatter ends.
func Read(reader io.Reader, syntaxes ...Syntax) (*Value, error) {
	head := headBufferPool.Get().(*headBuffer)
	defer headBufferPool.Put(head)

	buffer := head.raw[:]
	size := 0
	for {
		count, err := io.ReadFull(reader, buffer[size:])
		size += count
		atEOF := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !atEOF {
			return nil, err
		}
		text := appendDecoded(head.decoded[:0], buffer[:size])
		isLastRead := atEOF || size > maxReadSize
		if !isLastRead {
			// The rest of a partial line could change its meaning.
			text = text[:bytes.LastIndexAny(text, "\r\n")+1]
		}
		value, isFinal, err := parseHead(text, syntaxes)
		if isFinal || isLastRead {
			return value, err
		}
		buffer = append(buffer, make([]byte, 3*size)...)
	}
}

// parseHead parses the frontmatter in the first lines of a file.
// isFinal reports whether later lines cannot change the result.
func parseHead(text []byte, syntaxes []Syntax) (value *Value, isFinal bool, err error) {
	parts := SplitText(text)
	if parts.Line > 0 || parts.isIncomplete {
		value, err = parts.Parse()
		return value, !parts.isIncomplete, err
	}
	start := skipPreamble(text)
	for _, parse := range syntaxes {
		value, err = parse(text[start:], 1+countLineBreaks(text[:start]))
		if value != nil || err != nil {
			return value, !errors.Is(err, io.ErrUnexpectedEOF), err
		}
	}
	return nil, true, nil
}
