package check

import (
	"iter"
	"strings"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// This file and markdown_links.go approximate CommonMark in one pass and constant memory. A full parser takes
// quadratic time on repeats of "[a](", and 70 times the size of a body in memory.

// codeIndentWidth is the indentation of a code block.
const codeIndentWidth = 4

// blockScanner classifies the lines of a body.
type blockScanner struct {
	fence       string // that opened the current code block
	fenceIndent int
	inList      bool
	inParagraph bool
}

// classifyLine reports whether a line is prose, and whether it continues the previous line's paragraph.
func (s *blockScanner) classifyLine(line string) (isProse, continues bool) {
	content := strings.TrimLeft(line, " \t>")
	margin := line[:len(line)-len(content)]
	indent := len(margin) + (codeIndentWidth-1)*strings.Count(margin, "\t")
	content = strings.TrimRight(content, " \t\r\n")
	continues = s.inParagraph
	s.inParagraph = false
	if s.fence != "" {
		if strings.HasPrefix(content, s.fence) && strings.Trim(content, s.fence[:1]) == "" && indent < s.fenceIndent+codeIndentWidth {
			s.fence = ""
		}
		return false, false
	}
	isIndentedCode := indent >= codeIndentWidth && !continues && !s.inList && !strings.Contains(margin, ">")
	if content == "" || isIndentedCode {
		return false, false
	}
	if item, isItem := cutListMarker(content); isItem {
		indent += len(content) - len(item)
		content = item
		continues = false
		s.inList = true
	} else if indent == 0 && !continues {
		s.inList = false
	}
	s.fence = findOpeningFence(content)
	if s.fence != "" {
		s.fenceIndent = indent
		return false, false
	}
	isHeading := strings.HasPrefix(content, "#")
	s.inParagraph = !isHeading
	return true, continues && !isHeading
}

func cutListMarker(content string) (item string, found bool) {
	rest := strings.TrimLeft(content, "0123456789")
	markers := "-*+"
	if len(rest) < len(content) {
		markers = ".)"
	}
	if len(rest) < 2 || strings.IndexByte(markers, rest[0]) < 0 || rest[1] != ' ' {
		return content, false
	}
	return strings.TrimLeft(rest[1:], " "), true
}

func findOpeningFence(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return content[:len(content)-len(info)]
}

// findParagraphs yields each paragraph, heading and list item outside code blocks.
func findParagraphs(body string) iter.Seq[frontmatter.Range] {
	return func(yield func(frontmatter.Range) bool) {
		var scanner blockScanner
		var paragraph frontmatter.Range
		offset := 0
		for line := range strings.Lines(body) {
			isProse, continues := scanner.classifyLine(line)
			if !continues {
				if paragraph.Start < paragraph.End && !yield(paragraph) {
					return
				}
				paragraph = frontmatter.Range{Start: offset, End: offset}
			}
			offset += len(line)
			if isProse {
				paragraph.End = offset
			}
		}
		if paragraph.Start < paragraph.End {
			yield(paragraph)
		}
	}
}

// findProse yields the parts of a paragraph of body that are outside code spans.
func findProse(body string, paragraph frontmatter.Range) iter.Seq[frontmatter.Range] {
	return func(yield func(frontmatter.Range) bool) {
		start := paragraph.Start
		for span := range template.FindCodeSpans(body[paragraph.Start:paragraph.End]) {
			if !yield(frontmatter.Range{Start: start, End: paragraph.Start + span.Start}) {
				return
			}
			start = paragraph.Start + span.End
		}
		yield(frontmatter.Range{Start: start, End: paragraph.End})
	}
}
