package check

import (
	"slices"
	"strings"
	"testing"
)

func listLinkDestinations(body string) []string {
	var destinations []string
	for paragraph := range findParagraphs(body) {
		for found := range findLinks(body, paragraph) {
			destinations = append(destinations, found.destination)
		}
	}
	return destinations
}

func TestFindLinks(t *testing.T) {
	for _, test := range []struct {
		name, body string
		expected   []string
	}{
		{"inline", `[a](1) ![b](2 "title") [c](<3 4>) [d](5(6))`, []string{"1", "2", "3 4", "5(6)"}},
		{"nested", "[![a](1)](2) [`b`](3)", []string{"1", "2", "3"}},
		{"definitions", "[a]: 1\r\n[b]: 2 'title'\n[^c]: 3\n[d]: two words\nx [e]: 4", []string{"1", "2"}},
		{"not links", `\[a](1) a](2) [a] (3) [a](4 5) [a](6`, nil},
		{"code spans", "`[a](1)` ``\n[a](2)`` ` [a](3)", []string{"3"}},
		{"a backtick ends with its paragraph", "`\n\n[a](1) `\n- [a](2) `", []string{"1", "2"}},
		{"fences", "````md\n```\n[a](1)\n```\n````\n[a](2)\n~~~\n[a](3)", []string{"2"}},
		{"fences in containers", "1. ```\n   [a](1)\n   ```\n> ```\n> [a](2)\n> ```\n[a](3)", []string{"3"}},
		{"indented code", "a\n    [a](1)\n\n    [a](2)\n\n\t[a](3)", []string{"1"}},
		{"indented list content", "- a\n\n    [a](1)\n\nb\n\n    [a](2)", []string{"1"}},
		{"raw HTML", "<example>\n[a](1)\n\n<!-- [a](2) -->\n\n<b>x</b> [a](3)", []string{"3"}},
		{"repeated openers", strings.Repeat("[a](", 250_000), nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			if actual := listLinkDestinations(test.body); !slices.Equal(actual, test.expected) {
				t.Errorf("links of %.200q = %q, expected %q", test.body, actual, test.expected)
			}
		})
	}
}
