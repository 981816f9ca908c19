package template

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// ParseText converts the repeats of --uv-NAME=TEXT. For an array each is one element;
// otherwise the last one wins. Without any text it returns nil.
func (v *Variable) ParseText(texts []string) (*frontmatter.Value, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	if v.Type != TypeArray {
		return v.Convert(frontmatter.NewString(texts[len(texts)-1]))
	}
	items := make([]*frontmatter.Value, len(texts))
	for index, text := range texts {
		items[index] = frontmatter.NewString(text)
	}
	return v.Convert(frontmatter.NewList(items...))
}

// Convert validates a value and returns it in the declared type. A string may spell a
// number or a boolean, or an array or object in JSON. Any scalar is a string, as it was
// written. Null is valid unless the variable is required. The error names the variable
// and what it accepts.
func (v *Variable) Convert(data *frontmatter.Value) (*frontmatter.Value, error) {
	return v.convertAt(v.Name, data)
}

// convertAt takes the path of data for error messages, such as "rules[2].id".
func (v *Variable) convertAt(path string, data *frontmatter.Value) (*frontmatter.Value, error) {
	if data == nil || v.Type == TypeAny || data.Kind == frontmatter.Null && !v.Required {
		return data, nil
	}
	var result *frontmatter.Value
	switch v.Type {
	case TypeArray, TypeObject:
		return v.convertContainer(path, data)
	case TypeEnum:
		result = v.findEnumMember(data)
	case TypeNumber, TypeInteger:
		result = convertNumber(data, v.Type == TypeInteger)
	case TypeBoolean:
		result = convertBoolean(data)
	default:
		result = convertString(data)
	}
	if result == nil {
		return nil, v.newTypeError(path, data)
	}
	return result, nil
}

func (v *Variable) newTypeError(path string, data *frontmatter.Value) error {
	actual := data.Kind.Describe()
	if data.IsScalar() {
		actual = strconv.Quote(truncateText(data.Text))
	}
	expected := v.DescribeType()
	switch {
	case v.Type == TypeBoolean:
		expected += " (true or false)"
	case (v.Type == TypeArray || v.Type == TypeObject) && data.Is(frontmatter.String):
		expected += " in JSON"
	}
	return fmt.Errorf("invalid value for %s: expected %s, got %s",
		frontmatter.EscapeControlCharacters(path), frontmatter.EscapeControlCharacters(expected), actual)
}

func convertString(data *frontmatter.Value) *frontmatter.Value {
	if !data.IsScalar() {
		return nil
	}
	return &frontmatter.Value{Kind: frontmatter.String, Pos: data.Pos, Text: data.Text}
}

func convertNumber(data *frontmatter.Value, integer bool) *frontmatter.Value {
	text := strings.TrimSpace(data.String())
	if frontmatter.Resolve(text) != frontmatter.Number {
		return nil
	}
	result := &frontmatter.Value{Kind: frontmatter.Number, Pos: data.Pos, Text: text}
	if number := parseNumber(result); integer && number != math.Trunc(number) {
		return nil
	}
	return result
}

func convertBoolean(data *frontmatter.Value) *frontmatter.Value {
	text := strings.TrimSpace(data.String())
	if frontmatter.Resolve(text) != frontmatter.Bool {
		return nil
	}
	return &frontmatter.Value{Kind: frontmatter.Bool, Pos: data.Pos, Text: strings.ToLower(text)}
}

// findEnumMember prefers the member with the same spelling, so that 1.1 and 1.10 differ.
func (v *Variable) findEnumMember(data *frontmatter.Value) *frontmatter.Value {
	if !data.IsScalar() {
		return nil
	}
	for _, member := range v.Enum {
		if member.Text == data.Text {
			return member
		}
	}
	for _, member := range v.Enum {
		if formatScalar(member) == formatScalar(data) {
			return member
		}
	}
	return nil
}

func (v *Variable) convertContainer(path string, data *frontmatter.Value) (*frontmatter.Value, error) {
	container := data
	if data.Is(frontmatter.String) {
		parsed, err := frontmatter.ParseJSON([]byte(data.Text))
		if err != nil {
			return nil, fmt.Errorf("%w (%w)", v.newTypeError(path, data), err)
		}
		container = parsed
	}
	switch {
	case v.Type == TypeArray && container.Is(frontmatter.List):
		return v.convertItems(path, container)
	case v.Type == TypeObject && container.Is(frontmatter.Object):
		return v.convertProperties(path, container)
	}
	return nil, v.newTypeError(path, data)
}

func (v *Variable) convertItems(path string, list *frontmatter.Value) (*frontmatter.Value, error) {
	if v.Items == nil {
		return list, nil
	}
	result := &frontmatter.Value{Kind: frontmatter.List, Pos: list.Pos, Items: make([]*frontmatter.Value, len(list.Items))}
	for index, item := range list.Items {
		converted, err := v.Items.convertAt(path+"["+strconv.Itoa(index)+"]", item)
		if err != nil {
			return nil, err
		}
		result.Items[index] = converted
	}
	return result, nil
}

func (v *Variable) convertProperties(path string, object *frontmatter.Value) (*frontmatter.Value, error) {
	result := &frontmatter.Value{Kind: frontmatter.Object, Pos: object.Pos, Fields: slices.Clone(object.Fields)}
	for _, declared := range v.Properties {
		propertyPath := path + "." + declared.Name
		index := slices.IndexFunc(object.Fields, func(field frontmatter.Field) bool { return field.Key == declared.Name })
		switch {
		case index >= 0:
			converted, err := declared.convertAt(propertyPath, object.Fields[index].Value)
			if err != nil {
				return nil, err
			}
			result.Fields[index].Value = converted
		case declared.Default != nil:
			result.Fields = append(result.Fields, frontmatter.Field{Key: declared.Name, Value: declared.Default})
		case declared.Required:
			return nil, fmt.Errorf("missing value for %s: expected %s",
				frontmatter.EscapeControlCharacters(propertyPath), frontmatter.EscapeControlCharacters(declared.DescribeType()))
		}
	}
	return result, nil
}
