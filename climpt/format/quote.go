package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formatMarkdown returns a file whose frontmatter has the lines in fields.
func formatMarkdown(body string, fields ...string) string {
	return "---\n" + strings.Join(fields, "") + "---\n\n" + body
}

// formatYAMLField returns a line of frontmatter, or "" if text is empty.
func formatYAMLField(key, text string) string {
	if text == "" {
		return ""
	}
	if isPlainYAMLString(text) {
		return key + ": " + text + "\n"
	}
	// The Agent Skills reference parser ends the frontmatter at any three hyphens.
	return key + ": " + strings.ReplaceAll(quoteString(text), "---", `--\u002D`) + "\n"
}

// isPlainYAMLString reports whether YAML 1.1 and 1.2 both read the unquoted text as itself.
func isPlainYAMLString(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	keywords := []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
	if !unicode.IsLetter(first) || slices.Contains(keywords, strings.ToLower(text)) {
		return false
	}
	hasSyntax := strings.ContainsAny(text, ":#") || strings.Contains(text, "---") || strings.HasSuffix(text, " ")
	return !hasSyntax && !strings.ContainsFunc(text, requiresEscape)
}

// requiresEscape reports whether YAML or TOML forbids the character in a string, or reads it as a line break.
func requiresEscape(character rune) bool {
	return unicode.IsControl(character) || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", character)
}

// quoteString returns text as a one-line string that is valid in both YAML and TOML.
func quoteString(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, character := range text {
		writeEscaped(&quoted, character)
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// quoteTOMLBlock returns text as a multi-line basic string.
func quoteTOMLBlock(text string) string {
	var quoted strings.Builder
	quoted.Grow(len(text) + len(text)/16)
	quoted.WriteString(`"""` + "\n")
	for offset, character := range text {
		// A quote is ambiguous only before another one, or before the closing delimiter.
		isLoneQuote := character == '"' && offset+1 < len(text) && text[offset+1] != '"'
		if isLoneQuote || character == '\n' || character == '\t' {
			quoted.WriteRune(character)
		} else {
			writeEscaped(&quoted, character)
		}
	}
	quoted.WriteString(`"""`)
	return quoted.String()
}

func writeEscaped(quoted *strings.Builder, character rune) {
	switch {
	case character == '"' || character == '\\':
		quoted.WriteByte('\\')
		quoted.WriteRune(character)
	case (character < ' ' || character > '~') && requiresEscape(character):
		fmt.Fprintf(quoted, `\u%04X`, character)
	default:
		quoted.WriteRune(character)
	}
}
