package markdown

import (
	"strings"
	"testing"
)

func TestCodeRangesContainOffset(t *testing.T) {
	for _, test := range []struct {
		name, body string
		expected   bool
	}{
		{"paragraph", "`a` MARK `b`", false},
		{"code span", "a `MARK`", true},
		{"fenced block", "```\na\nMARK\n```\n", true},
		{"indented block", "a\n\n    MARK\n", true},
		{"after an empty block", "```\n```\nMARK", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			code := FindCode([]byte(test.body))
			if result := code.ContainsOffset(strings.Index(test.body, "MARK")); result != test.expected {
				t.Errorf("MARK in %q is code = %t, expected %t", test.body, result, test.expected)
			}
		})
	}
}
