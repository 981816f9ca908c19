package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// PrintMessages prints a result as the option --json does.
func PrintMessages(writer io.Writer, result breakdown.Result) error {
	output := struct {
		Model    *frontmatter.Value  `json:"model,omitempty"`
		Config   *frontmatter.Value  `json:"config,omitempty"`
		Messages []breakdown.Message `json:"messages"`
	}{
		Model:    result.Metadata.Get("model"),
		Config:   result.Metadata.Get("config"),
		Messages: append([]breakdown.Message{}, result.Messages...),
	}
	return PrintJSON(writer, output)
}

// PrintJSON prints value as indented JSON, with <, > and & unescaped, and with every control
// and bidirectional character escaped.
func PrintJSON(writer io.Writer, value any) error {
	encoder := json.NewEncoder(escapingWriter{writer})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// escapingWriter escapes the characters that affect a terminal and that [json.Encoder] leaves
// in strings. The encoder writes each value whole, so no write ends inside a character.
type escapingWriter struct{ writer io.Writer }

func (w escapingWriter) Write(encoded []byte) (int, error) {
	var escaped []byte
	rest := encoded
	for {
		index := bytes.IndexFunc(rest, isUnescapedControl)
		if index < 0 {
			break
		}
		character, size := utf8.DecodeRune(rest[index:])
		escaped = append(escaped, rest[:index]...)
		escaped = fmt.Appendf(escaped, `\u%04x`, character)
		rest = rest[index+size:]
	}
	if escaped != nil {
		rest = append(escaped, rest...)
	}
	if _, err := w.writer.Write(rest); err != nil {
		return 0, err
	}
	return len(encoded), nil
}

func isUnescapedControl(character rune) bool {
	return character >= unicode.MaxASCII && (unicode.IsControl(character) || unicode.Is(unicode.Bidi_Control, character))
}
