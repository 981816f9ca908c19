package cli

import (
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// escapeMultilineText is [frontmatter.EscapeControlCharacters] for a diff: it keeps tabs and line ends.
func escapeMultilineText(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var escaped strings.Builder
	for {
		index := strings.IndexAny(text, "\t\n")
		if index < 0 {
			return escaped.String() + frontmatter.EscapeControlCharacters(text)
		}
		escaped.WriteString(frontmatter.EscapeControlCharacters(text[:index]))
		escaped.WriteByte(text[index])
		text = text[index+1:]
	}
}
