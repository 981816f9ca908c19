package frontmatter

import (
	"strings"
	"unicode/utf8"
)

// Cursor converts non-decreasing byte offsets in a text to positions, in linear total time.
type Cursor struct {
	source   string
	offset   int
	position Pos
}

// NewCursor returns a cursor at the start of source, which is on firstLine.
func NewCursor(source string, firstLine int) Cursor {
	return Cursor{source: source, position: Pos{Line: firstLine, Col: 1}}
}

// AdvanceTo returns the position of offset, or of an earlier call's offset if that is greater.
func (c *Cursor) AdvanceTo(offset int) Pos {
	for ; c.offset < offset; c.offset++ {
		character := c.source[c.offset]
		if character == '\n' || character == '\r' && !strings.HasPrefix(c.source[c.offset+1:], "\n") {
			c.position = Pos{Line: c.position.Line + 1, Col: 1}
		} else if utf8.RuneStart(character) {
			c.position.Col++
		}
	}
	return c.position
}
