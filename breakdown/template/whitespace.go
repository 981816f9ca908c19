package template

import "strings"

// tokenList applies the white space rules of Handlebars by shrinking text nodes: "~"
// removes all adjacent white space, and a tag that stands alone on a line removes that line.
type tokenList struct {
	text  string
	items []token
}

// applyTildes applies "{{~" and "~}}" of the tag at index.
func (l tokenList) applyTildes(index int) {
	if l.items[index].trimBefore {
		l.trimSpaceBefore(index)
	}
	if l.items[index].trimAfter {
		l.trimSpaceAfter(index)
	}
}

// trimAroundLineTag handles a comment, a partial or any other tag that can stand alone.
// It returns the indentation that it removed.
func (l tokenList) trimAroundLineTag(index int) string {
	l.applyTildes(index)
	if !l.startsLine(index) || !l.endsLine(index) {
		return ""
	}
	l.trimLineEnd(index)
	return l.trimIndent(index)
}

// trimAroundBlock takes the indexes of a block's opening, else and closing tags.
func (l tokenList) trimAroundBlock(tags []int) {
	last := len(tags) - 1
	for _, index := range tags[:last] {
		l.trimAroundLineTag(index)
	}
	closing := tags[last]
	if last == 1 || l.items[tags[1]].content == nil {
		l.trimAroundLineTag(closing)
		return
	}

	// Handlebars nests each "else if" in the previous branch, and so applies the closing
	// tag's rules to the first such branches instead of the last. Equal output requires the same.
	if l.items[closing].trimBefore {
		l.trimSpaceBefore(tags[2])
		l.trimSpaceBefore(tags[min(3, last)])
	}
	for branch := 2; branch < last; branch++ {
		if tag := &l.items[tags[branch]]; tag.trimBefore && tag.content != nil {
			l.trimSpaceBefore(tags[min(branch+2, last)])
		}
	}
	if l.items[closing].trimAfter {
		l.trimSpaceAfter(closing)
	} else if l.startsLine(tags[2]) && l.endsLine(closing) {
		l.trimLineEnd(closing)
	}
}

// startsLine reports whether only white space precedes the tag on its line.
func (l tokenList) startsLine(index int) bool {
	if index == 0 {
		return true
	}
	previous := &l.items[index-1]
	if previous.kind != tokenText {
		return false
	}
	text := l.text[previous.Start:previous.End]
	contentLength := len(strings.TrimRightFunc(text, isSpace))
	return strings.Contains(text[contentLength:], "\n") || index == 1 && contentLength == 0
}

// endsLine reports whether only white space follows the tag on its line.
func (l tokenList) endsLine(index int) bool {
	if index == len(l.items)-1 {
		return true
	}
	next := &l.items[index+1]
	if next.kind != tokenText {
		return false
	}
	text := l.text[next.Start:next.End]
	contentLength := len(strings.TrimLeftFunc(text, isSpace))
	return strings.Contains(text[:len(text)-contentLength], "\n") || index == len(l.items)-2 && contentLength == 0
}

// findText returns the text node at index and its current content, or nil.
func (l tokenList) findText(index int) (*Text, string) {
	if index < 0 || index >= len(l.items) || l.items[index].kind != tokenText {
		return nil, ""
	}
	node := l.items[index].text
	return node, l.text[node.Start:node.End]
}

func (l tokenList) trimSpaceBefore(index int) {
	if node, text := l.findText(index - 1); node != nil {
		node.End = node.Start + len(strings.TrimRightFunc(text, isSpace))
	}
}

func (l tokenList) trimSpaceAfter(index int) {
	if node, text := l.findText(index + 1); node != nil {
		node.Start = node.End - len(strings.TrimLeftFunc(text, isSpace))
	}
}

func (l tokenList) trimIndent(index int) string {
	node, text := l.findText(index - 1)
	if node == nil {
		return ""
	}
	length := len(strings.TrimRight(text, " \t"))
	node.End = node.Start + length
	return text[length:]
}

func (l tokenList) trimLineEnd(index int) {
	node, text := l.findText(index + 1)
	if node == nil {
		return
	}
	text = strings.TrimLeft(text, " \t")
	text = strings.TrimPrefix(text, "\r")
	text = strings.TrimPrefix(text, "\n")
	node.Start = node.End - len(text)
}
