package cli

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const columnGap = 2

// Row is the cells of one line of a table.
type Row []string

// FormatTable aligns rows for a terminal, wide characters included. Each cell is
// formatted by [FormatSingleLine].
func FormatTable(indent string, rows []Row) string {
	var columnWidths []int
	size := 0
	for _, row := range rows {
		for column, cell := range row[:len(row)-1] {
			if column == len(columnWidths) {
				columnWidths = append(columnWidths, 0)
			}
			columnWidths[column] = max(columnWidths[column], measureWidth(FormatSingleLine(cell)))
		}
		size += len(row[len(row)-1])
	}
	var table strings.Builder
	table.Grow(2 * size)
	for _, row := range rows {
		table.WriteString(indent)
		// Padding is written only before a cell, so that no line ends in spaces.
		padding := 0
		for column, cell := range row {
			text := FormatSingleLine(cell)
			if text != "" {
				table.WriteString(strings.Repeat(" ", padding))
				table.WriteString(text)
				padding = 0
			}
			if column < len(row)-1 {
				padding += columnWidths[column] - measureWidth(text) + columnGap
			}
		}
		table.WriteByte('\n')
	}
	return table.String()
}

// FormatSingleLine collapses each run of ASCII white space to one space, and escapes
// control and bidirectional characters.
func FormatSingleLine(text string) string {
	if isPlainLine(text) {
		return text
	}
	words := strings.FieldsFunc(text, func(character rune) bool { return character < utf8.RuneSelf && unicode.IsSpace(character) })
	return frontmatter.EscapeControlCharacters(strings.Join(words, " "))
}

// isPlainLine reports whether text is printable ASCII with single spaces between words.
func isPlainLine(text string) bool {
	previous := byte(' ')
	for index := range len(text) {
		character := text[index]
		if character < ' ' || character > '~' || character == ' ' && previous == ' ' {
			return false
		}
		previous = character
	}
	return previous != ' '
}

// FormatCount returns "1 noun" or "n nouns".
func FormatCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// measureWidth returns the number of terminal columns that text occupies.
func measureWidth(text string) int {
	columnCount := 0
	for _, character := range text {
		if character < utf8.RuneSelf {
			columnCount++
			continue
		}
		kind := width.LookupRune(character).Kind()
		switch {
		case unicode.Is(unicode.Mn, character):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columnCount += 2
		default:
			columnCount++
		}
	}
	return columnCount
}
