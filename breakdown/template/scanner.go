package template

import (
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

type tokenKind uint8

const (
	tokenText tokenKind = iota
	tokenComment
	tokenOutput
	tokenPartial
	tokenOpen
	tokenElse
	tokenClose
)

// token is a run of text or a whole tag of the Handlebars syntax.
type token struct {
	frontmatter.Range
	kind       tokenKind
	trimBefore bool // {{~
	trimAfter  bool // ~}}

	text       *Text       // of tokenText; white space control shrinks it, but not Range
	content    *invocation // nil for text, a comment and a plain {{else}}
	parameters []string
}

// scanner splits a Handlebars template into tokens.
type scanner struct {
	template     *Template
	text         string
	offset       int
	tagStart     int
	tokens       []token
	elementCount int
}

func scanTokens(t *Template) ([]token, error) {
	tagCount := strings.Count(t.Text, "{{")
	if tagCount > MaxElementCount {
		return nil, t.newElementCountError(0)
	}
	s := scanner{template: t, text: t.Text, elementCount: tagCount, tokens: make([]token, 0, 2*tagCount+1)}
	for s.offset < len(s.text) {
		start := s.findTagStart(s.offset)
		if start == len(s.text) {
			s.appendText(start)
			break
		}
		backslashCount := countTrailingBackslashes(s.text[s.offset:start])
		// Of \{{ and of \\{{ one backslash is dropped; only the former is literal.
		s.appendText(start - min(backslashCount, 1))
		s.offset = start
		if backslashCount == 1 {
			s.scanEscapedTag()
			continue
		}
		if err := s.scanTag(); err != nil {
			return nil, err
		}
	}
	return s.tokens, nil
}

// findTagStart returns the offset of the next "{{", or the length of the text.
func (s *scanner) findTagStart(offset int) int {
	index := strings.Index(s.text[offset:], "{{")
	if index < 0 {
		return len(s.text)
	}
	return offset + index
}

// countTrailingBackslashes counts up to two.
func countTrailingBackslashes(text string) int {
	switch {
	case strings.HasSuffix(text, `\\`):
		return 2
	case strings.HasSuffix(text, `\`):
		return 1
	}
	return 0
}

func (s *scanner) appendText(end int) {
	if s.offset < end {
		r := newRange(s.offset, end)
		s.tokens = append(s.tokens, token{Range: r, text: &Text{r}})
	}
	s.offset = end
}

func (s *scanner) scanEscapedTag() {
	end := s.findTagStart(s.offset + len("{{"))
	if end < len(s.text) {
		end -= countTrailingBackslashes(s.text[s.offset:end])
	}
	s.appendText(end)
}

func (s *scanner) scanTag() error {
	s.tagStart = s.offset
	s.offset += len("{{")
	var tag token
	tag.trimBefore = s.consume("~")
	var err error
	if s.consume("!") {
		err = s.scanComment(&tag)
	} else {
		err = s.scanTagContent(&tag)
	}
	if err != nil {
		return err
	}
	tag.Range = newRange(s.tagStart, s.offset)
	s.tokens = append(s.tokens, tag)
	return nil
}

func (s *scanner) scanComment(tag *token) error {
	tag.kind = tokenComment
	start := s.offset
	terminator := ""
	if s.hasPrefix("--") {
		terminator = "--"
	}
	for {
		index := strings.Index(s.text[s.offset:], "}}")
		if index < 0 {
			return s.template.newError(newRange(s.tagStart, start), "unclosed comment: expected %s}}", terminator)
		}
		s.offset += index
		content, trimAfter := strings.CutSuffix(s.text[start:s.offset], "~")
		if strings.HasSuffix(content, terminator) {
			tag.trimAfter = trimAfter
			s.offset += len("}}")
			return nil
		}
		s.offset++
	}
}

func (s *scanner) scanTagContent(tag *token) error {
	if feature := s.findUnsupportedFeature(); feature != "" {
		return s.template.newError(newRange(s.tagStart, s.offset+1), "%s are not supported", feature)
	}
	isTriple := s.consume("{")
	tag.kind = tokenOutput
	if !isTriple {
		tag.kind = s.scanTagKind()
	}
	s.skipSpace()
	if tag.kind != tokenElse || !s.isAtTagEnd() {
		content, err := s.scanInvocation(0)
		if err != nil {
			return err
		}
		tag.content = content
	}
	if (tag.kind == tokenOpen || tag.kind == tokenElse) && s.isAtParameters() {
		parameters, err := s.scanParameters()
		if err != nil {
			return err
		}
		tag.parameters = parameters
	}
	if isTriple && (s.hasPrefix("}}") && !s.hasPrefix("}}}") || !s.consume("}")) {
		return s.newSyntaxError("}}}")
	}
	tag.trimAfter = s.consume("~")
	if !s.consume("}}") {
		return s.newSyntaxError("}}")
	}
	return nil
}

// findUnsupportedFeature names the Handlebars feature that the tag starts, if the dialect lacks it.
func (s *scanner) findUnsupportedFeature() string {
	switch {
	case s.hasPrefix("{{"):
		return "raw blocks"
	case s.hasPrefix("#>"):
		return "partial blocks"
	case s.hasPrefix("#*"), s.hasPrefix("*"):
		return "decorators and inline partials"
	case s.hasPrefix("^"):
		rest := strings.TrimLeftFunc(s.text[s.offset+1:], isSpace)
		if !strings.HasPrefix(rest, "}}") && !strings.HasPrefix(rest, "~}}") {
			return "inverted sections (use {{#unless}})"
		}
	}
	return ""
}

func (s *scanner) scanTagKind() tokenKind {
	switch {
	case s.consume(">"):
		return tokenPartial
	case s.consume("#"):
		return tokenOpen
	case s.consume("/"):
		return tokenClose
	case s.consume("^"):
		return tokenElse
	case s.consume("&"):
		return tokenOutput
	}
	s.skipSpace()
	if s.peekIdentifier() == "else" {
		s.offset += len("else")
		return tokenElse
	}
	return tokenOutput
}

func (s *scanner) isAtParameters() bool {
	rest, found := strings.CutPrefix(s.text[s.offset:], "as")
	if !found {
		return false
	}
	trimmed := strings.TrimLeftFunc(rest, isSpace)
	return len(trimmed) < len(rest) && strings.HasPrefix(trimmed, "|")
}

// scanParameters reads "as |item index|".
func (s *scanner) scanParameters() ([]string, error) {
	s.offset += strings.IndexByte(s.text[s.offset:], '|') + 1
	var names []string
	for {
		s.skipSpace()
		if len(names) > 0 && s.consume("|") {
			s.skipSpace()
			return names, nil
		}
		name := s.peekIdentifier()
		if name == "" {
			return nil, s.newSyntaxError("a block parameter name or a closing |")
		}
		s.offset += len(name)
		names = append(names, name)
		if err := s.countElement(); err != nil {
			return nil, err
		}
	}
}

func (s *scanner) countElement() error {
	s.elementCount++
	if s.elementCount > MaxElementCount {
		return s.template.newElementCountError(s.tagStart)
	}
	return nil
}

func (s *scanner) isAtTagEnd() bool {
	return s.hasPrefix("}") || s.hasPrefix("~")
}

func (s *scanner) hasPrefix(prefix string) bool {
	return strings.HasPrefix(s.text[s.offset:], prefix)
}

// consume advances past prefix if the remaining text starts with it.
func (s *scanner) consume(prefix string) bool {
	if !s.hasPrefix(prefix) {
		return false
	}
	s.offset += len(prefix)
	return true
}

func (s *scanner) skipSpace() {
	s.offset = len(s.text) - len(strings.TrimLeftFunc(s.text[s.offset:], isSpace))
}

// isSpace is JavaScript's \s, which defines white space in Handlebars.
func isSpace(character rune) bool {
	return character == '\uFEFF' || character != '\u0085' && unicode.IsSpace(character)
}

// newSyntaxError reports the tag that is being scanned, from its start to the unexpected character.
func (s *scanner) newSyntaxError(expected string) error {
	const hint = `write \{{ for literal braces`
	r := newRange(s.tagStart, s.offset)
	for _, character := range s.text[s.offset:] {
		return s.template.newError(r, "invalid tag: expected %s, found %q (%s)", expected, string(character), hint)
	}
	return s.template.newError(r, "unclosed tag: expected %s (%s)", expected, hint)
}
