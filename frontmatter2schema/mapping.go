package frontmatter2schema

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// schemaMapper does step 1: it maps a document's keys and types to the schema.
// Values that need no change are shared with the input.
type schemaMapper struct {
	filePath string
	path     valuePath // of the value that is being mapped
	options  *Options
	problems Problems

	activeBranches []activeBranch
	wrappedValue   *Value // the last value that was converted to a list of one
}

func newSchemaMapper(filePath string, options *Options) *schemaMapper {
	return &schemaMapper{filePath: filePath, options: options, path: make(valuePath, 0, 4)}
}

func (m *schemaMapper) mapValue(value *Value, schema *mergedSchema) *Value {
	if schema == nil {
		return value
	}
	value = m.convertType(value, schema)
	switch {
	case value.Kind == frontmatter.Object && schema.describesObject():
		value = m.mapObject(value, schema)
	case value.Kind == frontmatter.List:
		value = m.mapList(value, schema)
	}
	return m.mapAlternatives(value, schema)
}

func (m *schemaMapper) convertType(value *Value, schema *mergedSchema) *Value {
	converted := convertValue(value, schema.types)
	isWrapped := len(converted.Items) == 1 && converted.Items[0] == value
	if !isWrapped {
		return convertToAllowedString(converted, schema.allowedValues)
	}
	// An array schema that is its own items would wrap a value endlessly, and with
	// several such branches in exponentially many ways.
	if len(m.path) >= frontmatter.MaxDepth || len(m.activeBranches) > 0 && m.wrappedValue == value {
		return value
	}
	m.wrappedValue = value
	return converted
}

func (m *schemaMapper) mapChild(segment pathSegment, value *Value, schema *mergedSchema) *Value {
	m.path = append(m.path, segment)
	mapped := m.mapValue(value, schema)
	m.path = m.path[:len(m.path)-1]
	return mapped
}

func (m *schemaMapper) mapList(list *Value, schema *mergedSchema) *Value {
	result := list
	for index, item := range list.Items {
		mapped := m.mapChild(newIndexSegment(index), item, schema.getItem(index))
		if mapped == item {
			continue
		}
		if result == list {
			result = &Value{Kind: frontmatter.List, Pos: list.Pos, Items: slices.Clone(list.Items)}
		}
		result.Items[index] = mapped
	}
	return result
}

// mapObject returns the declared properties in schema order, then the other fields.
func (m *schemaMapper) mapObject(object *Value, schema *mergedSchema) *Value {
	var undeclared []frontmatter.Field
	for _, field := range object.Fields {
		if schema.getProperty(field.Key) == nil && !schema.aliases[field.Key] {
			undeclared = append(undeclared, field)
		}
	}
	var mappedKeys []string
	fields := make([]frontmatter.Field, 0, len(object.Fields))
	for _, declared := range schema.properties {
		if declared.collector != nil {
			collected := declared.collector.collectFields(object)
			fields = append(fields, frontmatter.Field{Key: declared.name, Pos: object.Pos, Value: collected})
			continue
		}
		field := findExactField(object, declared)
		if field == nil {
			field = m.findSimilarField(undeclared, declared.name)
			if field == nil {
				continue
			}
			mappedKeys = append(mappedKeys, field.Key)
		}
		fields = m.appendField(fields, *field, declared.name, declared.mergedSchema)
	}
	for _, field := range undeclared {
		if slices.Contains(mappedKeys, field.Key) {
			continue
		}
		fieldSchema, isAllowed := schema.matchUndeclaredKey(field.Key)
		if isAllowed {
			fields = m.appendField(fields, field, field.Key, fieldSchema)
		} else if !schema.isCollectorSource(field.Key) {
			m.reportUndeclaredKey(field)
		}
	}
	if slices.Equal(fields, object.Fields) {
		return object
	}
	return newObject(object.Pos, fields)
}

// appendField appends field under key, with its value mapped, unless it counts as absent.
func (m *schemaMapper) appendField(fields []frontmatter.Field, field frontmatter.Field, key string, schema *mergedSchema) []frontmatter.Field {
	if isAbsent(field.Value, schema) {
		return fields
	}
	field.Key = key
	field.Value = m.mapChild(pathSegment{name: key}, field.Value, schema)
	return append(fields, field)
}

func (m *schemaMapper) reportUndeclaredKey(field frontmatter.Field) {
	if len(m.path) == 0 && slices.Contains(m.options.ReservedKeys, field.Key) {
		return
	}
	problem := frontmatter.NewDiagnostic(m.filePath, field.Pos, "%s: the schema does not declare this key", m.formatKeyPath(field.Key))
	if m.options.Lenient || m.options.WarnOnUndeclaredKeys {
		problem.Message += ", so it is dropped"
		problem = problem.AsWarning()
	}
	m.problems = append(m.problems, problem)
}

func (m *schemaMapper) formatKeyPath(key string) string {
	return append(m.path, pathSegment{name: key}).String()
}

// matchUndeclaredKey returns the schema of a key that is not in s.properties.
func (s *mergedSchema) matchUndeclaredKey(key string) (schema *mergedSchema, isAllowed bool) {
	for _, candidate := range s.patternProperties {
		if candidate.pattern.MatchString(key) {
			return candidate.schema, true
		}
	}
	return s.additionalProperties, !s.isClosed
}

func (s *mergedSchema) isCollectorSource(key string) bool {
	return slices.ContainsFunc(s.properties, func(declared property) bool {
		return declared.collector != nil && declared.collector.sourceKeys[0] == key
	})
}

// isAbsent reports whether value is a null, as from "key:", that the schema's type excludes.
func isAbsent(value *Value, schema *mergedSchema) bool {
	return value.Kind == frontmatter.Null && !schema.allowsType("null")
}

// findExactField finds a property under one of its x-map-from names, or else under its own.
func findExactField(object *Value, declared property) *frontmatter.Field {
	findField := func(key string) *frontmatter.Field {
		for index := range object.Fields {
			field := &object.Fields[index]
			if field.Key == key && !isAbsent(field.Value, declared.mergedSchema) {
				return field
			}
		}
		return nil
	}
	for _, alias := range declared.mapFrom {
		if field := findField(alias); field != nil {
			return field
		}
	}
	return findField(declared.name)
}

// findSimilarField finds a property ignoring case, or else ignoring separators too.
func (m *schemaMapper) findSimilarField(fields []frontmatter.Field, name string) *frontmatter.Field {
	if field := m.findUniqueField(fields, name, strings.EqualFold); field != nil {
		return field
	}
	return m.findUniqueField(fields, name, isEqualIgnoringSeparators)
}

// findUniqueField returns the first match, and reports an error for each further one.
func (m *schemaMapper) findUniqueField(fields []frontmatter.Field, name string, isMatch func(key, name string) bool) *frontmatter.Field {
	var first *frontmatter.Field
	for index, field := range fields {
		if !isMatch(field.Key, name) {
			continue
		}
		if first == nil {
			first = &fields[index]
			continue
		}
		m.problems = append(m.problems, frontmatter.NewDiagnostic(m.filePath, field.Pos,
			"%s: both %q and %q map to this property: keep one", m.formatKeyPath(name), first.Key, field.Key))
	}
	return first
}

func isEqualIgnoringSeparators(a, b string) bool {
	return strings.EqualFold(removeSeparators(a), removeSeparators(b))
}

func removeSeparators(key string) string {
	return strings.Map(func(character rune) rune {
		if character == '-' || character == '_' || character == ' ' {
			return -1
		}
		return character
	}, key)
}
