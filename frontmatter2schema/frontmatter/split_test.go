package frontmatter_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestSplitFindsFrontmatter(t *testing.T) {
	for _, testCase := range []struct {
		name, file, yaml, body string
		line, bodyLine         int
	}{
		{"BOM, blank lines and CRLF", "\ufeff\n \n---yaml \r\na: 1\r\n---\t\r\nx\n---\n", "a: 1\r\n", "x\n---\n", 3, 6},
		{"marker in a block scalar", "---\na: |\n  ---\n---", "a: |\n  ---\n", "", 1, 5},
		{"CR", "---\ra: 1\r---\rx", "a: 1\r", "x", 1, 4},
		{"UTF-16", encodeUTF16(t, "---\r\na: é\r\n---\r\nx"), "a: é\r\n", "x", 1, 4},
		{"HTML comments", "<!-- a\n---\n-->\n\n<!-- b -->\n---\na: 1\n---\nx", "a: 1\n", "x", 6, 9},
		{"indented opening marker", " \t---\na: 1\n---\nx", "a: 1\n", "x", 1, 4},
		{"indented block", "  ---\n  a: 1\n  ---\nx", "  a: 1\n", "x", 1, 4},
		{"empty", "---\n---\nx", "", "x", 1, 3},
		{"only comments", "---\n\n# a\n---\nx", "\n# a\n", "x", 1, 5},
		{"key of several words", "---\nmy key: 1\n---\nx", "my key: 1\n", "x", 1, 4},
		{"flow mapping", "---\n{a: 1}\n---\nx", "{a: 1}\n", "x", 1, 4},
		{"empty flow mapping", "---\n{}\n---\nx", "{}\n", "x", 1, 4},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			const format = "YAML %q, Body %q, Line %d, BodyLine %d, Closed %t"
			parts := frontmatter.Split([]byte(testCase.file))
			actual := fmt.Sprintf(format, parts.YAML, parts.Body, parts.Line, parts.BodyLine, parts.Closed)
			expected := fmt.Sprintf(format, testCase.yaml, testCase.body, testCase.line, testCase.bodyLine, true)
			if actual != expected {
				t.Errorf("Split(%q) = %s, expected %s", testCase.file, actual, expected)
			}
			if value, err := parts.Parse(); !value.Is(frontmatter.Object) {
				t.Errorf("Parse of %q = %s, %v, expected a mapping", testCase.file, formatJSON(value), err)
			}
		})
	}
}

func TestSplitKeepsTextWithoutFrontmatter(t *testing.T) {
	for name, file := range map[string]string{
		"empty file":                 "",
		"text before the marker":     "x\n---\na: 1\n---\n",
		"four dashes":                "----\na: 1\n---\n",
		"comment without a marker":   "<!-- a -->\nx",
		"unclosed comment":           "<!-- a\n---\na: 1\n---\n",
		"prose between rules":        "---\n\nNever name a customer.\n\n---\n\nDraft.\n",
		"prose after one rule":       "---\n# Title\nNever name a customer.\n",
		"comment before a rule":      "<!-- a -->\n---\nProse.\n---\n",
		"prose with colons":          "---\nSee\nhttps://example.com\n12:30 lunch\n**Note:** this is it: yes\n---\n",
		"list and prose":             "---\n- a\n\nProse.\n---\n",
		"link":                       "---\n[a](b)\n---\n",
		"placeholder":                "---\n{input_text}\n---\nSummarize the above.",
		"prose above the size limit": "---\n" + strings.Repeat("Prose.\n", frontmatter.MaxSize) + "---\n",
	} {
		t.Run(name, func(t *testing.T) {
			parts := frontmatter.Split([]byte(file))
			if string(parts.Body) != file || parts.Line != 0 || parts.BodyLine != 1 {
				t.Errorf("Split(%.80q) has Line %d and Body %.80q, expected the whole text", file, parts.Line, parts.Body)
			}
			if value, err := frontmatter.Parse([]byte(file)); value != nil || err != nil {
				t.Errorf("Parse(%.80q) = %s, %v, expected nil, nil", file, formatJSON(value), err)
			}
		})
	}
}

func TestParseRejectsInvalidBlock(t *testing.T) {
	for _, testCase := range []struct{ name, file, position, message string }{
		{"unclosed", "\n---\na: 1\nBody\n", "2:1", "not closed"},
		{"closed by four dashes", "---\na: 1\n----\nBody\n", "1:1", "not closed"},
		{"closed by dots", "---\na: 1\n...\nBody\n", "3:1", "has a ... line"},
		{"dots before a later rule", "---\r\na: 1\r\n...\r\nBody\r\n---\r\n", "3:1", "has a ... line"},
		{"dots before the marker", "---\na: 1\n... # end\n---\n", "3:1", "has a ... line"},
		{"list", "---\n- x\n---\n", "2:1", "must be a mapping"},
		{"key without a space", "---\ntitle:x\n---\n", "2:1", "must be a mapping"},
		{"prose after a key", "<!--\n-->\n---\n名前: 1\nProse\n---\n", "5:1", "key: value"},
		{"too large", "---\na: " + strings.Repeat("x", frontmatter.MaxSize) + "\n---\n", "1:1", "256 KiB"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := frontmatter.Parse([]byte(testCase.file))
			assertDiagnostic(t, testCase.file, err, testCase.position, testCase.message)
			_, _, err = frontmatter.Split([]byte(testCase.file)).ParseLenient()
			assertDiagnostic(t, testCase.file, err, testCase.position, testCase.message)
		})
	}
}

func TestReadStopsAfterFrontmatter(t *testing.T) {
	body := strings.Repeat("body\n", 10_000)
	for name, format := range map[string]string{
		"line that starts like a marker": "---\na: %s\n---x: 1\nlast: 1\n---\n",
		"long comment":                   "<!-- %s -->\n---\nlast: 1\n---\n",
		"JSON":                           "{\n\"a\": \"%s\",\n\"last\": 1\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			// These lengths put the end of the first read at each offset of the last lines.
			for length := 2010; length < 2060; length++ {
				reader := strings.NewReader(fmt.Sprintf(format, strings.Repeat("x", length)) + body)
				value, err := frontmatter.Read(reader, frontmatter.ParseJSONFrontmatter)
				if err != nil || value.Get("last") == nil || reader.Len() == 0 {
					t.Fatalf("length %d: error %v, last = %v, %d bytes unread; expected the key and an unread body", length, err, value.Get("last"), reader.Len())
				}
			}
		})
	}
}

// FuzzSplit checks that Split loses no body text, and that Read agrees with it.
func FuzzSplit(f *testing.F) {
	f.Add([]byte("\ufeff\n<!-- c -->\n---\r\na: 1\r\n---\r\nbody"))
	f.Fuzz(func(t *testing.T, file []byte) {
		parts := frontmatter.Split(file)
		if !bytes.HasSuffix(frontmatter.Decode(file), parts.Body) {
			t.Fatalf("the body %q is not a suffix of the file", parts.Body)
		}
		parsed, parseErr := parts.Parse()
		read, readErr := frontmatter.Read(bytes.NewReader(file))
		if formatJSON(parsed) != formatJSON(read) || (parseErr == nil) != (readErr == nil) {
			t.Fatalf("Parse = %s, %v, but Read = %s, %v", formatJSON(parsed), parseErr, formatJSON(read), readErr)
		}
	})
}
