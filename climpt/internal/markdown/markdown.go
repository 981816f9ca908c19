// Package markdown finds the code in a Markdown text.
package markdown

import (
	"sort"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

var getParser = sync.OnceValue(goldmark.DefaultParser)

// CodeRanges are the byte ranges of a text's code spans and code blocks, in order.
type CodeRanges []text.Segment

// ContainsOffset reports whether a byte offset is inside code.
func (c CodeRanges) ContainsOffset(offset int) bool {
	index := sort.Search(len(c), func(index int) bool { return c[index].Stop > offset })
	return index < len(c) && c[index].Start <= offset
}

// FindCode parses source as CommonMark.
func FindCode(source []byte) CodeRanges {
	var code CodeRanges
	visitNode := func(node ast.Node, isEntering bool) (ast.WalkStatus, error) {
		if !isEntering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			if lines := node.Lines(); lines.Len() > 0 {
				code = append(code, text.NewSegment(lines.At(0).Start, lines.At(lines.Len()-1).Stop))
			}
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				code = append(code, node.Segment)
			}
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(getParser().Parse(text.NewReader(source)), visitNode) // visitNode returns no error.
	return code
}
