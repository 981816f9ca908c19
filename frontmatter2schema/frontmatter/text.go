package frontmatter

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// DecodeText returns the text of a file as UTF-8 without a byte order mark. The file must be
// UTF-8, or UTF-16 with a byte order mark; otherwise the error is a [*Diagnostic] at the first
// invalid byte. The result shares the memory of a file that is already UTF-8.
func DecodeText(file []byte) ([]byte, error) {
	if utf8.Valid(file) {
		return bytes.TrimPrefix(file, []byte(byteOrderMark)), nil
	}
	text := Decode(file)
	if err := validateUTF8(string(text), 1); err != nil {
		return nil, err
	}
	return text, nil
}

// Decode returns a copy of file without a byte order mark, converted to UTF-8 if the
// mark is that of UTF-16. Unlike [DecodeText], it keeps invalid bytes.
func Decode(file []byte) []byte { return appendDecoded(make([]byte, 0, len(file)), file) }

func newTransformer() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func appendDecoded(buffer, file []byte) []byte {
	text, _, _ := transform.Append(newTransformer(), buffer, file) // these decoders never fail
	return text
}

// validateUTF8 returns an error at the first invalid byte of source, which starts on firstLine.
func validateUTF8(source string, firstLine int) error {
	if utf8.ValidString(source) {
		return nil
	}
	offset := 0
	for {
		character, size := utf8.DecodeRuneInString(source[offset:])
		if character == utf8.RuneError && size == 1 {
			positions := NewCursor(source, firstLine)
			return newError(positions.AdvanceTo(offset), "the text is not valid UTF-8: save the file as UTF-8")
		}
		offset += size
	}
}

// cutLine returns the first line of text with its terminator, which as in YAML is LF, CRLF or CR.
func cutLine(text []byte) (line, rest []byte) {
	for index, character := range text {
		if character == '\n' || character == '\r' && !bytes.HasPrefix(text[index+1:], []byte("\n")) {
			return text[:index+1], text[index+1:]
		}
	}
	return text, text[len(text):]
}

// countLineBreaks returns the number of LF, CRLF and CR terminators in text.
func countLineBreaks(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// trimLineEnd removes the terminator and trailing white space of line.
func trimLineEnd(line []byte) []byte { return bytes.TrimRight(line, " \t\r\n") }
