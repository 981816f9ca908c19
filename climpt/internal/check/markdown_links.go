package check

import (
	"iter"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// link is an inline link, an image or a link reference definition.
type link struct {
	frontmatter.Range
	destination string
}

// findLinks yields the links of a paragraph of body. Raw HTML has none.
func findLinks(body string, paragraph frontmatter.Range) iter.Seq[link] {
	return func(yield func(link) bool) {
		if startsWithHTML(body[paragraph.Start:paragraph.End]) {
			return
		}
		const maxBracketDepth = 16
		var openers []int
		for prose := range findProse(body, paragraph) {
			for offset := prose.Start; offset < prose.End; offset++ {
				switch character := body[offset]; {
				case character == '\\':
					offset++
				case character == '[' && len(openers) < maxBracketDepth:
					openers = append(openers, offset)
				case character == ']' && len(openers) > 0:
					start := openers[len(openers)-1]
					openers = openers[:len(openers)-1]
					destination, length := parseLinkTail(body[:start], body[start:offset], body[offset+1:prose.End])
					offset += length
					if destination != "" && !yield(link{frontmatter.Range{Start: start, End: offset + 1}, destination}) {
						return
					}
				}
			}
		}
	}
}

// startsWithHTML reports whether a paragraph starts with a comment, or with a tag on its own line.
func startsWithHTML(paragraph string) bool {
	line, _, _ := strings.Cut(paragraph, "\n")
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "<!--") || strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">")
}

// parseLinkTail reads `(destination "title")` or `: destination` at the start of tail,
// which follows a bracketed label. It returns the length that it read, or zero.
func parseLinkTail(before, label, tail string) (destination string, length int) {
	isInline := strings.HasPrefix(tail, "(")
	isDefinition := strings.HasPrefix(tail, ":") && (before == "" || strings.HasSuffix(before, "\n")) && !strings.HasPrefix(label, "[^")
	if !isInline && !isDefinition {
		return "", 0
	}
	destination, rest := cutDestination(strings.TrimLeft(tail[1:], " "))
	rest = strings.TrimLeft(rest, " ")
	hasTitle := strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'")
	isComplete := isInline && strings.HasPrefix(rest, ")") || isDefinition && (rest == "" || rest[0] == '\n' || rest[0] == '\r')
	if !hasTitle && !isComplete {
		return "", 0
	}
	return destination, len(tail) - len(rest)
}

// cutDestination stops at any bracket, so that no byte is read for more than one link.
func cutDestination(text string) (destination, rest string) {
	if inner, isAngled := strings.CutPrefix(text, "<"); isAngled {
		end := strings.IndexAny(inner, "<>[]\n")
		if end < 0 || inner[end] != '>' {
			return "", text
		}
		return inner[:end], inner[end+1:]
	}
	depth := 0
	for index := range len(text) {
		switch character := text[index]; {
		case character == '(':
			depth++
		case character == ')' && depth > 0:
			depth--
		case character == ')', character == '[', character == ']', character <= ' ':
			return text[:index], text[index:]
		}
	}
	return text, ""
}
