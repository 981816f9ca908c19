package format

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// ErrNoEscape is the cause of an error for text that a client would interpret, and that it has no escape for.
var ErrNoEscape = errors.New("no escape")

func newEscapeError(syntax string) error { return fmt.Errorf("%w for %s", ErrNoEscape, syntax) }

// refuseSyntax returns an error if any of finders returns an offset in text.
func refuseSyntax(text string, finders ...func(text string) int) error {
	for _, findSyntax := range finders {
		if offset := findSyntax(text); offset >= 0 {
			return newEscapeError(quoteSyntax(text[offset:]))
		}
	}
	return nil
}

// quoteSyntax returns the start of the first line of text, for a message.
func quoteSyntax(text string) string {
	const maxLength = 24
	line, _, _ := strings.Cut(text, "\n")
	return strconv.Quote(truncateText(strings.TrimSpace(line), maxLength))
}

// findSensitiveAttachment finds an @path, which makes a client attach the file, if the file is
// outside the project or may have credentials. Any other attachment leaves the prompt's meaning intact.
func findSensitiveAttachment(text string) int {
	const maxPathLength = 4096
	return findMatch(text, "@", func(offset int) bool {
		if offset > 0 && (isWordCharacter(text[offset-1]) || text[offset-1] == '`') {
			return false
		}
		path := strings.TrimPrefix(text[offset+1:min(len(text), offset+maxPathLength)], `"`)
		if end := strings.IndexAny(path, " \t\n`,@"); end >= 0 {
			path = path[:end]
		}
		path = strings.ReplaceAll(path, `\`, "/")
		if strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~") || strings.Index(path, ":/") == 1 {
			return true
		}
		for component := range strings.SplitSeq(path, "/") {
			if component == ".." || disk.IsSensitiveName(component) {
				return true
			}
		}
		return false
	})
}
