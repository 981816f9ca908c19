package template

import (
	"iter"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// FindCodeSpans yields the content of each Markdown code span in a paragraph, without
// its backticks, in linear time.
func FindCodeSpans(paragraph string) iter.Seq[frontmatter.Range] {
	return func(yield func(frontmatter.Range) bool) {
		// Knowing the last run of each length avoids a search for a closer that does not exist.
		lastStartByLength := map[int]int{}
		for run := range findBacktickRuns(paragraph) {
			lastStartByLength[run.End-run.Start] = run.Start
		}
		var opener frontmatter.Range
		for run := range findBacktickRuns(paragraph) {
			length := run.End - run.Start
			switch opener.End - opener.Start {
			case 0:
				isEscaped := strings.HasSuffix(paragraph[:run.Start], `\`)
				if !isEscaped && lastStartByLength[length] != run.Start {
					opener = run
				}
			case length:
				if !yield(newRange(opener.End, run.Start)) {
					return
				}
				opener = frontmatter.Range{}
			}
		}
	}
}

func findBacktickRuns(text string) iter.Seq[frontmatter.Range] {
	return func(yield func(frontmatter.Range) bool) {
		for offset := 0; ; {
			index := strings.IndexByte(text[offset:], '`')
			if index < 0 {
				return
			}
			start := offset + index
			offset = len(text) - len(strings.TrimLeft(text[start:], "`"))
			if !yield(newRange(start, offset)) {
				return
			}
		}
	}
}

// codeSpanFinder locates code spans that open and close on one line. Queries must be in
// source order, so that each line is scanned at most once.
type codeSpanFinder struct {
	text    string
	lineEnd int                 // of the line scanned last
	spans   []frontmatter.Range // the remaining spans of that line that end in a brace
}

// isWholeSpan reports whether r, apart from spaces, is the whole content of a code span.
func (f *codeSpanFinder) isWholeSpan(r frontmatter.Range) bool {
	before := strings.TrimRight(f.text[:r.Start], " ")
	after := strings.TrimLeft(f.text[r.End:], " ")
	if !strings.HasSuffix(before, "`") || !strings.HasPrefix(after, "`") {
		return false
	}
	if r.Start >= f.lineEnd {
		f.scanLine(r.Start)
	}
	for len(f.spans) > 0 && f.spans[0].End < r.End {
		f.spans = f.spans[1:]
	}
	return len(f.spans) > 0 && f.spans[0] == newRange(len(before), len(f.text)-len(after))
}

// scanLine finds the spans of the line that holds offset.
func (f *codeSpanFinder) scanLine(offset int) {
	lineStart := strings.LastIndexByte(f.text[:offset], '\n') + 1
	line, _, _ := strings.Cut(f.text[lineStart:], "\n")
	f.lineEnd = lineStart + len(line)
	f.spans = nil
	for span := range FindCodeSpans(line) {
		if strings.HasSuffix(strings.TrimRight(line[span.Start:span.End], " "), "}") {
			f.spans = append(f.spans, newRange(lineStart+span.Start, lineStart+span.End))
		}
	}
}
