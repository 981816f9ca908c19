package template

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// invocation is "head argument… key=value…". The parser decides whether head names a
// helper, a partial or a value.
type invocation struct {
	frontmatter.Range
	head      Expression
	arguments []Expression
	options   []Option
}

func (i *invocation) hasOperands() bool {
	return len(i.arguments) > 0 || len(i.options) > 0
}

// scanInvocation also consumes trailing white space. depth counts enclosing subexpressions.
func (s *scanner) scanInvocation(depth int) (*invocation, error) {
	head, err := s.scanExpression(depth)
	if err != nil {
		return nil, err
	}
	result := &invocation{Range: head.GetRange(), head: head}
	for {
		result.End = s.offset
		s.skipSpace()
		if s.offset == len(s.text) || s.isAtTagEnd() || s.hasPrefix(")") || s.isAtParameters() {
			return result, nil
		}
		if err := s.countElement(); err != nil {
			return nil, err
		}
		key, isOption := s.scanOptionKey()
		if !isOption && len(result.options) > 0 {
			return nil, s.newSyntaxError("key=value")
		}
		operand, err := s.scanExpression(depth)
		if err != nil {
			return nil, err
		}
		if isOption {
			result.options = append(result.options, Option{Key: key, Value: operand})
		} else {
			result.arguments = append(result.arguments, operand)
		}
	}
}

// scanOptionKey consumes "key=" if that is next.
func (s *scanner) scanOptionKey() (key string, found bool) {
	start := s.offset
	key, found = s.scanSegment()
	s.skipSpace()
	if !found || !s.consume("=") {
		s.offset = start
		return "", false
	}
	s.skipSpace()
	return key, true
}

func (s *scanner) scanExpression(depth int) (Expression, error) {
	switch {
	case s.hasPrefix("("):
		return s.scanSubexpression(depth + 1)
	case s.hasPrefix(`"`), s.hasPrefix("'"):
		return s.scanString()
	}
	if literal := s.scanUnquotedLiteral(); literal != nil {
		return literal, nil
	}
	return s.scanPath()
}

func (s *scanner) scanSubexpression(depth int) (Expression, error) {
	start := s.offset
	if depth > MaxNestingDepth {
		return nil, s.template.newError(newRange(start, start+1), "subexpressions exceed the nesting limit of %d", MaxNestingDepth)
	}
	s.offset++
	s.skipSpace()
	content, err := s.scanInvocation(depth)
	if err != nil {
		return nil, err
	}
	if !s.consume(")") {
		return nil, s.newSyntaxError(")")
	}
	call := s.template.newCall(content)
	call.Range = newRange(start, s.offset)
	return call, nil
}

func (s *scanner) scanString() (Expression, error) {
	start := s.offset
	quote := s.text[start : start+1]
	text, closed := s.scanDelimited(quote)
	if !closed {
		return nil, s.template.newError(newRange(start, start+1), "unclosed string: expected a closing %s", quote)
	}
	return &Literal{Range: newRange(start, s.offset), Value: frontmatter.NewString(text)}, nil
}

// scanDelimited reads from an opening delimiter to closer, which a backslash escapes.
func (s *scanner) scanDelimited(closer string) (content string, closed bool) {
	start := s.offset + 1
	for end := start; ; end++ {
		index := strings.Index(s.text[end:], closer)
		if index < 0 {
			return "", false
		}
		end += index
		if s.text[end-1] != '\\' {
			s.offset = end + 1
			return strings.ReplaceAll(s.text[start:end], `\`+closer, closer), true
		}
	}
}

// scanUnquotedLiteral consumes a number, boolean, null or undefined if that is next.
func (s *scanner) scanUnquotedLiteral() *Literal {
	word := s.text[s.offset:]
	if length := strings.IndexFunc(word, isLiteralTerminator); length >= 0 {
		word = word[:length]
	}
	var value *frontmatter.Value
	switch {
	case word == "undefined":
	case word == "null":
		value = &frontmatter.Value{Kind: frontmatter.Null}
	case word == "true", word == "false":
		value = newBoolean(word == "true")
	case isDecimalNumber(word):
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil
		}
		value = &frontmatter.Value{Kind: frontmatter.Number, Text: strconv.FormatFloat(number, 'f', -1, 64)}
	default:
		return nil
	}
	s.offset += len(word)
	return &Literal{Range: newRange(s.offset-len(word), s.offset), Value: value}
}

// isLiteralTerminator includes every character that starts another operand, so that
// scanning a tag of adjacent operands stays linear.
func isLiteralTerminator(character rune) bool {
	return character != '.' && character != '/' && !isIdentifierCharacter(character)
}

func isDecimalNumber(word string) bool {
	integer, fraction, hasFraction := strings.Cut(strings.TrimPrefix(word, "-"), ".")
	return isDigitSequence(integer) && (!hasFraction || isDigitSequence(fraction))
}

func isDigitSequence(text string) bool {
	for index := range len(text) {
		if text[index] < '0' || text[index] > '9' {
			return false
		}
	}
	return text != ""
}

func (s *scanner) scanPath() (Expression, error) {
	path := &Path{}
	path.Start = s.offset
	isData := s.consume("@")
	path.Bare = !isData
	for {
		if keyword := s.peekPathKeyword(); keyword != "" && len(path.Segments) == 0 {
			s.offset += len(keyword)
			path.Bare = false
			if keyword == ".." {
				path.Depth++
			}
		} else {
			segment, found := s.scanSegment()
			if !found {
				return nil, s.newSyntaxError("a name")
			}
			path.Segments = append(path.Segments, segment)
		}
		if !s.consume(".") && !s.consume("/") {
			break
		}
	}
	path.End = s.offset
	if isData {
		return path, s.resolveDataPath(path)
	}
	return path, nil
}

// peekPathKeyword returns "..", "." or "this" if that is next.
func (s *scanner) peekPathKeyword() string {
	switch {
	case s.hasPrefix(".."):
		return ".."
	case s.hasPrefix("."):
		next, _ := utf8.DecodeRuneInString(s.text[s.offset+1:])
		if !isIdentifierCharacter(next) {
			return "."
		}
	case s.peekIdentifier() == "this":
		return "this"
	}
	return ""
}

// resolveDataPath moves the first segment of an @name path into its Origin.
func (s *scanner) resolveDataPath(path *Path) error {
	name := ""
	if len(path.Segments) > 0 {
		name = path.Segments[0]
		path.Segments = path.Segments[1:]
	}
	switch name {
	case "root":
		path.Origin = OriginRoot
	case "index":
		path.Origin = OriginIndex
	case "key":
		path.Origin = OriginKey
	case "first":
		path.Origin = OriginFirst
	case "last":
		path.Origin = OriginLast
	default:
		return s.template.wrapError(path.Range, ErrUnknownDataVariable,
			"unknown variable @%s: expected @root, @index, @key, @first or @last", truncateText(name))
	}
	return nil
}

// scanSegment consumes an identifier or a [literal segment].
func (s *scanner) scanSegment() (segment string, found bool) {
	if s.hasPrefix("[") {
		return s.scanDelimited("]")
	}
	segment = s.peekIdentifier()
	s.offset += len(segment)
	return segment, segment != ""
}

func (s *scanner) peekIdentifier() string {
	rest := s.text[s.offset:]
	for length, character := range rest {
		if !isIdentifierCharacter(character) {
			return rest[:length]
		}
	}
	return rest
}

func isIdentifierCharacter(character rune) bool {
	switch character {
	case '!', '"', '#', '%', '&', '\'', '(', ')', '*', '+', ',', '.', '/', ';', '<', '=', '>', '@', '[', '\\', ']', '^', '`', '{', '|', '}', '~':
		return false
	}
	return !isSpace(character)
}
