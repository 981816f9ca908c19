package frontmatter2schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// directives are the x-* keywords of a subschema.
type directives struct {
	isPart       bool            // x-frontmatter-part
	mapFrom      []string        // x-map-from
	collector    *collector      // x-collect-pattern
	flattenKey   string          // x-flatten-arrays
	filter       *filter         // x-jmespath-filter
	derivedFrom  valuePath       // x-derived-from
	isUnique     bool            // x-derived-unique
	sortCriteria []sortCriterion // x-sort-by
	groupField   *itemField      // x-group-by
}

var directiveNames = []string{
	"x-template", "x-template-items", "x-template-format", "x-frontmatter-part", "x-map-from", "x-collect-pattern",
	"x-flatten-arrays", "x-jmespath-filter", "x-derived-from", "x-derived-unique", "x-sort-by", "x-group-by",
}

func (d *directives) isDerived() bool { return d.derivedFrom != nil || d.groupField != nil }

func (l *loader) readDirectives(target *directives, schema *Value) {
	for _, field := range schema.Fields {
		if isMisspelledDirective(field.Key) {
			l.reportWarning(schema, field.Pos, "%s is not a directive, and has no effect: see --help-authoring", field.Key)
		}
		if err := target.parseDirective(field, l.getFilePath(schema)); err != nil {
			l.reportError(schema, field.Value.Pos, "%s: %v", field.Key, err)
		}
	}
}

// readStringDirective returns "" if schema has no valid directive of that name.
func (l *loader) readStringDirective(schema *Value, name string) string {
	value := schema.Get(name)
	if value == nil {
		return ""
	}
	if err := validateKind(value, frontmatter.String); err != nil {
		l.reportError(schema, value.Pos, "%s: %v", name, err)
		return ""
	}
	return value.Text
}

// parseDirective stores field if it is a directive of a subschema.
func (d *directives) parseDirective(field frontmatter.Field, schemaPath string) error {
	value := field.Value
	var err error
	switch field.Key {
	case "x-frontmatter-part":
		d.isPart = value.IsTrue()
		err = validateKind(value, frontmatter.Bool)
	case "x-derived-unique":
		d.isUnique = value.IsTrue()
		err = validateKind(value, frontmatter.Bool)
	case "x-flatten-arrays":
		d.flattenKey = value.Text
		err = validateKind(value, frontmatter.String)
	case "x-map-from":
		d.mapFrom, err = parseStringList(value)
	case "x-collect-pattern":
		d.collector, err = parseCollector(value)
	case "x-jmespath-filter":
		d.filter, err = parseFilter(value, schemaPath)
	case "x-derived-from":
		d.derivedFrom, err = parseWildcardPath(value)
	case "x-sort-by":
		d.sortCriteria, err = parseSortCriteria(value, schemaPath)
	case "x-group-by":
		d.groupField, err = parseGroupField(value, schemaPath)
	}
	return err
}

// isMisspelledDirective matches only keys that start like a directive, since other
// tools have x- keywords too.
func isMisspelledDirective(key string) bool {
	const prefixLength = len("x-front")
	if slices.Contains(directiveNames, key) {
		return false
	}
	return slices.ContainsFunc(directiveNames, func(name string) bool {
		if strings.HasSuffix(name, "-by") {
			return isEqualIgnoringSeparators(key, name) // x-group and x-sort-order are in use elsewhere
		}
		return strings.HasPrefix(key, name[:prefixLength])
	})
}

func containsDirective(value *Value) bool {
	return slices.ContainsFunc(value.Fields, func(field frontmatter.Field) bool {
		return slices.Contains(directiveNames, field.Key) || containsDirective(field.Value)
	})
}

// validateDirectives reports the directives of merged that have no effect there.
func (l *loader) validateDirectives(merged *mergedSchema) {
	source := merged.sources[0]
	if merged.sortCriteria != nil && !merged.isPart {
		l.reportWarning(source, source.Pos, "x-sort-by has no effect without x-frontmatter-part beside it")
	}
	if merged.groupField != nil && (merged.isPart || merged.derivedFrom != nil) {
		l.reportError(source, source.Pos, "x-group-by needs a property of its own, without x-frontmatter-part or x-derived-from")
	}
}

// parseStringList accepts a string or a list of strings.
func parseStringList(value *Value) ([]string, error) {
	for _, element := range value.Elements() {
		if err := validateKind(element, frontmatter.String); err != nil {
			return nil, err
		}
	}
	return value.Strings(), nil
}

func parseWildcardPath(value *Value) (valuePath, error) {
	path := parsePath(value.Text, isDirectiveNameRune, true)
	if path == nil || value.Kind != frontmatter.String {
		return nil, fmt.Errorf("%q is not a path of names, [n] and [], such as books[].tags", value)
	}
	return path, nil
}

func validateKind(value *Value, expected frontmatter.Kind) error {
	switch {
	case value == nil:
		return errors.New("is missing")
	case value.Kind != expected:
		return fmt.Errorf("must be %s, not %s", expected.Describe(), value.Kind.Describe())
	case expected == frontmatter.String && value.Text == "":
		return errors.New("must not be empty")
	}
	return nil
}
