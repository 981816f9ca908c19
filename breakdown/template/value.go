package template

import (
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// value is the result of an expression. The zero value is JavaScript's undefined.
type value struct {
	data    *frontmatter.Value
	options *optionLayer  // a partial's key=value pairs, which extend data without copying it
	missing *missingValue // set for an undefined value that is an error to print
}

type optionLayer struct {
	outer      *optionLayer
	properties []property
}

type property struct {
	key   string
	value value
}

type missingValue struct {
	name     string
	shadowed bool // the top level has the name, but the context lacks it
}

func newInteger(number int) *frontmatter.Value {
	return &frontmatter.Value{Kind: frontmatter.Number, Text: strconv.Itoa(number)}
}

func newBoolean(truth bool) *frontmatter.Value {
	return &frontmatter.Value{Kind: frontmatter.Bool, Text: strconv.FormatBool(truth)}
}

func (v value) isUndefined() bool {
	return v.data == nil && v.options == nil
}

func (v value) isMap() bool {
	return v.options != nil || v.data.Is(frontmatter.Object)
}

// isEmpty reports whether v is undefined, null, false, "" or an empty list.
func (v value) isEmpty() bool {
	if v.data == nil {
		return v.options == nil
	}
	switch v.data.Kind {
	case frontmatter.Null:
		return true
	case frontmatter.Bool:
		return !v.data.IsTrue()
	case frontmatter.String:
		return v.data.Text == ""
	case frontmatter.List:
		return len(v.data.Items) == 0
	}
	return false
}

func (v value) isZero() bool {
	return v.data.Is(frontmatter.Number) && parseNumber(v.data) == 0
}

func (v value) isTruthy() bool {
	return !v.isEmpty() && !v.isZero()
}

func parseNumber(number *frontmatter.Value) float64 {
	result, _ := strconv.ParseFloat(formatScalar(number), 64) // an overflow gives an infinity
	return result
}

// formatScalar returns a scalar as JavaScript prints it, and "" for any other value.
func formatScalar(data *frontmatter.Value) string {
	switch {
	case data.Is(frontmatter.Bool):
		return strconv.FormatBool(data.IsTrue())
	case data.Is(frontmatter.Number) && (!isDigitSequence(data.Text) || data.Text[0] == '0' && len(data.Text) > 1):
		return string(data.AppendJSON(nil, false))
	}
	return data.String()
}

// listProperties returns the properties of a map in order. An option replaces the
// property of the same key.
func (e *evaluator) listProperties(object value) []property {
	fields := object.data.Entries()
	properties := make([]property, len(fields))
	for index, field := range fields {
		properties[index] = property{key: field.Key, value: value{data: field.Value}}
	}
	e.stepCount += len(fields)
	var layers []*optionLayer
	for layer := object.options; layer != nil; layer = layer.outer {
		layers = append(layers, layer)
	}
	for _, layer := range slices.Backward(layers) {
		// Handlebars adds the options of one call in reverse order.
		for _, option := range slices.Backward(layer.properties) {
			e.stepCount += len(properties)
			if e.isOverLimit() {
				return properties
			}
			index := slices.IndexFunc(properties, func(existing property) bool { return existing.key == option.key })
			if index < 0 {
				properties = append(properties, option)
			} else {
				properties[index] = option
			}
		}
	}
	return properties
}

// formatText returns a value as it prints. A map, or a list that holds one, is not printable.
func (e *evaluator) formatText(v value) (text string, printable bool) {
	if v.isMap() {
		return "", false
	}
	if !v.data.Is(frontmatter.List) {
		return formatScalar(v.data), true
	}
	texts := make([]string, len(v.data.Items))
	for index, item := range v.data.Items {
		texts[index], printable = e.formatText(value{data: item})
		if !printable {
			return "", false
		}
		e.stepCount++
		e.chargeBytes(len(texts[index]))
		if e.isOverLimit() {
			return "", true
		}
	}
	return strings.Join(texts, ","), true
}
