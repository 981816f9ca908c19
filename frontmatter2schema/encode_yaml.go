package frontmatter2schema

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxImplicitKeyLength stays under the 1,024 characters that YAML allows a key without "?".
const maxImplicitKeyLength = 1000

// appendYAML appends value and a newline. output has the first line's indentation already.
func appendYAML(output []byte, value *Value, depth int) []byte {
	switch {
	case value.Kind == frontmatter.String && depth > 0 && canUseLiteralBlock(value.Text):
		return appendLiteralBlock(output, value.Text, depth)
	case value.Kind == frontmatter.String:
		return append(output, formatYAMLString(value.Text)+"\n"...)
	case !hasMembers(value):
		output = value.AppendJSON(output, false)
		return append(output, '\n')
	case value.Kind == frontmatter.List:
		return appendYAMLSequence(output, value, depth)
	}
	return appendYAMLMapping(output, value, depth)
}

func appendYAMLSequence(output []byte, list *Value, depth int) []byte {
	for index, item := range list.Items {
		if index > 0 {
			output = appendIndent(output, depth)
		}
		output = append(output, "- "...)
		output = appendYAML(output, item, depth+1)
	}
	return output
}

func appendYAMLMapping(output []byte, object *Value, depth int) []byte {
	for index, field := range object.Fields {
		if index > 0 {
			output = appendIndent(output, depth)
		}
		key := formatYAMLString(field.Key)
		if len(key) > maxImplicitKeyLength {
			output = append(output, "? "+key+"\n"...)
			output = appendIndent(output, depth)
		} else {
			output = append(output, key...)
		}
		if hasMembers(field.Value) {
			output = append(output, ":\n"...)
			output = appendIndent(output, depth+1)
		} else {
			output = append(output, ": "...)
		}
		output = appendYAML(output, field.Value, depth+1)
	}
	return output
}

func canUseLiteralBlock(text string) bool {
	if !strings.Contains(text, "\n") || text[0] == ' ' || text[0] == '\n' || strings.HasSuffix(text, "\n\n") {
		return false
	}
	return !strings.ContainsFunc(text, func(character rune) bool {
		return character != '\n' && needsYAMLEscape(character)
	})
}

func appendLiteralBlock(output []byte, text string, depth int) []byte {
	content, hasFinalNewline := strings.CutSuffix(text, "\n")
	output = append(output, '|')
	if !hasFinalNewline {
		output = append(output, '-')
	}
	for line := range strings.SplitSeq(content, "\n") {
		output = append(output, '\n')
		if line != "" {
			output = appendIndent(output, depth)
			output = append(output, line...)
		}
	}
	return append(output, '\n')
}

func needsYAMLEscape(character rune) bool {
	switch character {
	case 0x2028, 0x2029, 0xfeff, 0xfffe, 0xffff:
		return true
	}
	return unicode.IsControl(character)
}

func formatYAMLString(text string) string {
	switch {
	case strings.ContainsFunc(text, needsYAMLEscape):
		return strconv.Quote(text) // each Go escape sequence is valid in YAML
	case text == "" || containsYAMLSyntax(text) || isYAMLKeyword(text) || isYAMLNumberOrDate(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}

func containsYAMLSyntax(text string) bool {
	return strings.ContainsAny(text[:1], "-?:,[]{}#&*!|>'\"%@` ") ||
		strings.ContainsAny(text[len(text)-1:], ": ") ||
		strings.Contains(text, ": ") ||
		strings.Contains(text, " #") ||
		strings.HasPrefix(text, "...")
}

// isYAMLKeyword covers YAML 1.1 and 1.2.
func isYAMLKeyword(text string) bool {
	if len(text) > len("false") {
		return false
	}
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "<<", "=":
		return true
	}
	return false
}

var getNumberOrDatePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		number = `[-+]?(0[bo][-+]?\d+|0x[\da-f]+|(\d+(:\d\d?)*(\.\d*)?|\.\d*)(e[-+]?\d+)?|\.inf|\.nan)`
		date   = `\d{4}-\d\d?-\d\d?([t ].*)?`
	)
	return regexp.MustCompile(`(?i)^(` + number + `|` + date + `)$`)
})

// isYAMLNumberOrDate covers YAML 1.1 and 1.2.
func isYAMLNumberOrDate(text string) bool {
	return strings.ContainsAny(text[:1], "+.0123456789") && getNumberOrDatePattern().MatchString(strings.ReplaceAll(text, "_", ""))
}
