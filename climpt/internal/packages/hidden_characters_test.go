package packages

import (
	"strings"
	"testing"
)

func TestScanHiddenCharacters(t *testing.T) {
	testCases := []struct{ name, text, expected string }{
		{"ordinary text", "a\tb\r\n日本語\u3000é\u00a0\n", ""},
		{"emoji sequences", "👩\u200d💻 ⚠\ufe0f ❤\ufe0f\u200d🔥 1\ufe0f\u20e3", ""},
		{"Persian non-joiner", "می\u200cخواهم", ""},
		{"column in characters", "a\n日本\u200b語\u200b", "a.md:2:3: warning: invisible character U+200B"},
		{"tag character", "a\U000e0041", "a.md:1:2: warning: invisible character U+E0041"},
		{"bidirectional isolate", "\u2066", "a.md:1:1: warning: bidirectional control character U+2066"},
		{"joiner in ASCII", "a\u200db", "a.md:1:2: warning: invisible character U+200D"},
		{"run of joiners", "é\u200c\u200d", "a.md:1:3: warning: invisible character U+200D"},
		{"run of variation selectors", "😀\ufe01\U000e0101", "a.md:1:2: warning: invisible character U+FE01"},
		{"Hangul filler", "\u3164", "a.md:1:1: warning: invisible character U+3164"},
		{"escape", "\x1b[8m", "a.md:1:1: warning: invisible character U+001B"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			assertEqual(t, "warnings for "+testCase.text, scanHiddenCharacters("a.md", testCase.text).Error(), testCase.expected)
		})
	}
}

func TestScanHiddenCharactersLimitsWarningCount(t *testing.T) {
	assertEqual(t, "warning count", len(scanHiddenCharacters("a.md", strings.Repeat("\u200b\n", 1000))), maxWarningsPerFile+1)
}
