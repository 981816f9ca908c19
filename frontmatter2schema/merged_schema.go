package frontmatter2schema

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxMergedSchemaCount bounds the combinations of subschemas, which allOf can multiply.
const maxMergedSchemaCount = 100_000

// mergedSchema is what mapping and templates use of a subschema, with $ref and allOf
// merged in. A nil *mergedSchema has no constraints.
type mergedSchema struct {
	sources       []*Value // the merged subschemas, before following $ref and allOf
	filePath      string   // of the first source
	types         []string
	allowedValues []*Value // enum or const
	defaultValue  *Value

	properties           []property
	propertyIndexes      map[string]int
	aliases              map[string]bool // the x-map-from names of properties
	patternProperties    []patternProperty
	additionalProperties *mergedSchema
	isClosed             bool // additionalProperties is false

	prefixItems        []*mergedSchema
	items              *mergedSchema
	hasUniqueItems     bool
	hasListConstraints bool // a tuple, or one of listKeywords

	alternatives [][]*mergedSchema  // the branches of each anyOf and oneOf
	validator    *jsonschema.Schema // set only in such a branch

	directives
}

type property struct {
	name string
	*mergedSchema
}

type patternProperty struct {
	pattern pattern
	schema  *mergedSchema
}

func (s *mergedSchema) getProperty(name string) *mergedSchema {
	if s == nil {
		return nil
	}
	index, isDeclared := s.propertyIndexes[name]
	if !isDeclared {
		return nil
	}
	return s.properties[index].mergedSchema
}

func (s *mergedSchema) getItem(index int) *mergedSchema {
	switch {
	case s == nil:
		return nil
	case index < len(s.prefixItems):
		return s.prefixItems[index]
	}
	return s.items
}

// getChild returns the schema at a key or list index.
func (s *mergedSchema) getChild(segment pathSegment) *mergedSchema {
	child := s.getProperty(segment.name)
	index, isIndex := segment.parseIndex()
	if child == nil && isIndex {
		return s.getItem(index)
	}
	return child
}

// allowsType reports whether s has no type keyword or lists typeName.
func (s *mergedSchema) allowsType(typeName string) bool {
	return s == nil || len(s.types) == 0 || slices.Contains(s.types, typeName)
}

func (s *mergedSchema) describesObject() bool {
	return len(s.properties) > 0 || len(s.patternProperties) > 0 || s.additionalProperties != nil || s.isClosed
}

// mergeSchemas returns the conjunction of sources, or nil if there are none. Equal
// arguments give the same pointer, which ends the recursion in a recursive schema.
func (l *loader) mergeSchemas(sources ...*Value) *mergedSchema {
	if len(sources) == 0 {
		return nil
	}
	var cacheKey strings.Builder
	for _, source := range sources {
		cacheKey.WriteString(l.locations[source].formatURL() + " ")
	}
	if cached := l.mergedSchemas[cacheKey.String()]; cached != nil {
		return cached
	}
	merged := &mergedSchema{
		sources:         sources,
		filePath:        l.getFilePath(sources[0]),
		propertyIndexes: map[string]int{},
		aliases:         map[string]bool{},
	}
	l.mergedSchemas[cacheKey.String()] = merged
	if len(l.mergedSchemas) > maxMergedSchemaCount {
		root := l.getRoot()
		l.reportError(root, root.Pos, "the schema exceeds the limit of %d distinct subschemas", maxMergedSchemaCount)
		return merged
	}
	var subschemas []*Value
	for _, source := range sources {
		subschemas = l.appendInPlaceSubschemas(subschemas, source, nil)
	}
	// These come first, since a recursive property reads its own x-map-from.
	l.mergeLocalKeywords(merged, subschemas)
	l.mergeProperties(merged, subschemas)
	l.mergeUndeclaredProperties(merged, subschemas)
	l.mergeItems(merged, subschemas)
	l.mergeAlternatives(merged, subschemas)
	l.validateDirectives(merged)
	return merged
}

// getKeyword returns nil for a sibling of $ref in a draft that ignores those. Directives
// always apply, and so do the keywords that lead to one or describe the part's documents.
func (l *loader) getKeyword(schema *Value, name string) *Value {
	value := schema.Get(name)
	if value == nil || !l.locations[schema].resource.dialect.ignoresSiblings(schema) {
		return value
	}
	if name == "properties" && containsDirective(value) || name == "items" && schema.Get("x-frontmatter-part").IsTrue() {
		return value
	}
	return nil
}

// appendInPlaceSubschemas appends schema and all that it includes by $ref and allOf.
func (l *loader) appendInPlaceSubschemas(subschemas []*Value, schema *Value, ancestors []*Value) []*Value {
	if slices.Contains(ancestors, schema) {
		l.reportError(schema, schema.Pos, "%s", referenceCycleMessage)
		return subschemas
	}
	if slices.Contains(subschemas, schema) {
		return subschemas
	}
	subschemas = append(subschemas, schema)
	ancestors = append(ancestors, schema)
	if target := l.targets[schema]; target != nil {
		subschemas = l.appendInPlaceSubschemas(subschemas, target, ancestors)
	}
	for _, member := range l.getKeyword(schema, "allOf").Elements() {
		subschemas = l.appendInPlaceSubschemas(subschemas, member, ancestors)
	}
	return subschemas
}

// mergeLocalKeywords merges the keywords that have no subschema. The first subschema
// that has one takes precedence.
func (l *loader) mergeLocalKeywords(merged *mergedSchema, subschemas []*Value) {
	for _, schema := range slices.Backward(subschemas) {
		if types := l.getKeyword(schema, "type"); types != nil {
			merged.types = types.Strings()
		}
		// A default is an annotation, so it also applies beside $ref.
		if defaultValue := schema.Get("default"); defaultValue != nil {
			merged.defaultValue = defaultValue
		}
		if enum := l.getKeyword(schema, "enum"); enum != nil {
			merged.allowedValues = enum.Items
		}
		if constant := l.getKeyword(schema, "const"); constant != nil {
			merged.allowedValues = []*Value{constant}
		}
		if l.getKeyword(schema, "uniqueItems").IsTrue() {
			merged.hasUniqueItems = true
		}
		hasKeyword := func(name string) bool { return l.getKeyword(schema, name) != nil }
		if slices.ContainsFunc(listKeywords, hasKeyword) || l.getKeyword(schema, "items").Is(frontmatter.List) {
			merged.hasListConstraints = true
		}
		l.readDirectives(&merged.directives, schema)
	}
}

func (l *loader) mergeProperties(merged *mergedSchema, subschemas []*Value) {
	sourcesByName := map[string][]*Value{}
	for _, schema := range subschemas {
		for _, field := range l.getKeyword(schema, "properties").Entries() {
			if sourcesByName[field.Key] == nil {
				merged.propertyIndexes[field.Key] = len(merged.properties)
				merged.properties = append(merged.properties, property{name: field.Key})
			}
			sourcesByName[field.Key] = append(sourcesByName[field.Key], field.Value)
		}
	}
	for index := range merged.properties {
		declared := &merged.properties[index]
		declared.mergedSchema = l.mergeSchemas(sourcesByName[declared.name]...)
		for _, alias := range declared.mapFrom {
			merged.aliases[alias] = true
		}
	}
}

func (l *loader) mergeUndeclaredProperties(merged *mergedSchema, subschemas []*Value) {
	var additionalSources []*Value
	for _, schema := range subschemas {
		for _, field := range l.getKeyword(schema, "patternProperties").Entries() {
			compiled, err := compilePattern(field.Key)
			if err != nil {
				continue // compiling the validator reports it
			}
			merged.patternProperties = append(merged.patternProperties, patternProperty{compiled, l.mergeSchemas(field.Value)})
		}
		additional := l.getKeyword(schema, "additionalProperties")
		if additional.Is(frontmatter.Object) {
			additionalSources = append(additionalSources, additional)
		} else if additional != nil && !additional.IsTrue() {
			merged.isClosed = true
		}
	}
	merged.additionalProperties = l.mergeSchemas(additionalSources...)
}

func (l *loader) mergeItems(merged *mergedSchema, subschemas []*Value) {
	var itemSources []*Value
	for _, schema := range subschemas {
		prefixItems := l.getKeyword(schema, "prefixItems")
		items := l.getKeyword(schema, "items")
		if items.Is(frontmatter.List) {
			prefixItems = items
		} else if items != nil {
			itemSources = append(itemSources, items)
		}
		if merged.prefixItems != nil {
			continue
		}
		for _, source := range prefixItems.Elements() {
			merged.prefixItems = append(merged.prefixItems, l.mergeSchemas(source))
		}
	}
	merged.items = l.mergeSchemas(itemSources...)
}

func (l *loader) mergeAlternatives(merged *mergedSchema, subschemas []*Value) {
	for _, schema := range subschemas {
		for _, keyword := range []string{"anyOf", "oneOf"} {
			var branches []*mergedSchema
			for _, source := range l.getKeyword(schema, keyword).Elements() {
				branches = append(branches, l.mergeSchemas(source))
			}
			if len(branches) > 0 {
				merged.alternatives = append(merged.alternatives, branches)
				l.branches = append(l.branches, branches...)
			}
		}
	}
}
