package frontmatter

import (
	"slices"
	"strings"
)

const mergeKey = "<<"

// mappingBuilder is an open mapping, whose entries are on the parser's fieldStack from stackOffset on.
type mappingBuilder struct {
	stackOffset  int
	keys         keySet
	mergeSources []*Value // the objects that the merge key names
	mergeIndex   int      // the index of the merge key among the entries
}

// parseMapping returns the object of the entries that parseEntries adds.
func (p *yamlParser) parseMapping(parseEntries func(*mappingBuilder) error) (*Value, error) {
	return p.parseCollection(Object, func(object *Value) error {
		mapping := mappingBuilder{stackOffset: len(p.fieldStack)}
		if err := parseEntries(&mapping); err != nil {
			return err
		}
		object.Fields = mapping.mergeFields(p.fieldStack[mapping.stackOffset:])
		p.fieldStack = p.fieldStack[:mapping.stackOffset]
		return nil
	})
}

// mergeFields returns a copy of ownFields with the merged fields at the index of the merge key.
func (m *mappingBuilder) mergeFields(ownFields []Field) []Field {
	fields := slices.Clone(ownFields)
	for _, source := range m.mergeSources {
		for _, field := range source.Fields {
			if m.keys.insert(field.Key, fields) {
				fields = append(fields, field)
			}
		}
	}
	mergedFields := fields[len(ownFields):]
	if len(mergedFields) == 0 {
		return fields
	}
	return slices.Concat(ownFields[:m.mergeIndex], mergedFields, ownFields[m.mergeIndex:])
}

func (p *yamlParser) parseBlockEntries(mapping *mappingBuilder) error {
	column := p.peekToken().Col
	for {
		if err := p.parseBlockEntry(mapping, column); err != nil {
			return err
		}
		next := p.peekToken()
		if !next.startsLine || next.Col != column || next.followsTab || !p.isAtKey() {
			return nil
		}
	}
}

func (p *yamlParser) parseBlockEntry(mapping *mappingBuilder, column int) error {
	isExplicitKey := p.acceptToken('?')
	key, err := p.parseBlockKey(column)
	if err != nil {
		return err
	}
	isMerge := p.getPreviousToken().text == mergeKey
	if !p.acceptToken(':') {
		return p.addEntry(mapping, &key, p.newImplicitNull(), isMerge)
	}
	value, err := p.parseBlockNode(column, !isExplicitKey)
	if err != nil {
		return err
	}
	return p.addEntry(mapping, &key, value, isMerge)
}

// parseBlockKey returns the key by value, so that the usual one-line plain key allocates nothing.
func (p *yamlParser) parseBlockKey(column int) (Value, error) {
	current := p.peekToken()
	if current.kind == plainToken && !strings.Contains(current.text, "\n") {
		p.index++
		p.anchors.expandedSize += nodeSize + len(current.text)
		return Value{Kind: String, Pos: current.Pos, Text: current.text}, nil
	}
	key, err := p.parseInlineNode(column)
	if err != nil {
		return Value{}, err
	}
	return *key, nil
}

func (p *yamlParser) parseFlowEntries(mapping *mappingBuilder) error {
	return p.parseFlowMembers('}', func() error {
		p.acceptToken('?')
		key, err := p.parseInlineNode(0)
		if err != nil {
			return err
		}
		return p.parseFlowValue(mapping, key)
	})
}

// parseFlowValue parses the optional ": value" after key, and adds the entry to mapping.
func (p *yamlParser) parseFlowValue(mapping *mappingBuilder, key *Value) error {
	isMerge := p.getPreviousToken().text == mergeKey
	hasColon := p.acceptToken(':')
	if !hasColon || p.peekToken().endsFlowEntry() {
		return p.addEntry(mapping, key, p.newImplicitNull(), isMerge)
	}
	value, err := p.parseInlineNode(0)
	if err != nil {
		return err
	}
	return p.addEntry(mapping, key, value, isMerge)
}

func (p *yamlParser) addEntry(mapping *mappingBuilder, key, value *Value, isMerge bool) error {
	if key.Kind == List || key.Kind == Object {
		return newError(key.Pos, "a key must be a string, not %s: if the value is a string that starts with {, %s", key.Kind.Describe(), quoteHint)
	}
	ownFields := p.fieldStack[mapping.stackOffset:]
	if isMerge {
		for _, source := range value.Elements() {
			if source.Kind != Object {
				return newError(value.Pos, "the value of << must be a mapping or a list of mappings")
			}
			mapping.mergeSources = append(mapping.mergeSources, source)
		}
		mapping.mergeIndex = len(ownFields)
		return nil
	}
	field := Field{Key: key.Text, Pos: key.Pos, Value: value}
	if !mapping.keys.insert(field.Key, ownFields) {
		return newDuplicateKeyError(field)
	}
	p.fieldStack = append(p.fieldStack, field)
	return nil
}
