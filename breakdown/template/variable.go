package template

import (
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Type is the declared type of a variable.
type Type string

// The types of a variable.
const (
	TypeString  Type = "string"
	TypeNumber  Type = "number"
	TypeInteger Type = "integer"
	TypeBoolean Type = "boolean"
	TypeEnum    Type = "enum"
	TypeArray   Type = "array"
	TypeObject  Type = "object"
	TypeAny     Type = "any"
)

// Variable is a declared variable, a property of one, or the element type of an array.
type Variable struct {
	Name        string
	Description string
	Type        Type
	Required    bool                 // it is not optional and has no default
	Default     *frontmatter.Value   // converted to Type; nil if there is none
	Enum        []*frontmatter.Value // of TypeEnum
	Items       *Variable            // of TypeArray; nil accepts any element
	Properties  []Variable           // of TypeObject; other properties are accepted too
	Pos         frontmatter.Pos      // of the declaration
}

// ListChoices returns the values of an enum or a boolean, and nil for any other type.
func (v *Variable) ListChoices() []string {
	if v.Type == TypeBoolean {
		return []string{"true", "false"}
	}
	return frontmatter.NewList(v.Enum...).Strings()
}

// DescribeType returns the accepted values for help and errors: "integer",
// "one of en, ja", "list of string".
func (v *Variable) DescribeType() string {
	switch v.Type {
	case TypeEnum:
		return "one of " + strings.Join(v.ListChoices(), ", ")
	case TypeArray:
		if v.Items == nil || v.Items.Type == TypeAny {
			return "list"
		}
		return "list of " + v.Items.DescribeType()
	case TypeObject:
		if len(v.Properties) == 0 {
			return "object"
		}
		names := make([]string, len(v.Properties))
		for index, declared := range v.Properties {
			names[index] = declared.Name
			if !declared.Required {
				names[index] += "?"
			}
		}
		return "object {" + strings.Join(names, ", ") + "}"
	}
	return string(v.Type)
}
