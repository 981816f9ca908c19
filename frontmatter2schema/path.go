package frontmatter2schema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// valuePath addresses a nested value: a.b[0].c, or with a wildcard, a[].c.
type valuePath []pathSegment

type pathSegment struct {
	name        string // a key, or the digits of an index
	isBracketed bool
}

func newKeyPath(keys ...string) valuePath {
	path := make(valuePath, len(keys))
	for index, key := range keys {
		path[index].name = key
	}
	return path
}

func newIndexSegment(index int) pathSegment {
	return pathSegment{name: strconv.Itoa(index), isBracketed: true}
}

// isWildcard reports whether the segment is [].
func (s pathSegment) isWildcard() bool { return s.isBracketed && s.name == "" }

func (s pathSegment) parseIndex() (int, bool) {
	if s.name == "" || !isDigit(s.name[0]) {
		return 0, false
	}
	index, err := strconv.Atoi(s.name)
	return index, err == nil
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

func (s pathSegment) getValue(parent *Value) *Value {
	if !parent.Is(frontmatter.List) {
		return parent.Get(s.name)
	}
	index, isIndex := s.parseIndex()
	if !isIndex || index >= len(parent.Items) {
		return nil
	}
	return parent.Items[index]
}

// getValue returns the value at p inside root, or nil.
func (p valuePath) getValue(root *Value) *Value {
	value := root
	for _, segment := range p {
		value = segment.getValue(value)
	}
	return value
}

func (p valuePath) getPrefixBeforeWildcard() valuePath {
	index := slices.IndexFunc(p, pathSegment.isWildcard)
	if index < 0 {
		return p
	}
	return p[:index]
}

func (p valuePath) String() string {
	var text strings.Builder
	for index, segment := range p {
		switch {
		case segment.isBracketed:
			text.WriteString("[" + segment.name + "]")
		case index > 0:
			text.WriteString("." + segment.name)
		default:
			text.WriteString(segment.name)
		}
	}
	return text.String()
}

// parsePath returns nil unless text is a path whose names consist of name runes.
func parsePath(text string, isNameRune func(rune) bool, allowWildcard bool) valuePath {
	isInvalidRune := func(character rune) bool { return !isNameRune(character) }
	var path valuePath
	for component := range strings.SplitSeq(text, ".") {
		name, _, _ := strings.Cut(component, "[")
		isJSONPathRoot := allowWildcard && name == "$"
		if name == "" || isJSONPathRoot || strings.ContainsFunc(name, isInvalidRune) {
			return nil
		}
		path = append(path, pathSegment{name: name})
		subscripts := component[len(name):]
		for subscripts != "" {
			digits, remainder, isClosed := strings.Cut(subscripts[1:], "]")
			isIndex := digits != "" && strings.Trim(digits, "0123456789") == ""
			isWildcard := digits == "" && allowWildcard
			if subscripts[0] != '[' || !isClosed || !isIndex && !isWildcard {
				return nil
			}
			path = append(path, pathSegment{name: digits, isBracketed: true})
			subscripts = remainder
		}
	}
	return path
}

// isInlineNameRune applies to a placeholder inside text.
func isInlineNameRune(character rune) bool {
	return unicode.In(character, unicode.L, unicode.N, unicode.M) || strings.ContainsRune("_-$", character)
}

// isStandaloneNameRune applies to a placeholder that is a whole string.
func isStandaloneNameRune(character rune) bool {
	return !strings.ContainsRune(`{}[]."`, character)
}

// isDirectiveNameRune applies to a path in a directive, and rejects JMESPath operators.
func isDirectiveNameRune(character rune) bool {
	return isStandaloneNameRune(character) && !strings.ContainsRune("*?|()'`", character)
}
