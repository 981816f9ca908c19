package frontmatter

// An alias shares its anchor's value, but each use has a cost for a caller that traverses or encodes
// the result. The size of a value is nodeSize plus its text, and aliases may add maxAliasedSize.
const (
	nodeSize       = 32
	maxAliasedSize = 4 << 20
)

// anchorTable holds the anchors of a document, and measures the document with its aliases expanded.
type anchorTable struct {
	byName       map[string]anchor
	expandedSize int // of all parsed values
	aliasedSize  int // the part of expandedSize that aliases added
	maxDepth     int // since the start of the innermost open anchor
}

type anchor struct {
	value  *Value
	size   int
	height int // levels of nesting
}

// parseWithProperty consumes the current anchor or tag, and applies it to the result of parseNode.
func (p *yamlParser) parseWithProperty(parseNode func() (*Value, error)) (*Value, error) {
	// A mapping and its first key may each have an anchor and a tag. This also limits the recursion.
	const maxConsecutiveCount = 4
	for index := p.index - 1; index >= 0 && p.tokens[index].isProperty(); index-- {
		if p.index-index >= maxConsecutiveCount {
			return nil, p.newUnexpectedTokenError()
		}
	}
	property := p.peekToken()
	p.index++
	if property.kind == '&' {
		return p.parseAnchoredNode(property, parseNode)
	}
	value, err := parseNode()
	if err != nil {
		return nil, err
	}
	return applyTag(property, value)
}

func (p *yamlParser) parseAnchoredNode(property *token, parseNode func() (*Value, error)) (*Value, error) {
	name := property.text[1:]
	if name == "" {
		return nil, newError(property.Pos, "a value cannot start with &: %s", quoteHint)
	}
	table := &p.anchors
	sizeBefore := table.expandedSize
	outerMaxDepth := table.maxDepth
	table.maxDepth = p.depth
	delete(table.byName, name) // an alias inside the node would be a cycle

	value, err := parseNode()
	if err != nil {
		return nil, err
	}
	if table.byName == nil {
		table.byName = map[string]anchor{}
	}
	table.byName[name] = anchor{value: value, size: table.expandedSize - sizeBefore, height: table.maxDepth - p.depth}
	table.maxDepth = max(table.maxDepth, outerMaxDepth)
	return value, nil
}

func (p *yamlParser) parseAlias() (*Value, error) {
	alias := p.peekToken()
	table := &p.anchors
	target, found := table.byName[alias.text[1:]]
	if !found {
		return nil, newError(alias.Pos, "%.40s refers to no complete anchor: if the value is a string that starts with *, %s", alias.text, quoteHint)
	}
	p.index++
	table.expandedSize += target.size
	table.aliasedSize += target.size
	if table.aliasedSize > maxAliasedSize {
		return nil, newLimitError(alias.Pos, "aliases expand past the limit of %d MiB", maxAliasedSize>>20)
	}
	table.maxDepth = max(table.maxDepth, p.depth+target.height)
	if table.maxDepth > MaxDepth {
		return nil, newDepthError(alias.Pos)
	}
	return target.value, nil
}
