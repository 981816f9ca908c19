package mcp

import "strings"

const wordSeparators = " \t\r\n"

// splitShellWords splits text by the quoting rules of a POSIX shell. Text with an
// unclosed quote is prose with an apostrophe, and is split at white space.
// The available libraries drop text: shlex after "#", and go-shellwords after ";".
func splitShellWords(text string) []string {
	var words []string
	var word strings.Builder
	var openQuote byte
	isInWord := false
	for index := 0; index < len(text); index++ {
		character := text[index]
		if openQuote == 0 && strings.IndexByte(wordSeparators, character) >= 0 {
			if isInWord {
				words = append(words, word.String())
			}
			word.Reset()
			isInWord = false
			continue
		}
		isInWord = true
		switch {
		case character == '\\' && index+1 < len(text) && isEscapable(text[index+1], openQuote):
			index++
			word.WriteByte(text[index])
		case openQuote == 0 && (character == '"' || character == '\''):
			openQuote = character
		case openQuote != 0 && character == openQuote:
			openQuote = 0
		default:
			word.WriteByte(character)
		}
	}
	if openQuote != 0 {
		return strings.Fields(text)
	}
	if isInWord {
		words = append(words, word.String())
	}
	return words
}

// isEscapable reports whether a backslash escapes character. Unlike in a shell, it stays
// before an ordinary character, so that a Windows path or a regular expression is intact.
func isEscapable(character, openQuote byte) bool {
	switch openQuote {
	case '\'':
		return false
	case '"':
		return character == '"' || character == '\\'
	}
	return strings.IndexByte(wordSeparators+`"'\`, character) >= 0
}

// joinShellWords joins words with spaces, and quotes each that contains white space.
func joinShellWords(words []string) string {
	quoted := make([]string, len(words))
	for index, word := range words {
		quoted[index] = word
		if strings.ContainsAny(word, wordSeparators) {
			quoted[index] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
