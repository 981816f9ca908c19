package reg

import (
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// fieldType is the type that the registry format requires of a field.
type fieldType struct {
	description string
	matches     func(*frontmatter.Value) bool
}

var (
	stringType       = fieldType{"a string", isString}
	booleanType      = fieldType{"a boolean", isBoolean}
	stringListType   = fieldType{"a list of strings", isStringList}
	variableListType = fieldType{"a list of `name: description` entries", isVariableList}
)

func isString(value *frontmatter.Value) bool { return value.Is(frontmatter.String) }

func isBoolean(value *frontmatter.Value) bool { return value.Is(frontmatter.Bool) }

func isStringList(value *frontmatter.Value) bool { return isListOf(value, isString) }

func isVariableList(value *frontmatter.Value) bool { return isListOf(value, isStringMapping) }

func isStringMapping(value *frontmatter.Value) bool {
	return value.Is(frontmatter.Object) &&
		!slices.ContainsFunc(value.Fields, func(field frontmatter.Field) bool { return !isString(field.Value) })
}

func isListOf(value *frontmatter.Value, matches func(*frontmatter.Value) bool) bool {
	return value.Is(frontmatter.List) &&
		!slices.ContainsFunc(value.Items, func(item *frontmatter.Value) bool { return !matches(item) })
}

// isEmpty reports whether value is absent, null or "", all of which count as an absent field.
func isEmpty(value *frontmatter.Value) bool {
	return value == nil || value.Kind == frontmatter.Null || value.Kind == frontmatter.String && value.Text == ""
}
