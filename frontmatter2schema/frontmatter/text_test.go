package frontmatter_test

import (
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestDecodeText(t *testing.T) {
	const expected = "é\r\n日本😀"
	for name, file := range map[string]string{
		"UTF-8":          expected,
		"UTF-8 with BOM": "\ufeff" + expected,
		"UTF-16":         encodeUTF16(t, expected),
	} {
		t.Run(name, func(t *testing.T) {
			text, err := frontmatter.DecodeText([]byte(file))
			if err != nil || string(text) != expected {
				t.Errorf("DecodeText(%q) = %q, %v, expected %q", file, text, err, expected)
			}
		})
	}
}

func TestDecodeTextReportsInvalidByte(t *testing.T) {
	for _, testCase := range []struct{ name, file, position string }{
		{"Latin-1", "ok\ncaf\xe9\n", "2:4"},
		{"after a BOM", "\ufeff日\xe9", "1:2"},
		{"after CR and CRLF", "a\rb\r\n\x93", "3:1"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := frontmatter.DecodeText([]byte(testCase.file))
			assertDiagnostic(t, testCase.file, err, testCase.position, "save the file as UTF-8")
		})
	}
}

func TestDecodeTextAndSplitTextDoNotCopy(t *testing.T) {
	file := []byte("---\na: 1\n---\nx")
	text, err := frontmatter.DecodeText(file)
	if err != nil {
		t.Fatal(err)
	}
	if body := frontmatter.SplitText(text).Body; &body[0] != &file[len(file)-1] {
		t.Errorf("the body %q is a copy, expected a slice of the file", body)
	}
}
