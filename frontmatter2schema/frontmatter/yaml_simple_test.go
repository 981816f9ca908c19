package frontmatter

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// compareWithScanner fails if source is in the simple subset and parses differently through the scanner.
func compareWithScanner(t *testing.T, source string) (isSimple bool) {
	t.Helper()
	simpleTokens, isSimple := appendSimpleTokens(nil, source, 1)
	if !isSimple {
		return false
	}
	actual, actualErr := (&yamlParser{tokens: simpleTokens}).parseDocument()
	expected, expectedErr := (&yamlParser{tokens: appendScannedTokens(nil, source, 1)}).parseDocument()
	if !reflect.DeepEqual(actual, expected) {
		t.Fatalf("source %q: result %s, %v; expected %s, %v", source, actual.AppendJSON(nil, false), actualErr, expected.AppendJSON(nil, false), expectedErr)
	}
	return true
}

func TestSimpleLexerAgreesWithScanner(t *testing.T) {
	prefixes := []string{"", "", "", " ", "  ", "- ", "  - ", "    "}
	keys := []string{"", "a: ", "b: ", "c d: ", "名:", "1 : ", "e:f: "}
	fragments := []string{
		"x", "é y", "1.10", " ", "[", "]", "[x, 'y']", ",", "'", `"`, `"x: #"`, "#", " # c", ":", ": ", "-", " - ",
		"{", "}", "&", "*", "!", "|", " >", "?", "%", "@", "<<", "---", "...", `\`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	chooseOne := func(choices []string) string { return choices[random.IntN(len(choices))] }
	simpleCount := 0
	for range 100_000 {
		var source strings.Builder
		for range 1 + random.IntN(3) {
			source.WriteString(chooseOne(prefixes) + chooseOne(keys) + chooseOne([]string{"", "v"}))
			for range random.IntN(4) {
				source.WriteString(chooseOne(fragments))
			}
			source.WriteString("\n")
		}
		if compareWithScanner(t, source.String()) {
			simpleCount++
		}
	}
	if simpleCount < 5000 {
		t.Errorf("%d generated documents are in the simple subset, expected at least 5000", simpleCount)
	}
}

func FuzzSimpleLexer(f *testing.F) {
	f.Add("a: b c # d\ne:\n  - f: [g, \"h\"]\n    i: 'j'\n  - 1\n")
	f.Fuzz(func(t *testing.T, source string) {
		if utf8.ValidString(source) {
			compareWithScanner(t, normalizeLineBreaks(source))
		}
	})
}
