package frontmatter

import (
	"strings"
	"sync"
)

// ParseYAML parses a YAML file of one document. An empty document is a Null value.
// An error is a [*Diagnostic].
func ParseYAML(file []byte) (*Value, error) { return parseYAML(string(Decode(file)), 1) }

// yamlParser builds values from tokens. The tree builder of goccy/go-yaml is not used:
// it takes quadratic memory on long mappings and attaches empty list items to the wrong parent.
type yamlParser struct {
	tokens     []token
	index      int // of the current token
	depth      int
	valuePool  []Value // unused values of one allocation
	fieldStack []Field // the entries of the open mappings
	anchors    anchorTable
}

var yamlParserPool = sync.Pool{New: func() any { return new(yamlParser) }}

// parseYAML parses source, which starts on firstLine.
func parseYAML(source string, firstLine int) (*Value, error) {
	return parseYAMLWithAnchors(source, firstLine, &anchorTable{})
}

// parseYAMLWithAnchors is like parseYAML, but resolves aliases in anchors and adds to it.
func parseYAMLWithAnchors(source string, firstLine int, anchors *anchorTable) (*Value, error) {
	source = normalizeLineBreaks(source)
	if err := validateUTF8(source, firstLine); err != nil {
		return nil, err
	}
	parser := yamlParserPool.Get().(*yamlParser)
	defer yamlParserPool.Put(parser)
	*parser = yamlParser{
		tokens:     appendTokens(parser.tokens[:0], source, firstLine),
		fieldStack: parser.fieldStack[:0],
		anchors:    *anchors,
	}
	value, err := parser.parseDocument()
	*anchors = parser.anchors
	return value, err
}

func normalizeLineBreaks(source string) string {
	if strings.IndexByte(source, '\r') < 0 {
		return source
	}
	return strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
}

func (p *yamlParser) parseDocument() (*Value, error) {
	p.acceptToken(documentMarkerToken)
	value, err := p.parseBlockNode(0, false)
	if err != nil {
		return nil, err
	}
	for p.acceptToken(documentMarkerToken) {
		if next := p.peekToken(); next.kind != endToken {
			return nil, newError(next.Pos, "a second YAML document starts here: keep one")
		}
	}
	if p.peekToken().kind != endToken {
		return nil, p.newUnexpectedTokenError()
	}
	return value, nil
}

func (p *yamlParser) peekToken() *token { return &p.tokens[p.index] }

func (p *yamlParser) getPreviousToken() *token { return &p.tokens[max(p.index-1, 0)] }

// acceptToken consumes the current token if it is of the given kind.
func (p *yamlParser) acceptToken(kind tokenKind) bool {
	if p.tokens[p.index].kind != kind {
		return false
	}
	p.index++
	return true
}

func (p *yamlParser) newValue(kind Kind, position Pos, text string) *Value {
	if len(p.valuePool) == 0 {
		p.valuePool = make([]Value, p.estimateValueCount())
	}
	value := &p.valuePool[0]
	p.valuePool = p.valuePool[1:]
	value.Kind = kind
	value.Pos = position
	value.Text = text
	p.anchors.expandedSize += nodeSize + len(text)
	return value
}

// estimateValueCount counts the upcoming tokens that introduce a value.
func (p *yamlParser) estimateValueCount() int {
	const maxLookahead = 256
	count := 1
	for index := p.index; index < min(p.index+maxLookahead, len(p.tokens)); index++ {
		switch p.tokens[index].kind {
		case ':', '-', ',', '[':
			count++
		}
	}
	return count
}

// newImplicitNull returns the value of an omitted node.
func (p *yamlParser) newImplicitNull() *Value {
	return p.newValue(Null, p.getPreviousToken().Pos, "")
}

// newUnexpectedTokenError explains why the current token is invalid where it is.
func (p *yamlParser) newUnexpectedTokenError() error {
	current := p.peekToken()
	previous := p.getPreviousToken()
	switch {
	case !current.startsLine && (previous.kind == ']' || previous.kind == '}'):
		return newError(current.Pos, "text follows the closing %c: a value that starts with [ or { is read as a list or mapping; %s",
			previous.kind, quoteHint)
	case current.kind == invalidToken:
		return newError(current.Pos, "%s", current.text)
	case current.followsTab:
		return newError(current.Pos, tabIndentationMessage)
	case current.startsLine && current.Col == 1 && current.kind == plainToken:
		return newError(current.Pos, "expected `key: value` here: indent a line that continues a value, and put a space after a key's colon")
	case current.startsLine:
		return newError(current.Pos, "this line is not aligned with the lines above: check its indentation, or %s", quoteHint)
	case previous.kind == '"' || previous.kind == '\'':
		return newError(current.Pos, "text follows the closing quote: %s, and escape the quotes inside it", quoteHint)
	case current.kind == ':':
		return newError(previous.Pos, colonInValueMessage)
	}
	return newError(current.Pos, "unexpected %.20q: %s", current.text, quoteHint)
}

// isAtKey reports whether a block mapping entry starts at the current token.
func (p *yamlParser) isAtKey() bool {
	const maxPropertyCount = 2 // an anchor and a tag
	index := p.index
	if p.tokens[index].kind == '?' {
		return true
	}
	for index < p.index+maxPropertyCount && p.tokens[index].isProperty() {
		index++
	}
	switch p.tokens[index].kind {
	case plainToken, '"', '\'', '*':
		next := &p.tokens[index+1]
		return next.kind == ':' && next.Line == p.peekToken().Line
	}
	return false
}

// parseBlockNode parses the value of the key (if afterKey) or dash at parentColumn.
func (p *yamlParser) parseBlockNode(parentColumn int, afterKey bool) (*Value, error) {
	current := p.peekToken()
	// The dashes of a key's list may be in the column of the key.
	isInsideParent := current.Col > parentColumn || current.Col == parentColumn && current.kind == '-' && afterKey
	if current.kind == documentMarkerToken || current.startsLine && !isInsideParent {
		return p.newImplicitNull(), nil
	}
	allowsCollection := current.startsLine || !afterKey
	startsList := allowsCollection && current.kind == '-'
	startsMapping := allowsCollection && p.isAtKey()
	switch {
	case current.followsTab && (startsList || startsMapping || current.spaceCount < parentColumn):
		// A tab may separate a value from sufficient indentation, but is never indentation itself.
		return nil, p.newUnexpectedTokenError()
	case startsList:
		return p.parseCollection(List, p.parseBlockItems)
	case startsMapping:
		return p.parseMapping(p.parseBlockEntries)
	case current.isProperty():
		return p.parseWithProperty(func() (*Value, error) { return p.parseBlockNode(parentColumn, afterKey) })
	}
	return p.parseInlineNode(parentColumn)
}

// parseInlineNode parses a scalar, an alias or a flow collection.
func (p *yamlParser) parseInlineNode(parentColumn int) (*Value, error) {
	current := p.peekToken()
	switch current.kind {
	case '&', '!':
		return p.parseWithProperty(func() (*Value, error) {
			if next := p.peekToken(); next.kind == ':' || next.endsFlowEntry() {
				return p.newImplicitNull(), nil
			}
			return p.parseInlineNode(parentColumn)
		})
	case '*':
		return p.parseAlias()
	case '[':
		return p.parseCollection(List, p.parseFlowItems)
	case '{':
		return p.parseMapping(p.parseFlowEntries)
	case plainToken, blockScalarToken, '"', '\'':
		text, err := decodeScalarToken(current, parentColumn)
		if err != nil {
			return nil, err
		}
		kind := String
		if current.kind == plainToken {
			kind = Resolve(text)
		}
		p.index++
		return p.newValue(kind, current.Pos, text), nil
	}
	return nil, p.newUnexpectedTokenError()
}

// parseCollection calls parseMembers on a new list or object, and enforces [MaxDepth].
func (p *yamlParser) parseCollection(kind Kind, parseMembers func(*Value) error) (*Value, error) {
	collection := p.newValue(kind, p.peekToken().Pos, "")
	if p.depth == MaxDepth {
		return nil, newDepthError(collection.Pos)
	}
	p.depth++
	p.anchors.maxDepth = max(p.anchors.maxDepth, p.depth)
	if err := parseMembers(collection); err != nil {
		return nil, err
	}
	p.depth--
	return collection, nil
}

func (p *yamlParser) parseBlockItems(list *Value) error {
	for {
		dash := p.peekToken()
		if dash.kind != '-' || dash.Col != list.Col || dash.followsTab {
			return nil
		}
		p.index++
		item, err := p.parseBlockNode(list.Col, false)
		if err != nil {
			return err
		}
		list.Items = append(list.Items, item)
	}
}

func (p *yamlParser) parseFlowItems(list *Value) error {
	return p.parseFlowMembers(']', func() error {
		item, err := p.parseInlineNode(0)
		if err != nil {
			return err
		}
		if p.peekToken().kind == ':' { // a mapping of one pair
			key := item
			item, err = p.parseMapping(func(mapping *mappingBuilder) error { return p.parseFlowValue(mapping, key) })
			if err != nil {
				return err
			}
		}
		list.Items = append(list.Items, item)
		return nil
	})
}

// parseFlowMembers calls parseMember on each comma-separated member between the current bracket and closer.
func (p *yamlParser) parseFlowMembers(closer tokenKind, parseMember func() error) error {
	opener := p.peekToken()
	p.index++
	for !p.acceptToken(closer) {
		if p.peekToken().kind != endToken {
			if err := parseMember(); err != nil {
				return err
			}
		}
		if !p.acceptToken(',') && p.peekToken().kind != closer {
			return newError(opener.Pos, "the %c here is not closed by %c, or lacks a comma: if the value is a string, %s",
				opener.kind, closer, quoteHint)
		}
	}
	return nil
}
