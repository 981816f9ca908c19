package frontmatter2schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func newObject(pos frontmatter.Pos, fields []frontmatter.Field) *Value {
	return &Value{Kind: frontmatter.Object, Pos: pos, Fields: fields}
}

func newBool(value bool) *Value {
	return &Value{Kind: frontmatter.Bool, Text: strconv.FormatBool(value)}
}

func isCollection(value *Value) bool {
	return value.Kind == frontmatter.List || value.Kind == frontmatter.Object
}

func hasMembers(value *Value) bool { return len(value.Items) > 0 || len(value.Fields) > 0 }

// formatText returns value as it appears inside text: null is empty, a list of
// scalars is joined by commas, and other lists and objects are compact JSON.
func formatText(value *Value) string {
	switch {
	case value == nil || value.Kind == frontmatter.Null:
		return ""
	case value.Kind == frontmatter.String:
		return value.Text
	case value.Kind == frontmatter.List && !slices.ContainsFunc(value.Items, isCollection):
		texts := make([]string, len(value.Items))
		for index, item := range value.Items {
			texts[index] = formatText(item)
		}
		return strings.Join(texts, ",")
	}
	return string(value.AppendJSON(nil, false))
}

// flattenList returns the elements of value and of its nested lists, as one list.
func flattenList(value *Value) *Value {
	return frontmatter.NewList(appendFlattened(nil, value.Elements())...)
}

func appendFlattened(result, elements []*Value) []*Value {
	for _, element := range elements {
		if element.Kind == frontmatter.List {
			result = appendFlattened(result, element.Items)
		} else {
			result = append(result, element)
		}
	}
	return result
}

// equalityKey is the same for two values exactly if they are equal as JSON.
type equalityKey struct {
	kind frontmatter.Kind
	text string
}

func newEqualityKey(value *Value) equalityKey {
	if value.Kind == frontmatter.String {
		return equalityKey{value.Kind, value.Text}
	}
	canonical, _ := json.Marshal(value.Any()) // sorts keys; Any returns only JSON types
	return equalityKey{value.Kind, string(canonical)}
}

// removeDuplicates keeps the first of equal values.
func removeDuplicates(values []*Value) []*Value {
	var unique []*Value
	seen := map[equalityKey]bool{}
	for _, value := range values {
		key := newEqualityKey(value)
		if !seen[key] {
			seen[key] = true
			unique = append(unique, value)
		}
	}
	return unique
}
