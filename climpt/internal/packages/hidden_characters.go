package packages

import (
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

const (
	maxWarningsPerFile = 5
	maxScannedFileSize = 64 << 20

	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	enclosingKeycap    = '\u20e3'
)

// findHiddenCharacters warns of characters that a model reads and a reviewer
// does not see. The paths start at directory, and may repeat.
func findHiddenCharacters(directory string, paths []string) frontmatter.Diagnostics {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	fsys := os.DirFS(directory)
	warningsByFile := make([]frontmatter.Diagnostics, len(paths))
	parallel.ForEachIndex(len(paths), func(index int) {
		// A file that cannot be read here cannot be rendered either.
		content, _ := disk.ReadFile(fsys, paths[index], maxScannedFileSize)
		content = frontmatter.Decode(content)
		if !isBinary(content) {
			warningsByFile[index] = scanHiddenCharacters(paths[index], string(content))
		}
	})
	return slices.Concat(warningsByFile...)
}

// scanHiddenCharacters returns a warning for the first hidden character of each line.
func scanHiddenCharacters(path, text string) frontmatter.Diagnostics {
	var warnings frontmatter.Diagnostics
	lineNumber := 0
	for line := range strings.Lines(text) {
		lineNumber++
		for offset, character := range line {
			if ' ' <= character && character <= '~' || !isHiddenCharacter(line, offset) {
				continue
			}
			pos := frontmatter.Pos{Line: lineNumber, Col: utf8.RuneCountInString(line[:offset]) + 1}
			if len(warnings) == maxWarningsPerFile {
				return append(warnings, frontmatter.NewDiagnostic(path, pos, "more hidden characters follow").AsWarning())
			}
			kind := "invisible"
			if unicode.Is(unicode.Bidi_Control, character) {
				kind = "bidirectional control"
			}
			warnings = append(warnings, frontmatter.NewDiagnostic(path, pos, "%s character %U", kind, character).AsWarning())
			break
		}
	}
	return warnings
}

// isHiddenCharacter reports whether the character at offset has no glyph, and is not
// part of the ordinary spelling of an emoji or of a script such as Persian.
func isHiddenCharacter(line string, offset int) bool {
	character, size := utf8.DecodeRuneInString(line[offset:])
	previous, _ := utf8.DecodeLastRuneInString(line[:offset])
	next, _ := utf8.DecodeRuneInString(line[offset+size:])
	followsNonASCIIGlyph := offset > 0 && previous > unicode.MaxASCII && unicode.IsGraphic(previous)
	switch {
	case character == '\t' || character == '\n' || character == '\r':
		return false
	case character == zeroWidthJoiner || character == zeroWidthNonJoiner:
		return !followsNonASCIIGlyph
	case unicode.Is(unicode.Variation_Selector, character):
		// One selector chooses a glyph; a run of them can encode any text.
		return unicode.Is(unicode.Variation_Selector, next) || !followsNonASCIIGlyph && next != enclosingKeycap
	}
	return unicode.In(character, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, character)
}
