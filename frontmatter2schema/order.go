package frontmatter2schema

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// orderClass orders values that cannot be compared with each other.
type orderClass uint8

const (
	numberClass orderClass = iota
	dateClass
	textClass
	missingClass
)

// orderKey is a value in the form in which x-sort-by and x-group-by compare it.
type orderKey struct {
	class         orderClass
	value         *Value
	number        float64
	instant       time.Time
	text          string
	lowercaseText string
}

// dateLayouts apply after a "T" replaces the space before the time. Each also
// accepts fractional seconds. A time without an offset is UTC.
var dateLayouts = []string{
	time.DateOnly,
	time.RFC3339,
	"2006-01-02T15:04:05",
	"2006-01-02T15:04",
	"2006-01-02T15:04Z07:00",
	"2006-01-02T15:04:05Z0700",
	"2006-01-02T15:04:05 Z0700",
	"2006-01-02T15:04:05 Z07:00",
	"2006-1-2",
}

func newOrderKey(value *Value) orderKey {
	if isBlank(value) {
		return orderKey{class: missingClass}
	}
	if value.Kind == frontmatter.Number {
		return orderKey{class: numberClass, value: value, number: convertToFloat(value)}
	}
	text := formatText(value)
	if instant, isDate := parseDate(text); isDate {
		return orderKey{class: dateClass, instant: instant}
	}
	return orderKey{class: textClass, text: text, lowercaseText: strings.ToLower(text)}
}

func isBlank(value *Value) bool {
	return value == nil || value.Kind == frontmatter.Null || value.Kind == frontmatter.String && value.Text == ""
}

func parseDate(text string) (time.Time, bool) {
	const yearLength = len("2006")
	if len(text) <= yearLength || text[yearLength] != '-' || !isDigit(text[0]) {
		return time.Time{}, false
	}
	text = strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, layout := range dateLayouts {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}

func compareOrderKeys(a, b *orderKey) int {
	switch {
	case a.class != b.class:
		return cmp.Compare(a.class, b.class)
	case a.class == numberClass:
		return compareNumbers(a, b)
	case a.class == dateClass:
		return a.instant.Compare(b.instant)
	case a.lowercaseText != b.lowercaseText:
		return strings.Compare(a.lowercaseText, b.lowercaseText)
	}
	return strings.Compare(a.text, b.text)
}

func compareNumbers(a, b *orderKey) int {
	if a.number != b.number || math.Abs(a.number) < maxExactFloatInteger || math.IsInf(a.number, 0) {
		return cmp.Compare(a.number, b.number)
	}
	// Distinct large integers, such as IDs, can round to the same float64.
	var exactA, exactB big.Rat
	exactA.SetString(fmt.Sprint(a.value.Any()))
	exactB.SetString(fmt.Sprint(b.value.Any()))
	return exactA.Cmp(&exactB)
}
