package frontmatter2schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// collector is an x-collect-pattern.
type collector struct {
	sourceKeys []string
	pattern    pattern
	format     string
}

func parseCollector(directive *Value) (*collector, error) {
	if err := validateKind(directive, frontmatter.Object); err != nil {
		return nil, err
	}
	for _, key := range []string{"source", "pattern"} {
		if err := validateKind(directive.Get(key), frontmatter.String); err != nil {
			return nil, fmt.Errorf("%s %w", key, err)
		}
	}
	format := cmp.Or(directive.Get("format").String(), "key-value")
	if !slices.Contains([]string{"key-value", "object", "keys", "values"}, format) {
		return nil, fmt.Errorf("format %q is not key-value, object, keys or values", format)
	}
	compiled, err := compilePattern(directive.Get("pattern").Text)
	if err != nil {
		return nil, err
	}
	sourceKeys := strings.Split(directive.Get("source").Text, ".")
	return &collector{sourceKeys: sourceKeys, pattern: compiled, format: format}, nil
}

// collectFields returns the matching fields of the source inside object, sorted by
// key. The source may be absent.
func (c *collector) collectFields(object *Value) *Value {
	var matches []frontmatter.Field
	for _, field := range object.Get(c.sourceKeys...).Entries() {
		if c.pattern.MatchString(field.Key) {
			matches = append(matches, field)
		}
	}
	slices.SortStableFunc(matches, func(a, b frontmatter.Field) int {
		return cmp.Compare(strings.ToLower(a.Key), strings.ToLower(b.Key))
	})
	if c.format == "object" {
		return newObject(object.Pos, matches)
	}
	list := &Value{Kind: frontmatter.List, Pos: object.Pos}
	for _, field := range matches {
		list.Items = append(list.Items, c.formatField(field))
	}
	return list
}

func (c *collector) formatField(field frontmatter.Field) *Value {
	key := &Value{Kind: frontmatter.String, Pos: field.Pos, Text: field.Key}
	switch c.format {
	case "keys":
		return key
	case "values":
		return field.Value
	}
	return newObject(field.Pos, []frontmatter.Field{{Key: "key", Value: key}, {Key: "value", Value: field.Value}})
}
