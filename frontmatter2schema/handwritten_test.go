package frontmatter2schema_test

import (
	"testing"

	"pgregory.net/rapid"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

func TestFindHandwrittenLine(t *testing.T) {
	tests := []struct {
		name     string
		markdown string
		expected int
	}{
		{"generated forms with BOM and CRLF", "\ufeff# a\r\n\r\n- b\r\n  **c**: d\r\n\r\n**e**: f\r\n", 0},
		{"paragraph", "# a\n\ntext\n", 3},
		{"paragraph after a list", "- a\n\n  text\n", 3},
		{"hashtag", "#tag\n", 1},
		{"code block without a key", "# a\n```\ncode\n```\n", 2},
		{"text after a code block", "**a**:\n```\ncode\n```\ntext\n", 5},
		{"code block that is not closed", "**a**:\n```\ntext\n", 2},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if actual := f2s.FindHandwrittenLine([]byte(test.markdown)); actual != test.expected {
				t.Errorf("FindHandwrittenLine(%q) = %d, expected %d", test.markdown, actual, test.expected)
			}
		})
	}
}

func TestEncodedMarkdownIsNeverHandwritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		markdown, err := f2s.Encode(drawValue(t, 0), f2s.Markdown)
		if line := f2s.FindHandwrittenLine(markdown); line != 0 || err != nil {
			t.Fatalf("%q gave line %d and error %v, expected 0", markdown, line, err)
		}
	})
}
