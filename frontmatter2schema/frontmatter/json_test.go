package frontmatter_test

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestParseJSONKeepsOrderAndPositions(t *testing.T) {
	const file = "\ufeff{\"z\": 1.50,\r\n \"a\": [true, null]}"
	const expected = `{"z":1.5,"a":[true,null]}`
	value, err := frontmatter.ParseJSON([]byte(file))
	if err != nil || formatJSON(value) != expected {
		t.Fatalf("ParseJSON(%q) = %s, %v, expected %s", file, formatJSON(value), err, expected)
	}
	expectedPosition := frontmatter.Pos{Line: 2, Col: 14}
	if actual := value.Get("a").Items[1].Pos; actual != expectedPosition {
		t.Errorf("position of null = %v, expected %v", actual, expectedPosition)
	}
}

func TestParseJSONErrors(t *testing.T) {
	for _, testCase := range []struct{ name, file, position, message string }{
		{"trailing comma", "{\n\"a\": 1,\n}", "3:1", "invalid JSON"},
		{"duplicate key", `{"a":1,"a":2}`, "1:8", "repeated"},
		{"empty", "", "1:1", "invalid JSON"},
		{"number out of range", "[1e999]", "1:2", "out of range"},
		{"too deep", strings.Repeat("[", 65) + strings.Repeat("]", 65), "1:65", "nested deeper"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := frontmatter.ParseJSON([]byte(testCase.file))
			assertDiagnostic(t, testCase.file, err, testCase.position, testCase.message)
		})
	}
}

func TestJSONFrontmatter(t *testing.T) {
	for _, testCase := range []struct{ name, file, expected string }{
		{"object", "{\n\"a\": {\n\"b\": \"}\"\n}\n}\nBody }", `{"a":{"b":"}"}}`},
		{"BOM, comment and CRLF", "\ufeff<!-- c -->\r\n{ \r\n\"a\": 1\r\n}\r\n", `{"a":1}`},
		{"first line has more", "{\"a\": 1}\nBody", "null"},
		{"MDX comment", "{\n  /* c */\n}\nBody", "null"},
		{"YAML", "---\na: 1\n---\n", `{"a":1}`},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			value, err := frontmatter.Parse([]byte(testCase.file), frontmatter.ParseJSONFrontmatter)
			if err != nil || formatJSON(value) != testCase.expected {
				t.Errorf("Parse(%q) = %s, %v, expected %s", testCase.file, formatJSON(value), err, testCase.expected)
			}
		})
	}
}

func TestJSONFrontmatterErrors(t *testing.T) {
	for _, testCase := range []struct{ name, file, position, message string }{
		{"syntax", "\n{\n  a: 1\n}\nBody", "3:3", "invalid JSON"},
		{"unclosed", "{\n\"a\": 1\n", "1:1", "not closed"},
		{"too large", "{\n\"a\": \"" + strings.Repeat("x", frontmatter.MaxSize) + "\"\n}\n", "1:1", "256 KiB"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := frontmatter.Parse([]byte(testCase.file), frontmatter.ParseJSONFrontmatter)
			assertDiagnostic(t, testCase.file, err, testCase.position, testCase.message)
		})
	}
}

func TestJSONFrontmatterIsOptIn(t *testing.T) {
	if value, err := frontmatter.Parse([]byte("{\n\"a\": 1\n}\n")); value != nil || err != nil {
		t.Errorf("Parse = %s, %v, expected nil, nil", formatJSON(value), err)
	}
}

func TestNewValue(t *testing.T) {
	input := struct {
		Z string `json:"z"`
		A []any  `json:"a"`
	}{"<1.10>", []any{1.5, true, nil, frontmatter.NewString("x")}}
	const expected = `{"z":"<1.10>","a":[1.5,true,null,"x"]}`
	value, err := frontmatter.NewValue(input)
	if err != nil || formatJSON(value) != expected {
		t.Fatalf("NewValue(%v) = %s, %v, expected %s", input, formatJSON(value), err, expected)
	}
	if position := value.Get("a").Pos; position != (frontmatter.Pos{}) {
		t.Errorf("position = %v, expected none", position)
	}
	if _, err := frontmatter.NewValue(make(chan int)); err == nil {
		t.Error("NewValue of a channel succeeded, expected an error")
	}
}
