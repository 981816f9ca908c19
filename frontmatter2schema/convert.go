package frontmatter2schema

import (
	"fmt"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// typeNames are the JSON Schema types of the kinds.
var typeNames = [...]string{
	frontmatter.Null:   "null",
	frontmatter.Bool:   "boolean",
	frontmatter.Number: "number",
	frontmatter.String: "string",
	frontmatter.List:   "array",
	frontmatter.Object: "object",
}

func hasType(value *Value, typeName string) bool {
	if typeName != "integer" || value.Kind != frontmatter.Number {
		return typeName == typeNames[value.Kind]
	}
	// The canonical form has a positive exponent only if it has no fraction.
	canonical := fmt.Sprint(value.Any())
	hasFraction := strings.Contains(canonical, ".") || strings.Contains(canonical, "e-")
	return !hasFraction || strings.Contains(canonical, "e+")
}

// convertValue returns value if it has one of the types, else its lossless conversion
// to the first type that has one, else value again, which validation then rejects.
func convertValue(value *Value, types []string) *Value {
	for _, typeName := range types {
		if hasType(value, typeName) {
			return value
		}
	}
	for _, typeName := range types {
		converted := convertToType(value, typeName)
		if converted != nil && hasType(converted, typeName) {
			return converted
		}
	}
	return value
}

// convertToAllowedString converts a number or boolean to its text as written, if it
// is not among allowedValues (an enum or a const) and a string is.
func convertToAllowedString(value *Value, allowedValues []*Value) *Value {
	if len(allowedValues) == 0 || !value.IsScalar() || value.Kind == frontmatter.String {
		return value
	}
	allowsKind := false
	allowsString := false
	allowsText := false
	for _, allowed := range allowedValues {
		switch allowed.Kind {
		case value.Kind:
			if allowed.Any() == value.Any() {
				return value
			}
			allowsKind = true
		case frontmatter.String:
			allowsString = true
			allowsText = allowsText || allowed.Text == value.Text
		}
	}
	// Also without a match, so that the diagnostic quotes the text as written.
	if allowsText || allowsString && !allowsKind {
		return convertToType(value, "string")
	}
	return value
}

func convertToType(value *Value, typeName string) *Value {
	switch {
	case value.Kind == frontmatter.Null || typeName == "object" || typeName == "null":
		return nil
	case typeName == "array":
		return &Value{Kind: frontmatter.List, Pos: value.Pos, Items: []*Value{value}}
	case len(value.Items) == 1:
		return convertValue(value.Items[0], []string{typeName})
	case !value.IsScalar():
		return nil
	case typeName == "string":
		return &Value{Kind: frontmatter.String, Pos: value.Pos, Text: value.Text}
	case typeName == "boolean":
		return convertToBool(value)
	}
	return convertToNumber(value)
}

func convertToBool(scalar *Value) *Value {
	if !strings.EqualFold(scalar.Text, "true") && !strings.EqualFold(scalar.Text, "false") {
		return nil
	}
	return &Value{Kind: frontmatter.Bool, Pos: scalar.Pos, Text: scalar.Text}
}

// convertToNumber accepts decimal notation only, with or without leading zeros.
func convertToNumber(scalar *Value) *Value {
	digits := strings.TrimLeft(scalar.Text, "+-")
	sign := strings.TrimSuffix(scalar.Text, digits)
	for len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) {
		digits = digits[1:]
	}
	if strings.ContainsAny(digits, "xo_") || frontmatter.Resolve(sign+digits) != frontmatter.Number {
		return nil
	}
	return &Value{Kind: frontmatter.Number, Pos: scalar.Pos, Text: sign + digits}
}
